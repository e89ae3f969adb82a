package land

import (
	"cmp"
	"slices"
	"sync"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// An item is finished, and not yet in the target.
type item struct {
	record *selection.Record
	merge  selection.Merge
	title  string
}

// A work is a branch, and the items that were finished on it. They land together.
type work struct {
	items  []item
	holder selection.Holder
	named  bool
	// tip is the branch's commit, or "" if this clone lacks it. files are what it changed.
	tip   string
	files []string
	// strays are the commits for any item that the target lacks. All work shares one look at them.
	strays func() ([]landing.Stray, error)
}

func (w *work) ids() (ids []string) {
	for _, it := range w.items {
		ids = append(ids, it.record.ID)
	}
	return ids
}

func (w *work) entries(e Entry) (entries []Entry) {
	for _, it := range w.items {
		e.ID = it.record.ID
		e.Title = it.title
		e.Branch = w.holder.Branch
		e.Record = it.record
		entries = append(entries, e)
	}
	return entries
}

func (w *work) has(record *selection.Record) bool {
	return slices.ContainsFunc(w.items, func(it item) bool { return it.record == record })
}

// redone reports whether the work has been through a conflict already.
func (w *work) redone() bool {
	return slices.ContainsFunc(w.items, func(it item) bool { return it.record.Conflicted() })
}

// finished returns all the work that has not landed, oldest first. Work that was
// redone after a conflict goes before the rest, so that it does not conflict again.
func finished(v *backlog.View) []*work {
	var works []*work
	strays := sync.OnceValues(func() ([]landing.Stray, error) { return straysOf(v) })
	for _, record := range v.Ledger.Records() {
		merge := v.Unlanded(record)
		if merge == nil {
			continue
		}
		it := item{record: record, merge: *merge}
		if i, listed := v.ItemOf[record]; listed {
			it.title = v.Page(i).Item.Title
		}
		at := slices.IndexFunc(works, func(w *work) bool {
			return v.Inspector.OwnBranch(w.holder) && backlog.SameBranch(w.holder, merge.Holder)
		})
		if at < 0 {
			works, at = append(works, &work{holder: merge.Holder, strays: strays}), len(works)
		}
		works[at].items = append(works[at].items, it)
	}
	for _, w := range works {
		slices.SortStableFunc(w.items, func(a, b item) int { return a.merge.At.Compare(b.merge.At) })
		// The old name of a page that was moved is no item of its own.
		if kept := slices.DeleteFunc(slices.Clone(w.items), func(it item) bool { return w.movedAway(it) }); len(kept) > 0 {
			w.items = kept
		}
	}
	slices.SortStableFunc(works, func(a, b *work) int {
		if a.redone() != b.redone() {
			if a.redone() {
				return -1
			}
			return 1
		}
		return cmp.Or(a.items[0].merge.At.Compare(b.items[0].merge.At), cmp.Compare(a.items[0].record.Path, b.items[0].record.Path))
	})
	return works
}

func (w *work) movedAway(old item) bool {
	return old.merge.Status == selection.Deleted && slices.ContainsFunc(w.items, func(it item) bool { return it.record.MovedFrom == old.record.Path })
}

// look finds the work's commit and files.
func (w *work) look(v *backlog.View) (err error) {
	if v.Inspector.OwnBranch(w.holder) {
		w.tip = v.Inspector.Tip(w.holder)
		if w.tip == "" {
			w.tip = w.items[0].merge.Commit
		}
		w.files, err = v.Inspector.ChangedBy(w.tip)
	}
	return err
}
