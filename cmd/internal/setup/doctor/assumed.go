package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/markdown"
	"pullwork/selection"
)

// Assumed is what reading the board took for granted.
type Assumed struct {
	// WithoutStatus counts the pages that state no status.
	WithoutStatus int `json:"without_status"`
	// LeftOut are the markdown files among the pages that are no items.
	LeftOut []LeftOut `json:"left_out"`
}

// LeftOut is a file that is no item, and why.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// few is how many files a finding names.
const few = 3

// assumptions returns what reading the board took for granted, and the same as
// findings, so that init and doctor say it alike.
func assumptions(ctx context.Context, v *backlog.View) (Assumed, []Finding) {
	files, ok := v.WS.Board.(board.Files)
	if !ok {
		return Assumed{LeftOut: []LeftOut{}}, nil
	}
	d := files.Dialect()
	assumed := Assumed{LeftOut: leftOut(os.DirFS(files.Root(ctx)), d, v)}
	unstated := map[guess][]int{}
	for i := range v.Listing.Pages {
		if page := v.Page(i); page.Problem == nil && (page.Item.StatusText == "" || page.IndexFile != "") {
			assumed.WithoutStatus++
			how := guess{v.Status(i), cmp.Or(page.IndexFile, "folder")}
			unstated[how] = append(unstated[how], i)
		}
	}
	return assumed, slices.Concat(
		withoutStatus(v, assumed.WithoutStatus, unstated), looksFinished(v, d), unreadLinks(v, d),
		leftOutFindings(assumed.LeftOut), otherBoards(v),
	)
}

func advisory(reason api.Reason, message, fix string) []Finding {
	return []Finding{{Severity: Advisory, Reason: reason, Message: message, Fix: fix}}
}

// A guess is the status that a page without one got, and what gave it.
type guess struct {
	status selection.Status
	by     string
}

func (g guess) String() string { return string(cmp.Or(g.status, "unknown")) + " by " + g.by }

func withoutStatus(v *backlog.View, count int, unstated map[guess][]int) []Finding {
	if count == 0 {
		return nil
	}
	var parts []string
	for _, how := range slices.SortedFunc(maps.Keys(unstated), func(a, b guess) int { return strings.Compare(a.String(), b.String()) }) {
		if items := unstated[how]; how.status == selection.Todo {
			parts = slices.Insert(parts, 0, fmt.Sprintf("%d as todo (%s)", len(items), plain.Some(v.IDs(items), few)))
		} else {
			parts = append(parts, fmt.Sprintf("%d as %s", len(items), how))
		}
	}
	return advisory(api.ReasonNoStatus, plain.Count(count, "page")+" with no status, taken as follows: "+strings.Join(parts, ", "),
		"where that is wrong, run "+api.Run("set", "ITEM", "status=WORD").String())
}

// looksFinished finds the ready items that people would take for finished.
func looksFinished(v *backlog.View, d *markdown.Dialect) []Finding {
	var filed, ticked []string
	for i := range v.Listing.Pages {
		switch page := v.Page(i); {
		case !v.Graph.Ready(i):
		case selection.Status(d.FolderStatus(page.Path)).Finished():
			filed = append(filed, page.Path)
		case page.Item.StatusText == "" && allTicked(markdown.Criteria(v.Content(i))):
			ticked = append(ticked, page.Path)
		}
	}
	var found []Finding
	fix := "for each that is finished, run " + api.Run("done", "ITEM").String()
	if len(filed) > 0 {
		found = advisory(api.ReasonLooksFinished, plain.Count(len(filed), "page")+" in a folder of finished work, but still offered because the front matter says so: "+plain.Some(filed, few), fix)
	}
	if len(ticked) > 0 {
		found = append(found, advisory(api.ReasonLooksFinished, plain.Count(len(ticked), "page")+" with every criterion ticked, but still offered: "+plain.Some(ticked, few), fix)...)
	}
	return found
}

func allTicked(criteria []markdown.Criterion) bool {
	return len(criteria) > 0 && !slices.ContainsFunc(criteria, func(c markdown.Criterion) bool { return !c.Done })
}

