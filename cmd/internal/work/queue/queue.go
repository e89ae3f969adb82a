package queue

import (
	"cmp"
	"slices"
	"sync"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// queued is the entry of work that nothing holds back.
var queued = Entry{Outcome: Waiting, Reason: api.ReasonQueued, Message: "it waits for the next landing", Hint: api.Advise("run %s", api.Run("land"))}

// List returns the finished items that have not landed, in the order in which they
// would, each with the reason why it waits: `queued` if nothing holds it.
func List(v *backlog.View) []Entry {
	entries := []Entry{}
	works := finished(v)
	obstacles := make([]*Entry, len(works))
	stuck := map[*Work]bool{}
	kept := map[*Work]bool{}
	for at, w := range works {
		_ = w.readBranch(v) // this is only a forecast
		lasting := cmp.Or(w.obstacle(v), w.heldEntry(v))
		kept[w] = lasting != nil
		obstacles[at] = cmp.Or(lasting, w.snagEntry(), w.PullEntry())
		stuck[w] = obstacles[at] != nil
	}
	for at, w := range works {
		e := *cmp.Or(obstacles[at], w.waitsForAny(stuck), &queued)
		e.Above = idsAbove(w, works, stuck)
		for _, entry := range w.Entries(e) {
			id := entry.ID
			entry.Company = func() Company { return companyOf(w, id, works, kept) }
			entries = append(entries, entry)
		}
	}
	return append(entries, unwantedPulls(v)...)
}

// HasWork reports whether any finished work has yet to land.
func HasWork(v *backlog.View) bool { return len(finished(v)) > 0 }

// finished returns all the work that has not landed, in the order in which it would.
func finished(v *backlog.View) []*Work {
	var works []*Work
	strays := sync.OnceValues(func() ([]landing.Stray, error) { return findStrays(v) })
	for _, record := range v.Ledger.Records() {
		merge := v.Unlanded(record)
		if merge == nil || goesOnUnderNewName(v, record, merge) {
			continue
		}
		it := Item{Record: record, Merge: *merge}
		if i, listed := v.ItemOf[record]; listed {
			it.Title = v.Page(i).Item.Title
		}
		at := slices.IndexFunc(works, func(w *Work) bool { return w.sharesBranch(v, merge.Holder) })
		if at < 0 {
			at = len(works)
			works = append(works, &Work{Holder: merge.Holder, view: v, strays: strays})
		}
		works[at].Items = append(works[at].Items, it)
	}
	for _, w := range works {
		slices.SortStableFunc(w.Items, func(a, b Item) int { return a.Merge.At.Compare(b.Merge.At) })
		kept := slices.DeleteFunc(slices.Clone(w.Items), w.isOldName)
		if len(kept) > 0 {
			w.Items = kept
		}
	}
	slices.SortStableFunc(works, landingOrder)
	return inStackOrder(v, works)
}

// goesOnUnderNewName reports whether a page is gone from its branch only because its holder
// renamed it there, and has not finished it. That is no finished work.
func goesOnUnderNewName(v *backlog.View, old *selection.Record, merge *selection.Merge) bool {
	return merge.Status == selection.Deleted && slices.ContainsFunc(v.Ledger.Records(), func(record *selection.Record) bool {
		if record.MovedFrom != old.Path || record.Lease == nil {
			return false
		}
		return v.Unlanded(record) == nil && backlog.SameBranch(record.Lease.Holder, merge.Holder)
	})
}

// landingOrder puts the oldest work first. Work that was redone after a conflict
// goes before the rest, so that it does not conflict again.
func landingOrder(a, b *Work) int {
	if a.hadConflict() != b.hadConflict() {
		if a.hadConflict() {
			return -1
		}
		return 1
	}
	left := a.Items[0]
	right := b.Items[0]
	return cmp.Or(left.Merge.At.Compare(right.Merge.At), cmp.Compare(left.Record.Path, right.Record.Path))
}
