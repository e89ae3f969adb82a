package backlog

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// applyRecords tells the rules what only the records know: that a question is open,
// that a finish was taken back, or that a central board's item awaits its code.
func (v *View) applyRecords(items []selection.Item) {
	for _, record := range v.Ledger.Records() {
		awaitsCode := v.Listing.Ignored && record.Merge != nil && record.Merge.Worktree != v.WS.Repo.Root
		if record.WorkPutAside() == nil && !awaitsCode {
			continue
		}
		i, found := v.locate(record)
		if !found {
			continue
		}
		page := v.Page(i)
		status := v.Status(i)
		switch ownEdit := page.Source == pages.Here || page.Source == pages.Both; {
		case awaitsCode:
			if status == selection.Done && !v.Inspector.Landed(record, *record.Merge) {
				items[i].Status = selection.Review
			}
		case ownEdit && status == selection.Done, !record.Lease.Live(v.Now) && (status == selection.InProgress || ownEdit && status.Delivered()):
			page.Item.Status = string(selection.Todo)
			items[i].Status = selection.Todo
		}
		items[i].Asked = record.Question != nil && !items[i].Status.Finished()
	}
}

// excuseStacked keeps work that was put aside from waiting on what is finished on its
// own branch, which cannot land without it.
func (v *View) excuseStacked() {
	for i, record := range v.Records {
		if record.WorkPutAside() != nil {
			v.Graph.Excuse(i, func(other int) bool { return v.stackedOn(record, v.Records[other]) })
		}
	}
}

// SameBranch reports whether two holders work on one branch of one clone.
func SameBranch(a, b selection.Holder) bool { return a.Branch == b.Branch && a.Clone == b.Clone }

// stackedOn reports whether the work that record put aside is on the branch where below is finished.
func (v *View) stackedOn(record, below *selection.Record) bool {
	aside := record.WorkPutAside()
	if aside == nil || !v.Inspector.OwnBranch(*aside) {
		return false
	}
	finish := v.Awaited(below)
	return finish != nil && SameBranch(finish.Holder, *aside)
}

// locate finds a record's item before there is a graph to ask.
func (v *View) locate(record *selection.Record) (int, bool) {
	for _, path := range []string{record.Path, record.MovedFrom} {
		if i, ok := v.IndexOf(path); ok {
			return i, true
		}
	}
	for i := range v.Listing.Pages {
		if !v.Page(i).Item.Archived && v.WS.Board.Key(v.ID(i)) == record.Item {
			return i, true
		}
	}
	return 0, false
}

// describeRecord adds to an open item what came back with it.
func describeRecord(item *api.Item, record *selection.Record) {
	if back := record.Returned(); back != nil {
		item.Returned = &api.Returned{Reason: back.Reason, Feedback: back.Text, Branch: back.Holder.Branch, Attempts: back.Attempts}
	}
	if q := record.Question; q != nil {
		item.Question = &api.Question{Text: q.Text, AskedBy: q.Holder.Actor, AskedAt: q.At, Tag: QuestionTag(q)}
	}
	if remark := record.Remark; remark != nil {
		item.Note = &api.Note{Text: cmp.Or(remark.Text, remark.Failure), By: remark.Actor, At: remark.At}
	}
}

// returnSkip says why returned item i cannot be resumed yet, or nil.
func returnSkip(v *View, i int, req *api.NextRequest) *api.Skip {
	record := v.Records[i]
	id := v.ID(i)
	back := record.Returned()
	switch {
	case back == nil || req.Force || req.Resume || record.Lease.Live(v.Now):
		return nil
	case back.Holder.Actor != v.Caller && v.Inspector.Running(record):
		return &api.Skip{ID: id, Reason: api.ReasonRunning, Message: "the command of " + back.Holder.Actor + " has not ended yet"}
	case back.Commit != "" && v.branchIsLeased(back.Holder):
		return &api.Skip{ID: id, Reason: api.ReasonRunning, Message: "another item is at work on its branch " + back.Holder.Branch}
	case len(req.Items) > 0 || back.Commit == "" || !v.WS.InOtherClone(back.Holder) || v.Inspector.Tip(back.Holder) != "":
		return nil
	}
	if v.Target.Remote != "" && req.MayFetch {
		if pushed, _ := v.WS.Repo.FetchBranch(v.Ctx, v.Target.Remote, back.Holder.Branch); pushed != "" { // if that fails, it waits
			return nil
		}
	}
	return &api.Skip{
		ID: id, Reason: api.ReasonBranchNotPushed, Message: "its returned work is only on " + back.Holder.Branch + ", on " + back.Holder.Host,
		Hint: api.Advise("have that branch pushed, or start afresh with %s", api.Run("next", id)),
	}
}

// branchIsLeased reports whether somebody else works on h's branch, as on another item of a returned group.
func (v *View) branchIsLeased(h selection.Holder) bool {
	return v.Inspector.OwnBranch(h) && h.Linked && slices.ContainsFunc(v.Ledger.Records(), func(other *selection.Record) bool {
		return other.Return != nil && other.Excludes(v.Caller, v.Now) && SameBranch(other.Lease.Holder, h)
	})
}
