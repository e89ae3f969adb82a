package pick

import (
	"cmp"
	"errors"
	"fmt"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore"
)

// resumeFromRemote plans a worktree on the branch that a holder in another
// clone pushed. If there is none, it says so and reports false.
func (p *pass) resumeFromRemote(spot *workplace, chosen *backlog.Choice) (bool, error) {
	old := chosen.State.Started
	where := "; its work is only in " + old.Worktree + " on " + old.Host
	switch {
	case old.Problem != "":
		return false, nil
	case old.Branch == "" || old.Branch == p.view.Target.Branch || p.view.Target.Remote == "":
		chosen.Warnings.Add(api.ReasonNothingToResume, old.Actor+" had no branch of its own to push"+where)
		return false, nil
	case p.req.Offline || p.req.DryRun:
		chosen.Warnings.Add(api.ReasonNotFetched, "the branch "+old.Branch+" of "+old.Actor+" was not looked for on "+p.view.Target.Remote)
		return false, nil
	}
	pushed, err := p.ws.Repo.FetchBranch(p.view.Ctx, p.view.Target.Remote, old.Branch)
	if err != nil {
		return false, api.FetchFailure(p.view.Target.Remote, fmt.Errorf("cannot fetch %s: %w", old.Branch, err))
	}
	if pushed == "" && p.hadNoWork(chosen) {
		return false, nil
	} else if pushed == "" {
		chosen.Warnings.Add(api.ReasonBranchNotPushed, "the branch "+old.Branch+" of "+old.Actor+" was not pushed"+where)
		return false, nil
	}
	if err := p.noticeFinished(chosen, pushed); err != nil {
		return false, err
	}
	if err := p.planWorktree(spot, p.view.ID(chosen.Index)); err != nil {
		return false, err
	}
	spot.start = pushed
	spot.former = &old.Holder
	// A local branch of that name may be other work, so it is never moved.
	local, err := p.ws.Repo.BranchTip(p.view.Ctx, old.Branch)
	if local == "" {
		spot.holder.Branch = old.Branch
	}
	return true, err
}

// errFinished means that an item to reclaim turned out to await its merge.
var errFinished = errors.New("its old holder finished it and pushed, so it awaits merge")

// noticeFinished looks at the page on the branch that a lapsed holder pushed.
// If that is finished, it records so for every clone, and returns errFinished.
func (p *pass) noticeFinished(chosen *backlog.Choice, pushed string) error {
	old := chosen.State.Started
	seen := p.view.Records[chosen.Index]
	merge, delivered := p.view.Inspector.Delivered(seen, old.Holder, progress.Place{Branch: old.Branch, Commit: pushed})
	if !delivered || chosen.State.Awaiting != nil || p.req.Force {
		return nil
	}
	if p.view.Inspector.Evidence(seen, merge).Merged() {
		return nil
	}
	merge.At = old.ExpiresAt
	key := p.view.Key(chosen.Index)
	err := p.ws.Leases.Update(p.view.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		if record := ledger.Open(key); record.Revision == seen.Revision {
			return record.Finish(old.Actor, p.view.Now, &merge)
		}
		return nil
	})
	return cmp.Or(err, errFinished)
}
