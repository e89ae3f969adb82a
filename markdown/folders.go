package markdown

import (
	"regexp"
	"strings"
	"sync"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/wording"
)

// folderWords name a status only as a folder.
var folderWords = map[string]string{
	"archive": neutral.Cancelled, "archives": neutral.Cancelled, "old": neutral.Cancelled, "trash": neutral.Cancelled,
	"drafts": neutral.Backlog, "ideas": neutral.Backlog,
}

// subfolders returns the folders between a page and the dialect's folder that holds it.
func (d *Dialect) subfolders(path string) []string {
	f := d.folderOf(path)
	if f == nil {
		return nil
	}
	if rest := path[len(f.Path) : len(path)-len(baseName(path))]; rest != "" {
		return strings.Split(rest[:len(rest)-1], "/")
	}
	return nil
}

// FolderStatus returns the neutral status that the name of a page's folder
// gives it if it states none, or "". Of several such folders the outermost
// counts, unless an inner one says that the work is finished.
func (d *Dialect) FolderStatus(path string) string {
	if !d.spec.NeutralWords {
		return ""
	}
	found := ""
	for _, name := range d.subfolders(path) {
		if status := d.statusInName(name); found == "" || neutral.IsFinished(status) && found != neutral.Done {
			found = status
		}
	}
	return found
}

// statusInName reads "done", and also "3_Done", "done-2025" and "completed-tasks".
func (d *Dialect) statusInName(name string) string {
	if status, ok := d.Status(name); ok {
		return status
	}
	word := strings.TrimSuffix(strings.TrimPrefix(strings.Trim(wording.Fold(name), "0123456789"), "tasks"), "tasks")
	if status, ok := d.Status(word); ok {
		return status
	}
	return folderWords[word]
}

// outweighsBody reports whether a folder's status says more than a page's text.
// People move a page along, and leave its text as it was.
func outweighsBody(folder string, it *Item) bool {
	begun := !neutral.IsStartable(folder) && folder != neutral.Backlog
	return it.StatusText == "" || it.Status == "" && !neutral.IsStartable(folder) || neutral.IsFinished(folder) && !neutral.IsFinished(it.Status) || begun && neutral.IsStartable(it.Status)
}

// markedDone finds the marks with which people tick off a title or a file's name.
var markedDone = sync.OnceValue(func() (p struct{ title, name *regexp.Regexp }) {
	const word, mark = `(?:DONE|COMPLETED?)`, `(?:✅|\[(?i:done|completed?)\]|\((?i:done|completed?)\))`
	p.title = regexp.MustCompile(`^(?:` + mark + `|` + word + `(?::| [-—]))|(?:` + mark + `|(?:✅|[-—:]) ` + word + `)$`)
	p.name = regexp.MustCompile(`^(?:` + mark + `|` + word + `[-_ .])|(?:` + mark + `|[-_ .]` + word + `|\.done)$`)
	return p
})

func isMarkedDone(title, stem string) bool {
	// Most pages are spared the patterns.
	lower := strings.ToLower(title + stem)
	return (strings.Contains(lower, "done") || strings.Contains(lower, "complete") || strings.Contains(lower, "✅")) &&
		(markedDone().title.MatchString(title) || markedDone().name.MatchString(stem))
}

// file gives an item what its folders say, or a mark that stands in for a status.
func (r *reading) file(path string, it *Item) {
	f := r.d.folderOf(path)
	if f == nil {
		return
	}
	it.Archived = f.Archived
	if r.d.spec.NeutralWords && it.StatusText == "" &&
		(r.says("done", "true") || r.says("completed", "true") || isMarkedDone(it.Title, pageStem(baseName(path)))) {
		it.Status = neutral.Done
		it.StatusText = neutral.Done
	}
	if status := r.d.FolderStatus(path); status != "" && !r.has[neutral.KeyStatus] && outweighsBody(status, it) {
		it.Status = status
	}
	// Work that was done and then archived was not cancelled.
	if f.Status != "" && (f.Status != neutral.Cancelled || it.Status != neutral.Done) {
		it.Status = f.Status
	}
}
