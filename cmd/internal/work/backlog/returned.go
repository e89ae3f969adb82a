package backlog

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// SameBranch reports whether two holders work on one branch of one clone.
func SameBranch(a, b selection.Holder) bool { return a.Branch == b.Branch && a.Clone == b.Clone }

// stackedOn reports whether the work that record put aside is on the branch where below is
// finished. That may be its own branch, or one that was made from it.
func (v *View) stackedOn(record, below *selection.Record) bool {
	aside := record.WorkPutAside()
	if aside == nil || !v.Inspector.OwnBranch(*aside) {
		return false
	}
	finish := v.Unlanded(below)
	if finish == nil {
		return false
	}
	if SameBranch(finish.Holder, *aside) {
		return true
	}
	tip := v.Inspector.Tip(finish.Holder)
	return tip != "" && v.Inspector.StatusAt(record, tip).Delivered()
}

// describeRecord adds to an open item what came back with it.
func describeRecord(item *api.Item, record *selection.Record) {
	if back := record.Returned(); back != nil {
		item.Returned = &api.Returned{Reason: back.Reason, Feedback: back.Text, Branch: back.Holder.Branch, Attempts: back.Attempts, Redirected: back.Redirected}
	}
	if q := record.Question; q != nil {
		item.Question = &api.Question{Text: q.Text, AskedBy: q.Asker(), AskedAt: q.At, Stopped: q.StoppedBy != "", Tag: QuestionTag(q)}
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
	insists := req.Force || req.Resume
	switch {
	case back == nil || insists || record.Lease.Live(v.Now):
		return nil
	case back.Holder.Actor != v.Caller && v.Inspector.Running(record):
		return &api.Skip{ID: id, Reason: api.ReasonRunning, Message: "the command of " + back.Holder.Actor + " has not ended yet"}
	case back.Commit != "" && branchIsLeased(v, back.Holder):
		return &api.Skip{ID: id, Reason: api.ReasonRunning, Message: "another item is being worked on in its branch " + back.Holder.Branch}
	}
	if len(req.Items) > 0 || !onlyElsewhere(v, record, req) {
		return nil
	}
	return &api.Skip{
		ID: id, Reason: api.ReasonBranchNotPushed, Message: "its returned work is only on " + back.Holder.Branch + ", on " + back.Holder.Host,
		Hint: api.Advise("have that branch pushed, or start afresh with %s", api.Run("next", id)),
	}
}

// onlyElsewhere reports whether a record's returned work is still to be pushed by another clone.
func onlyElsewhere(v *View, record *selection.Record, req *api.NextRequest) bool {
	back := record.Returned()
	backup := record.BackupOf(back.Holder.Branch)
	if back.Commit == "" || backup.HasSecret || !v.WS.InOtherClone(back.Holder) {
		return false
	}
	lacksWork := func(pushed string) bool { return pushed == "" || pushed == backup.Commit && backup.Predates(back) }
	pushed := v.Inspector.Tip(back.Holder)
	mayBeOld := pushed == "" || backup.Predates(back)
	if mayBeOld && v.Target.Remote != "" && req.MayFetch {
		pushed, _ = v.WS.Repo.FetchBranch(v.Ctx, v.Target.Remote, back.Holder.Branch) // if that fails, it waits
	}
	return lacksWork(pushed)
}

// branchIsLeased reports whether somebody else works on h's branch, as on another item of a returned group.
func branchIsLeased(v *View, h selection.Holder) bool {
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
