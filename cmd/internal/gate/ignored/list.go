package ignored

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
)

// An entry is an ignored file, or an ignored folder, whose name ends with a slash.
type entry struct {
	name string
	// files are the file itself, or those below the folder.
	files []string
	// cutShort is set if the folder has more than mostPerFolder, and partly if it also has older files.
	cutShort, partly bool
}

// mostPerFolder bounds the walk of one ignored folder. Nobody writes more by hand.
const mostPerFolder = 2000

// list returns a worktree's ignored files, less those that tools make and the entries to skip.
func list(ctx context.Context, ws *workspace.Workspace, root string, skip map[string]bool) ([]entry, error) {
	names, err := landing.Worktree(root).AllIgnored(ctx)
	if err != nil {
		return nil, err
	}
	w := walker{root: root, handoffs: path.Clean(filepath.ToSlash(ws.Config.HandoffDir)), judged: map[string]bool{}}
	var entries []entry
	for _, name := range names {
		if skip[name] || w.belowOutput(path.Clean(name)) {
			continue
		}
		if e := w.walk(name); len(e.files) > 0 {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// A walker finds the files that no tool is known to have made.
type walker struct {
	root, handoffs string
	// judged says of a folder whether it is output.
	judged map[string]bool
}

func (w walker) isOutput(folder string) bool {
	output, known := w.judged[folder]
	if !known {
		output = folder == w.handoffs || gitstore.IsPrivate(folder) || isOutputFolder(w.root, folder)
		w.judged[folder] = output
	}
	return output
}

func (w walker) belowOutput(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if w.isOutput(folder) {
			return true
		}
	}
	return false
}

func (w walker) walk(top string) entry {
	e := entry{name: top}
	// What cannot be read cannot be named or kept either, so the walk goes on without it.
	_ = filepath.WalkDir(filepath.Join(w.root, top), func(full string, found fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		name := filepath.ToSlash(strings.TrimPrefix(full, w.root+string(filepath.Separator)))
		switch {
		case len(e.files) == mostPerFolder:
			e.cutShort = true
			return fs.SkipAll
		case found.IsDir() && w.isOutput(name):
			return fs.SkipDir
		case found.IsDir() && exists(full, ".git"): // a clone, which prune looks after
			e.files = append(e.files, name+"/")
			return fs.SkipDir
		case found.Type().IsRegular() && !isOutputFile(name):
			e.files = append(e.files, name)
		}
		return nil
	})
	return e
}

func exists(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}
