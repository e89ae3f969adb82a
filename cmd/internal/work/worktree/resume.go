package worktree

import (
	"cmp"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/leftover"
	"pullwork/selection"
)

// resume plans to continue the work that was started on an item. It reports false,
// and leaves the plan as it is, if there is no such work that the caller can reach.
func (p *planner) resume(chosen *backlog.Choice) (bool, error) {
	old := chosen.State.Started
	if old == nil {
		return false, nil
	}
	if p.view.WS.InOtherClone(old.Holder) {
		return p.resumeFromRemote(chosen)
	}
	if at := backlog.ResumePlace(p.view, chosen); at != nil {
		return p.resumeAt(chosen, *at)
	}
	if old.Worktree != p.req.Holder.Worktree && !p.hadNoWork(chosen) {
		chosen.Warnings.Add(api.ReasonNothingToResume, old.Actor+" left no branch of its own here; look for its work in "+cmp.Or(old.Worktree, "its worktree"))
	}
	return false, nil
}

// resumeAt is resume for work that was left in this clone.
func (p *planner) resumeAt(chosen *backlog.Choice, at progress.Place) (bool, error) {
	plan := p.plan
	old := &chosen.State.Started.Holder
	w := at.Worktree
	tenant := p.tenantOf(w.Path, old.Actor)
	vacant := w.Path != "" && tenant == ""
	ownBranch := at.Commit != "" && at.Branch != p.view.Target.Branch
	var err error
	switch {
	case vacant && !w.Main && !workspace.Writable(w.Path):
		plan.start = w.Head
		plan.unwritable = w.Path
		chosen.Warnings.Add(api.ReasonWorktreeInUse, "you cannot write to "+w.Path+", so you get a new worktree and branch with a copy of its work")
		err = p.nameNew(chosen)
	case vacant && ownBranch && p.leftDetached(at):
		plan.detached = true
		plan.Holder.Worktree = w.Path
		plan.Holder.Branch = at.Branch
		plan.Holder.Linked = true
		chosen.Warnings.Add(api.ReasonNotCaughtUp, old.Actor+" left "+w.Path+" on a detached HEAD; "+ReattachAdvice(at.Branch))
	case vacant && (!ownBranch || p.workIsInWorktree(at)):
		plan.Holder.Worktree = w.Path
		plan.Holder.Branch = w.Branch
		plan.Holder.Linked = !w.Main
	case !ownBranch:
		return false, nil
	case w.Path != "" && w.Branch == at.Branch:
		plan.start = at.Commit
		err = p.nameNew(chosen)
		chosen.Warnings.Add(api.ReasonWorktreeInUse, tenant+" now works in "+w.Path+", so you get a new branch from "+at.Branch)
	default: // no worktree has the branch, so a new one can check it out
		if path := p.view.Inspector.MissingWorktree(*old); path != "" {
			chosen.Warnings.Add(api.ReasonNothingToResume, "the worktree "+path+" was moved or deleted, so you get only what is committed on "+at.Branch+
				"; if it was moved, copy its uncommitted files from the new place")
		}
		err = p.nameNew(chosen)
		plan.Holder.Branch = at.Branch
		if at.Pushed {
			plan.start = at.Commit
		}
	}
	plan.Former = old
	if err != nil {
		return true, err
	}
	return true, p.moveIntoSandbox(chosen, at)
}

// workIsInWorktree reports whether a holder's worktree is still where its work is. One that
// has left the holder's branch is so only if the holder moved on, and left nothing on that branch.
func (p *planner) workIsInWorktree(at progress.Place) bool {
	return at.Worktree.Branch == at.Branch || p.view.Inspector.WorkAt(progress.Place{Branch: at.Branch, Commit: at.Commit}) == ""
}

// tenantOf returns an actor other than the caller and former that has a live
// lease in a worktree, or "".
func (p *planner) tenantOf(worktree, former string) string {
	v := p.view
	for _, record := range v.Ledger.Records() {
		if !record.Excludes(v.Caller, v.Now) {
			continue
		}
		lease := record.Lease
		if lease.Actor != former && lease.Worktree == worktree && !v.WS.InOtherClone(lease.Holder) {
			return lease.Actor
		}
	}
	return ""
}

// hadNoWork reports whether an item was answered before anything was committed for it.
func (p *planner) hadNoWork(chosen *backlog.Choice) bool {
	back := p.view.Records[chosen.Index].Returned()
	return back != nil && back.Reason == selection.Answered && back.Commit == ""
}

// leftDetached reports whether a holder's worktree is off its branch with work under way, as
// in a rebase. A new worktree would lack that, and git would refuse it the branch.
func (p *planner) leftDetached(at progress.Place) bool {
	v := p.view
	w := at.Worktree
	if w.Main || w.Branch != "" {
		return false
	}
	onBranch, _ := v.WS.Repo.Reaches(v.Ctx, at.Commit, w.Head) // in doubt, it has work
	if leftover.Check(v.Ctx, v.WS.Repo.CommonDir, w.Path) != nil {
		return true
	}
	return !onBranch && v.Inspector.WorkAt(progress.Place{Branch: at.Branch, Commit: w.Head}) != ""
}

// ReattachAdvice says how to get from a detached HEAD back to a branch.
func ReattachAdvice(branch string) string {
	return "see `git status` there, finish or abort what is in progress, and go on with all of the work on " + branch
}
