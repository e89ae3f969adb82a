package importer

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// An origin is where a plan was read from.
type origin struct {
	// shown names it in messages.
	shown string
	// path is from the repository's root, and empty for a file elsewhere.
	path string
	// name is the prefix that the file's name gives, if it has a name.
	name string
	// folder is where the file lies, if it is one, and above is that folder's parent.
	folder, above fs.FS
}

// argument is what names the origin on a command line.
func (o origin) argument() string {
	if o.name == "" {
		return "-"
	}
	return o.shown
}

func originOf(ws *workspace.Workspace, file string) origin {
	if file == "-" {
		return origin{shown: "standard input"}
	}
	o := origin{shown: file}
	absolute, err := filepath.Abs(file)
	if err != nil || strings.HasPrefix(absolute, "/dev/") || strings.HasPrefix(absolute, "/proc/") { // a shell's <(...)
		return o
	}
	o.folder = os.DirFS(filepath.Dir(absolute))
	o.above = os.DirFS(filepath.Dir(filepath.Dir(absolute)))
	o.path, _ = gitstore.Canonical(ws.Repo.Root, absolute) // one outside has none
	stem := plan.Slug(strings.TrimSuffix(filepath.Base(absolute), filepath.Ext(absolute)))
	folder := plan.Slug(filepath.Base(filepath.Dir(absolute)))
	// Many tools keep each plan under one name, in a folder of its own. The
	// name of the repository's folder differs between clones.
	common := stem == "tasks" || o.path != "" && slices.Contains([]string{"plan", "todo", "readme", "implementation-plan"}, stem)
	common = common || o.path != "" && strings.EqualFold(filepath.Base(absolute), "prd.json")
	atTop := o.path != "" && slices.Contains([]string{".", "doc", "docs"}, path.Dir(o.path))
	o.name = stem
	if common && !atTop && folder != "" {
		o.name = folder
	}
	return o
}
