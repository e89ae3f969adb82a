package importer

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/source"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
)

// usualPlaces are where people and their tools keep plans.
var usualPlaces = []string{
	".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json", ".beads/issues.jsonl",
	"specs/*/tasks.md", ".kiro/specs/*/tasks.md", "openspec/changes/*/tasks.md",
	"[Pp][Ll][Aa][Nn].md", "[Tt][Oo][Dd][Oo].md", "[Tt][Aa][Ss][Kk][Ss].md", "docs/[Pp][Ll][Aa][Nn].md",
	".specify/specs/*/tasks.md", "docs/specs/*/tasks.md", "IMPLEMENTATION_PLAN.md",
	"tasks/[Pp][Ll][Aa][Nn].md", "tasks/[Tt][Oo][Dd][Oo].md", "tasks/[Tt][Aa][Ss][Kk][Ss].md",
}

// A Found is a plan with open tasks that the board does not have.
type Found struct {
	// Path is from the repository's root.
	Path   string `json:"path"`
	Format string `json:"format"`
	Tasks  int    `json:"tasks"`
	// Command imports it, from the caller's folder.
	Command string `json:"command"`
}

func (f Found) String() string {
	return f.Path + " (" + f.Format + ") has " + plain.Count(f.Tasks, "open task") + " that the board lacks"
}

// Find looks for plans in their usual places, below the repository's root and
// the caller's folder. A task counts as imported if a page has its title, since
// the prefix was the importer's choice.
func Find(ws *workspace.Workspace, pages []pages.Page) []Found {
	found := []Found{}
	if _, canImport := ws.Board.(board.Batcher); !canImport {
		return found
	}
	titles := map[string]bool{}
	items := map[string]bool{}
	for i := range pages {
		titles[plan.Slug(pages[i].Item.Title)] = true
		items[pages[i].Path], items[pages[i].IndexFile] = true, true // an index's checkboxes are the pages
	}
	for _, file := range candidates(ws) {
		if items[file] {
			continue
		}
		p := readIfPlan(ws, file)
		if p == nil {
			continue
		}
		open := slices.DeleteFunc(p.Tasks, func(task plan.Task) bool { return task.Status.Finished() || titles[plan.Slug(task.Title)] })
		if fromHere, err := filepath.Rel(filepath.Join(".", ws.Prefix), file); err == nil && len(open) > 0 {
			found = append(found, Found{file, p.Format, len(open), api.Run("import", filepath.ToSlash(fromHere)).Line()})
		}
	}
	return found
}

func candidates(ws *workspace.Workspace) []string {
	var files []string
	for _, folder := range slices.Compact([]string{".", path.Join(".", ws.Prefix)}) {
		for _, place := range usualPlaces {
			matches, _ := fs.Glob(os.DirFS(filepath.Join(ws.Repo.Root, folder)), place) // the patterns are sound
			for _, match := range matches {
				if file := path.Join(folder, match); !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

func readIfPlan(ws *workspace.Workspace, file string) *plan.Plan {
	name := filepath.Join(ws.Repo.Root, filepath.FromSlash(file))
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil
	}
	p, _ := source.Read(data, source.Options{Now: ws.Now()}) // what import would refuse is no use to point at
	return p
}
