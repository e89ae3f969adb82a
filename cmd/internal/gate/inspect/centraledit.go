package inspect

import (
	"cmp"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/markdown"
	"pullwork/selection"
)

// A CentralEdit is a change that is about to be made to an item of a central board, where no branch will show it.
type CentralEdit struct {
	// Before and After are the item's two versions. After is nil if it would be no item any more.
	Before, After *backlog.Task
	// Own are the records of the items that the editor is working on.
	Own []*selection.Record
}

// Harm says what the edit does that would be [selection.OtherItem] on a board in git, as in "closes two", or is "".
func (c CentralEdit) Harm(v *backlog.View, commands workspace.Commands) string {
	if c.After == nil {
		return "deletes " + c.Before.Item.ID
	}
	version := func(task *backlog.Task) *page {
		return &page{path: task.Path, item: task.Item, demand: markdown.DemandOf(task.Text)}
	}
	f := fate{pageEdit: pageEdit{old: version(c.Before), now: version(c.After)}}
	b := boardEdit{
		inspection: &inspection{Work: Work{Records: c.Own}, v: v, commands: commands},
		closed:     map[string]bool{f.old.path: f.now.status().Finished()},
	}
	if b.isOwn(f.old) {
		return b.loosens(f)
	}
	if f.old.status().Finished() && f.now.status() != f.old.status() {
		return "changes the status of " + f.old.item.ID
	}
	if harm := b.changesStatus(f); harm != "" {
		return harm
	}
	// A finished item may have yet to land, and is then judged by this page.
	return cmp.Or(b.loosens(f), b.rewrites(f))
}
