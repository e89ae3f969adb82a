package markdown

import (
	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/neutral"
)

// outweighsBody reports whether a folder's status says more than a page's text.
// People move a page along, and leave its text as it was.
func outweighsBody(folder string, it *Item) bool {
	switch {
	case it.StatusText == "":
		return true
	case neutral.IsStartable(folder):
		return false
	case it.Status == "":
		return true
	case neutral.IsFinished(folder):
		return !neutral.IsFinished(it.Status)
	}
	return folder != neutral.Backlog && neutral.IsStartable(it.Status)
}

// file gives an item what its folders say, or a mark that stands in for a status.
func (r *reading) file(at place, it *Item) {
	f := at.folder
	if f == nil {
		return
	}
	it.Archived = f.Archived
	if r.d.spec.NeutralWords && it.StatusText == "" && r.isTickedOff(at.path, it.Title) {
		it.Status = neutral.Done
		it.StatusText = neutral.Done
	}
	if status := r.d.layout.statusAt(at); status != "" && !r.has[neutral.KeyStatus] && outweighsBody(status, it) {
		it.Status = status
	}
	// Work that was done and then archived was not cancelled.
	if f.Status != "" && (f.Status != neutral.Cancelled || it.Status != neutral.Done) {
		it.Status = f.Status
	}
}

func (r *reading) isTickedOff(path, title string) bool {
	return r.says("done", "true") || r.says("completed", "true") || filename.IsMarkedDone(path, title)
}
