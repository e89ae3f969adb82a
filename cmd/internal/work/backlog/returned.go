package backlog

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// applyRecords tells the graph what only the records know.
func (v *View) applyRecords(items []selection.Item) {
	for _, record := range v.Ledger.Records() {
		places := record.Places(v.Now)
		if record.Item == "" || record.Merge == nil && len(places) == 0 {
			continue
		}
		i, found := v.locate(record)
		if !found {
			continue
		}
		if record.WorkPutAside() != nil {
			v.takeFinishBack(i, record, &items[i])
		}
		if v.closed(i) {
			v.awaitCode(i, record, &items[i])
		} else if record.Merge == nil && !record.Lease.Live(v.Now) {
			v.addBlockers(i, record, places[0], &items[i])
		}
	}
}

// takeFinishBack makes the page of work that was put aside read as open, where it is only
// that work's own edit that says otherwise.
func (v *View) takeFinishBack(i int, record *selection.Record, item *selection.Item) {
	page := v.Page(i)
	status := v.Status(i)
	ownEdit := page.Source == pages.Here || page.Source == pages.Both
	leftOver := status == selection.InProgress || ownEdit && status.Delivered()
	if ownEdit && status == selection.Done || leftOver && !record.Lease.Live(v.Now) {
		page.Item.Status = string(selection.Todo)
		item.Status = selection.Todo
	}
	item.Asked = record.Question != nil && !item.Status.Finished()
}

// awaitCode keeps what waits on a closed item waiting, until this worktree or the target has its code.
func (v *View) awaitCode(i int, record *selection.Record, item *selection.Item) {
	if st := v.stateOf(i, record); st.LacksCode() && st.Unlanded.Worktree != v.WS.Repo.Root {
		item.Status = selection.Review
		item.Other = nil
	}
}

// addBlockers gives an item the blockers that its last holder recorded before it stopped.
// They are only on that holder's branch, which does not land until the item is finished.
func (v *View) addBlockers(i int, record *selection.Record, last selection.Holder, item *selection.Item) {
	if added := v.Inspector.AddedBlockers(record, last, item.BlockedBy); len(added) > 0 {
		item.BlockedBy = slices.Concat(item.BlockedBy, added)
		v.addedOn[i] = last.Branch
	}
}

// BlockersAddedOn returns the branch on which item i has blockers that its page here lacks, or "".
func (v *View) BlockersAddedOn(i int) string { return v.addedOn[i] }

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
	finish := v.Unlanded(below)
	return finish != nil && SameBranch(finish.Holder, *aside)
}

// locate finds a record's item before there is a graph to ask.
func (v *View) locate(record *selection.Record) (int, bool) {
	for _, path := range []string{record.Path, record.MovedFrom} {
		if i, ok := v.IndexOf(path); ok {
			return i, true
		}
	}
	if v.byKey == nil {
		v.byKey = map[string]int{}
		for i := len(v.Listing.Pages) - 1; i >= 0; i-- { // the first of several wins
			if !v.Page(i).Item.Archived {
				v.byKey[v.WS.Board.Key(v.ID(i))] = i
			}
		}
	}
	i, found := v.byKey[record.Item]
	return i, found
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
		switch {
		case other.Return == nil:
			return false
		case other.Merge != nil: // its agent may not have committed yet
			return SameBranch(other.Merge.Holder, h) && v.Inspector.Running(other)
		}
		return other.Excludes(v.Caller, v.Now) && SameBranch(other.Lease.Holder, h)
	})
}
