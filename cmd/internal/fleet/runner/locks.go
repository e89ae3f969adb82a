package runner

import (
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
)

// unlock removes the locks that a dead git of the attempt's has left. Whoever has taken the item
// over may be at work in the same worktree, so then they stay.
func (a *attempt) unlock(ws *workspace.Workspace) {
	if a.failedBy(api.ReasonLeaseLost) {
		return
	}
	removed := worktree.Unlock(ws, a.taken.Worktree, a.taken.Items[0].Claim.Branch)
	a.lockLeft = len(removed) > 0
	if a.lockLeft {
		a.fleet.Observer.Note("warning", "git died during an attempt at "+a.taken.Items[0].ID+", and left "+plain.Some(removed, 3)+", which has been removed")
	}
}

// warnOfLocks names the locks that may be why the attempt failed, and that are not the run's to remove.
func (a *attempt) warnOfLocks() {
	if len(a.results) == 0 || !a.results[0].Failed || a.failedBy(api.ReasonLeaseLost) {
		return
	}
	for _, lock := range worktree.LocksInTheWay(a.folder(), a.taken.Items[0].Claim.Branch) {
		a.fleet.Observer.Note("warning", "git's lock "+lock+" may be what stops the agents; if no git is running, remove that file")
	}
}
