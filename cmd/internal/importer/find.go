package importer

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/importer/beads"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/source"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
)

// usualPlaces are where people and their tools keep plans.
var usualPlaces = []string{
	".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json", beadsExport,
	"specs/*/tasks.md", ".kiro/specs/*/tasks.md", "openspec/changes/*/tasks.md",
	"[Pp][Ll][Aa][Nn].md", "[Tt][Oo][Dd][Oo].md", "[Tt][Aa][Ss][Kk][Ss].md", "docs/[Pp][Ll][Aa][Nn].md",
	".specify/specs/*/tasks.md", "docs/specs/*/tasks.md", "IMPLEMENTATION_PLAN.md",
	"tasks/[Pp][Ll][Aa][Nn].md", "tasks/[Tt][Oo][Dd][Oo].md", "tasks/[Tt][Aa][Ss][Kk][Ss].md",
	"prd.json", "scripts/ralph/prd.json", "ralph/prd.json", ".ralph/prd.json", "tasks/prd.json", "plans/prd.json",
	".cursor/plans/*.plan.md", "conductor/tracks/*/plan.md", ".planning/ROADMAP.md", "docs/plans/*.md", "docs/superpowers/plans/*.md",
}

const beadsExport = beads.Folder + "/issues.jsonl"

// Old plans pile up. Of the files in one place, only the newest are read, and fewer are named.
const (
	mostRead  = 30
	mostNamed = 3
)

// A Found is a plan with open tasks that the board does not have.
type Found struct {
	// Path is from the repository's root.
	Path   string `json:"path"`
	Format string `json:"format"`
	// Tasks is zero for a database, which only its own tool can count.
	Tasks int `json:"tasks"`
	// Command imports it, from the caller's folder.
	Command string `json:"command"`
	// Older counts the older files in the same place, which were not read.
	Older int `json:"older,omitempty"`
}

func (f Found) String() string {
	if f.Tasks == 0 {
		return f.Path + " (" + f.Format + ") has a database that has not been imported"
	}
	text := f.Path + " (" + f.Format + ") has " + plain.Count(f.Tasks, "open task") + " that the board lacks"
	if f.Older > 0 {
		text += " (not read: " + plain.Count(f.Older, "older plan") + ")"
	}
	return text
}

// Find looks for plans in their usual places, below the repository's root and
// the caller's folder. A task counts as imported if a page has its title, since
// the prefix was the importer's choice. v is nil where there is no board yet.
func Find(ws *workspace.Workspace, v *backlog.View) []Found {
	found := []Found{}
	if _, canImport := ws.Board.(board.Batcher); !canImport {
		return found
	}
	f := newFinder(ws, v)
	for _, folder := range slices.Compact([]string{".", path.Join(".", ws.Prefix)}) {
		for _, place := range usualPlaces {
			if place == beadsExport && beads.HasDatabase(os.DirFS(f.absolute(path.Join(folder, beads.Folder)))) {
				found = append(found, f.inDatabase(folder)...)
			} else {
				found = append(found, f.inPlace(folder, place)...)
			}
		}
	}
	return found
}

type finder struct {
	ws   *workspace.Workspace
	view *backlog.View
	// titles are the slugs of the board's titles.
	titles map[string]bool
	// passed has the files that are the board's own, or have been read.
	passed map[string]bool
	// hasBeads is set if an item's ref has no prefix, as those from beads have none.
	hasBeads bool
}

func newFinder(ws *workspace.Workspace, v *backlog.View) *finder {
	f := &finder{ws: ws, view: v, titles: map[string]bool{}, passed: map[string]bool{}}
	if v == nil {
		return f
	}
	pages := v.Listing.Pages
	for i := range pages {
		item := &pages[i].Item
		f.titles[titleKey(item.Title)] = true
		f.passed[pages[i].Path] = true
		f.passed[pages[i].IndexFile] = true // an index's checkboxes are the pages
		if strings.HasPrefix(item.Ref, refScheme) && !strings.Contains(item.Ref, "/") {
			f.hasBeads = true
		}
	}
	return f
}

func (f *finder) absolute(file string) string {
	return filepath.Join(f.ws.Repo.Root, filepath.FromSlash(file))
}

func (f *finder) fromHere(file string) string {
	relative, _ := filepath.Rel(filepath.Join(".", f.ws.Prefix), file) // both are from the root
	return filepath.ToSlash(relative)
}

func (f *finder) inPlace(folder, place string) []Found {
	var found []Found
	files := f.newestFirst(folder, place)
	for i, file := range files {
		if i == mostRead || len(found) == mostNamed {
			if len(found) > 0 {
				found[len(found)-1].Older = len(files) - i
			}
			break
		}
		f.passed[file] = true
		p := f.read(file)
		if isReadInPlace(f.ws.Board, nil, file, p) {
			continue
		}
		if open := f.lacking(p); open > 0 && (f.view == nil || !wasPlanned(f.view, originOf(f.ws, f.absolute(file)))) {
			found = append(found, Found{Path: file, Format: p.Format, Tasks: open, Command: api.Run("import", f.fromHere(file)).Line()})
		}
	}
	return found
}

// inDatabase points past beads' export, which may be missing or out of date.
func (f *finder) inDatabase(folder string) []Found {
	database := Found{Path: path.Join(folder, beads.Folder), Format: beads.Format, Command: beads.Command + " | " + api.Run("import", "-").Line()}
	export := f.read(path.Join(folder, beadsExport))
	database.Tasks = f.lacking(export)
	imported := f.hasBeads || export != nil && slices.ContainsFunc(export.Tasks, f.has)
	if database.Tasks == 0 && imported {
		return nil
	}
	return []Found{database}
}

func (f *finder) has(task plan.Task) bool { return f.titles[titleKey(task.Title)] }

// lacking counts the open tasks that the board does not have. p may be nil.
func (f *finder) lacking(p *plan.Plan) int {
	if p == nil {
		return 0
	}
	count := 0
	for _, task := range p.Tasks {
		if !task.Status.Finished() && !f.has(task) {
			count++
		}
	}
	return count
}

// newestFirst returns the files in a place that may be plans. Where their times
// are equal, the last name goes first, since many start with a date or a number.
func (f *finder) newestFirst(folder, place string) []string {
	matches, _ := fs.Glob(os.DirFS(f.absolute(folder)), place) // the patterns are sound
	var files []string
	changed := map[string]time.Time{}
	for _, match := range matches {
		file := path.Join(folder, match)
		if info := f.stat(file); info != nil && !f.passed[file] {
			files = append(files, file)
			changed[file] = info.ModTime()
		}
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(changed[b].Compare(changed[a]), strings.Compare(b, a)) })
	return files
}

// stat returns nil for anything but a plain file that is small enough to import.
func (f *finder) stat(file string) fs.FileInfo {
	info, err := os.Lstat(f.absolute(file))
	if err != nil || !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return nil
	}
	return info
}

// read returns nil for what import would refuse, which is no use to point at.
func (f *finder) read(file string) *plan.Plan {
	if f.stat(file) == nil {
		return nil
	}
	data, err := os.ReadFile(f.absolute(file))
	if err != nil {
		return nil
	}
	o := originOf(f.ws, f.absolute(file))
	p, _ := source.Read(data, source.Options{Name: o.name, Path: o.path, Folder: o.folder, Above: o.above, Now: f.ws.Now()})
	return p
}
