package inspect

import (
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/changes"
	"pullwork/markdown"
	"pullwork/selection"
)

// A page is one version of an item's file.
type page struct {
	path       string
	item       markdown.Item
	demand     markdown.Demand
	unreadable bool
}

// A pageEdit is what the work does to one file of the board. A version is nil where the file is absent or no item.
type pageEdit struct{ old, now *page }

// dialectOf is nil for a board that is not made of files.
func dialectOf(v *backlog.View) *markdown.Dialect {
	if files, ok := v.WS.Board.(board.Files); ok {
		return files.Dialect()
	}
	return nil
}

// readPageEdit reports whether a file is part of the board: an item, or an index of items.
func readPageEdit(d *markdown.Dialect, owners *markdown.Owners, text changes.Text) (edit pageEdit, onBoard bool) {
	if d == nil {
		return pageEdit{}, false
	}
	if !d.IsPage(text.Path) {
		return pageEdit{}, d.IsIndex(text.Path) && strings.HasPrefix(text.Path, d.Dir()+"/")
	}
	read := func(version changes.Version, content string) *page {
		if !version.Exists() {
			return nil
		}
		it, err := d.Parse(text.Path, []byte(content))
		if text.Unread || !version.IsFile() {
			return &page{path: text.Path, item: it, unreadable: true}
		}
		if err == nil {
			owners.LeaveOut(text.Path, &it)
		}
		if it.LeftOut != "" {
			return nil
		}
		return &page{path: text.Path, item: it, demand: markdown.DemandOf([]byte(content)), unreadable: err != nil}
	}
	edit = pageEdit{old: read(text.Old, text.Before), now: read(text.New, text.After)}
	if text.Unread && edit.old != nil {
		edit.old.unreadable = false // it is not known to have been
	}
	return edit, edit.old != nil || edit.now != nil
}

// readSummary returns what a new file does to the plan that it sums up, if there is one.
func (in *inspection) readSummary(d *markdown.Dialect, text changes.Text) (_ pageEdit, found bool) {
	if d == nil || text.Old.Exists() {
		return pageEdit{}, false
	}
	i, listed := in.v.IndexOf(d.SummedUpBy(text.Path))
	if !listed || !in.v.Page(i).OnTarget {
		return pageEdit{}, false
	}
	old := page{path: in.v.Page(i).Path}
	old.item, _ = d.Parse(old.path, in.v.Content(i)) // the listed item may have this very summary in it
	summary, _ := d.Parse(text.Path, []byte(text.After))
	now := old
	return pageEdit{old: &old, now: &now}, now.item.TakeSummary(&summary)
}

func (p *page) status() selection.Status { return selection.Status(p.item.Status) }

func (in *inspection) isPageOf(record *selection.Record, p *page) bool {
	sameID := record.ID != "" && in.v.WS.Board.Key(record.ID) == in.v.WS.Board.Key(p.item.ID)
	return sameID || p.path == record.Path || p.path == record.MovedFrom
}

// A fate is what became of an item that the target has. now is nil if it has gone.
type fate struct {
	pageEdit
	// merged is set if now is another item, which took this one in.
	merged bool
}

// fates follows each page that the work changes to where it now is, through the renames of `mv` and `merge`.
func (in *inspection) fates() (all []fate) {
	key := in.v.WS.Board.Key
	byID := map[string]*page{}
	byText := map[string]*page{}
	hosts := map[string]*page{}
	for _, edit := range in.diff.pages {
		if edit.now == nil {
			continue
		}
		if edit.old == nil {
			byID[key(edit.now.item.ID)] = edit.now
			byText[textOf(edit.now)] = edit.now
		}
		for _, id := range edit.now.demand.Merged {
			hosts[key(id)] = edit.now
		}
	}
	for _, edit := range in.diff.pages {
		if edit.old == nil {
			continue
		}
		f := fate{pageEdit: edit}
		for _, successor := range []*page{byID[key(edit.old.item.ID)], byText[textOf(edit.old)]} {
			if f.now == nil {
				f.now = successor
			}
		}
		if host := hosts[key(edit.old.item.ID)]; f.now == nil && host != nil {
			f.now = host
			f.merged = true
		}
		all = append(all, f)
	}
	return all
}

func textOf(p *page) string { return strings.Join(p.demand.Words, " ") }

// linkKey is what a link has in common with the id or the file that it names.
func (in *inspection) linkKey(name string) string {
	return in.v.WS.Board.Key(strings.TrimSuffix(path.Base(strings.TrimPrefix(name, "kiwi:")), ".md"))
}

// isOwn reports whether a page is that of one of the work's items.
func (in *inspection) isOwn(p *page) bool {
	return slices.ContainsFunc(in.Records, func(record *selection.Record) bool { return in.isPageOf(record, p) })
}
