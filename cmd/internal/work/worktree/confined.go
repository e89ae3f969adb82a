package worktree

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/confine"
	"pullwork/cmd/internal/work/progress"
)

// moveIntoSandbox changes a plan to resume work where no agent can be confined, such as in the
// main checkout. The work goes on from a copy, in a new worktree and on a new branch.
func (p *planner) moveIntoSandbox(chosen *backlog.Choice, at progress.Place) error {
	plan := p.plan
	if !p.req.Sandboxed || confine.Fits(plan.Holder) {
		return nil
	}
	w := at.Worktree
	plan.start = at.Commit
	plan.detached = false
	// On another branch, the main checkout's files are its owner's.
	hasTheWork := !w.Main || w.Branch == at.Branch
	if !plan.Create && hasTheWork {
		plan.start = w.Head
		plan.unwritable = w.Path
	}
	chosen.Warnings.Add(api.ReasonWorktreeInUse, "the sandbox needs a worktree and a branch of the agent's own, so you get new ones with a copy of the work so far")
	return p.nameNew(chosen)
}
