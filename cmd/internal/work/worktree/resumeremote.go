package worktree

import (
	"fmt"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

// resumeFromRemote plans a worktree on the branch that a holder in another
// clone pushed. If there is none, it says so and reports false.
func (p *planner) resumeFromRemote(chosen *backlog.Choice) (bool, error) {
	v := p.view
	old := chosen.State.Started
	where := "; its work is only in " + old.Worktree + " on " + old.Host
	switch {
	case old.Problem != "":
		return false, nil
	case old.Branch == "" || old.Branch == v.Target.Branch || v.Target.Remote == "":
		chosen.Warnings.Add(api.ReasonNothingToResume, old.Actor+" had no branch of its own to push"+where)
		return false, nil
	case p.req.NoFetch:
		chosen.Warnings.Add(api.ReasonNotFetched, "the branch "+old.Branch+" of "+old.Actor+" was not looked for on "+v.Target.Remote)
		return false, nil
	}
	pushed, err := v.WS.Repo.FetchBranch(v.Ctx, v.Target.Remote, old.Branch)
	if err != nil {
		return false, api.FetchFailure(v.Target.Remote, fmt.Errorf("cannot fetch %s: %w", old.Branch, err))
	}
	if pushed == "" {
		if !p.hadNoWork(chosen) {
			chosen.Warnings.Add(api.ReasonBranchNotPushed, "the branch "+old.Branch+" of "+old.Actor+" was not pushed"+where)
		}
		return false, nil
	}
	if p.req.CheckPushed != nil {
		if err := p.req.CheckPushed(chosen, pushed); err != nil {
			return false, err
		}
	}
	if err := p.nameNew(chosen); err != nil {
		return false, err
	}
	p.plan.start = pushed
	p.plan.Former = &old.Holder
	// A local branch of that name may be other work, so it is never moved.
	local, err := v.WS.Repo.BranchTip(v.Ctx, old.Branch)
	if local == "" {
		p.plan.Holder.Branch = old.Branch
	}
	return true, err
}
