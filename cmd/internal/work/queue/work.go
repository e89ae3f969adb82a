package queue

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// An Item is finished, and not yet in the target.
type Item struct {
	Record *selection.Record
	// Merge says who finished it, where and when.
	Merge selection.Merge
	Title string
}

// A Work is a branch, and the items that were finished on it. They land together.
type Work struct {
	// Items are in the order in which they were finished. There is at least one.
	Items  []Item
	Holder selection.Holder
	// Named is set if the user asked for this work by name, which overrules some reasons to wait.
	Named bool
	// Tip is the branch's commit, or "" if this clone lacks it. Files are what it changed itself, sorted.
	Tip   string
	Files []string
	// Beneath is the other work in the queue that it was built on, directly or not, lowest first.
	// It lands only with or after that.
	Beneath []*Work
	// Withdrawn are the blockers that it was built on, and that have been cancelled since.
	Withdrawn []string
	// Testimony is what is said of it as it lands. The gate fills it in.
	Testimony testimony.Testimony

	// unfinished are the items that it was built on, and whose work has gone back to an agent.
	unfinished []string
	// view is the one in which it was found.
	view *backlog.View
	// strays returns the commits for any item that the target lacks. All work shares one search for them.
	strays func() ([]landing.Stray, error)
}

// IDs returns those of the items.
func (w *Work) IDs() (ids []string) {
	for _, it := range w.Items {
		ids = append(ids, it.Record.ID)
	}
	return ids
}

// Subject is the first line of the commit that lands the work.
func (w *Work) Subject() string {
	return testimony.Subject(w.view.Ctx, w.view.WS, "Land", w.IDs(), w.Items[0].Title)
}

// Entries returns a copy of e for each item, with the item's name filled in.
func (w *Work) Entries(e Entry) (entries []Entry) {
	for _, it := range w.Items {
		e.ID = it.Record.ID
		e.Title = it.Title
		e.Branch = w.Holder.Branch
		e.Record = it.Record
		entries = append(entries, e)
	}
	return entries
}

// Has reports whether a record is that of one of the items.
func (w *Work) Has(record *selection.Record) bool {
	return slices.ContainsFunc(w.Items, func(it Item) bool { return it.Record == record })
}

// hadConflict reports whether the work has been returned for a conflict before.
func (w *Work) hadConflict() bool {
	return slices.ContainsFunc(w.Items, func(it Item) bool { return it.Record.Conflicted() })
}

// sharesBranch reports whether a holder works on the work's own branch.
func (w *Work) sharesBranch(v *backlog.View, h selection.Holder) bool {
	return v.Inspector.OwnBranch(w.Holder) && backlog.SameBranch(w.Holder, h)
}

// isOldName reports whether an item is only the name that another of the items had before it was moved.
func (w *Work) isOldName(old Item) bool {
	if old.Merge.Status != selection.Deleted {
		return false
	}
	return slices.ContainsFunc(w.Items, func(it Item) bool { return it.Record.MovedFrom == old.Record.Path })
}

// readBranch fills in Tip and Files.
func (w *Work) readBranch(v *backlog.View) (err error) {
	w.Tip = w.findTip()
	w.Files, err = v.Inspector.ChangedBy(w.Stacked(), w.Tip)
	return err
}

// findTip returns the branch's commit, or "" if this clone has no branch for the work.
func (w *Work) findTip() string {
	if !w.view.Inspector.OwnBranch(w.Holder) {
		return ""
	}
	return cmp.Or(w.view.Inspector.Tip(w.Holder), w.Items[0].Merge.Commit)
}

// MoveTo takes in that the work has been rebuilt on the next footing, or in a dry run would be.
func (w *Work) MoveTo(current, next selection.Footing, step selection.Rebuild) (err error) {
	w.Stacked().Restack(current, next, step)
	w.Tip = step.To
	w.Files, err = w.view.Inspector.ChangedBy(w.Stacked(), w.Tip)
	return err
}

// ByAgent reports whether an agent finished any of the items.
func (w *Work) ByAgent() bool {
	return slices.ContainsFunc(w.Items, func(it Item) bool { return !selection.IsPerson(it.Merge.Actor) })
}