// leftOut adds, to the files that were read and are no items, those that were
// not read at all. A README is named only where it may be meant as a task: in a folder that has no items.
func leftOut(root fs.FS, d *markdown.Dialect, v *backlog.View) []LeftOut {
	reasons := map[string]string{}
	for i := range v.Listing.LeftOut {
		reasons[v.Listing.LeftOut[i].Path] = v.Listing.LeftOut[i].Item.LeftOut
	}
	var readmes []string
	for _, folder := range d.Folders() {
		_ = fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error { // a folder need not exist
			switch base := path.Base(name); {
			case err != nil || name == folder:
			case base[0] == '.' && entry.IsDir():
				return fs.SkipDir
			case base[0] == '.', !board.IsMarkdown(base), entry.IsDir(), d.IsPage(name):
			case strings.EqualFold(board.StemOf(base), "readme"):
				readmes = append(readmes, name)
			default:
				reasons[name] = "not named or placed as a " + d.Name() + " page is"
			}
			return nil
		})
	}
	for _, name := range loneReadmes(d, v, readmes) {
		reasons[name] = loneReadme
	}
	files := []LeftOut{}
	for _, name := range slices.Sorted(maps.Keys(reasons)) {
		files = append(files, LeftOut{name, reasons[name]})
	}
	return files
}

const loneReadme = "a README in a folder with no item"

// loneReadmes returns those of some READMEs that would be their folder's item under the name task.md.
func loneReadmes(d *markdown.Dialect, v *backlog.View, readmes []string) []string {
	hasItems := map[string]bool{}
	isTask := map[string]bool{}
	for i := range v.Listing.Pages {
		file := v.Page(i).Path
		for dir := path.Dir(file); !hasItems[dir]; dir = path.Dir(dir) {
			hasItems[dir] = true
		}
		if d.StandsForFolder(file) {
			isTask[path.Dir(file)] = true
		}
	}
	return slices.DeleteFunc(readmes, func(name string) bool {
		dir := path.Dir(name)
		asTask, _ := d.Parse(dir+"/task.md", []byte("# Task")) // that text is sound
		return hasItems[dir] || isTask[path.Dir(dir)] || !d.StandsForFolder(dir+"/task.md") || asTask.LeftOut != ""
	})
}

func leftOutFindings(files []LeftOut) []Finding {
	byReason := map[string][]string{}
	for _, file := range files {
		byReason[file.Reason] = append(byReason[file.Reason], file.Path)
	}
	var found []Finding
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		paths := byReason[reason]
		fix := "if one is a task, give it a name, a folder and front matter like another page's"
		switch reason {
		case "a note":
			fix = "if one is a task, put `status: todo` in its front matter"
		case loneReadme:
			fix = "if one is a task, rename it to task.md with `git mv`"
		}
		found = append(found, advisory(api.ReasonLeftOut, "left out "+plain.Count(len(paths), "file")+" ("+reason+"): "+plain.Some(paths, few), fix)...)
	}
	return found
}

// otherBoards names the board of the caller's folder if another is in use, and
// those of a monorepo's projects if the one in use is empty.
func otherBoards(v *backlog.View) []Finding {
	root := os.DirFS(v.WS.Root())
	boards := v.WS.BoardsHere()
	if len(boards) == 0 && len(v.Listing.Pages) == 0 {
		for _, pattern := range []string{"[^.]*", "[^.]*/[^.]*"} {
			projects, _ := fs.Glob(root, pattern) // the pattern is sound
			for _, project := range projects {
				if info, err := fs.Stat(root, project); err == nil && info.IsDir() && !strings.Contains(project, "node_modules") {
					boards = append(boards, markdown.BoardsIn(root, project)...)
				}
			}
		}
	}
	var others []string
	for _, dir := range boards {
		if !slices.ContainsFunc(append(others, v.WS.Board.Dir()), func(known string) bool { return strings.HasPrefix(dir+"/", known+"/") }) {
			others = append(others, dir)
		}
	}
	if len(others) == 0 {
		return nil
	}
	return advisory(api.ReasonOtherBoard, "the board in use is "+v.WS.Board.Dir()+", not "+plain.Some(others, few),
		"to use that, set `board` in "+config.Path+" and remove `dialect`")
}
