package pick

import (
	"context"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/leftover"
	"pullwork/selection"
)

// A catchUp is what came of merging the target into a branch that is resumed.
type catchUp struct {
	// merging is set if the merge was left in progress, with conflicts in files.
	merging bool
	files   []string
	// failed is set if it could not be begun.
	failed bool
	// detached is set if it was not tried, since the worktree is off its branch.
	detached bool
}

// hadNoWork reports whether an item was answered before anything was committed for it.
func (p *pass) hadNoWork(chosen *backlog.Choice) bool {
	back := p.view.Records[chosen.Index].Returned()
	return back != nil && back.Reason == selection.Answered && back.Commit == ""
}

// leftDetached reports whether a holder's worktree is off its branch with work under way, as
// in a rebase. A new worktree would lack that, and git would refuse it the branch.
func (p *pass) leftDetached(at progress.Place) bool {
	w := at.Worktree
	if w.Path == "" || w.Main || w.Branch != "" {
		return false
	}
	in := p.view.Inspector
	onBranch, _ := p.ws.Repo.Reaches(p.view.Ctx, at.Commit, w.Head) // in doubt, it has work
	return leftover.Check(p.view.Ctx, p.ws.Repo.CommonDir, w.Path) != nil || !onBranch && in.WorkAt(progress.Place{Branch: at.Branch, Commit: w.Head}) != ""
}

// reattach says how to get from a detached HEAD back to a branch.
func reattach(branch string) string {
	return "see `git status` there, finish or abort what is in progress, and go on with all of the work on " + branch
}

// mergeTarget brings returned work up to date. The main worktree is everybody's,
// so it is left alone.
func (p *pass) mergeTarget(spot workplace) {
	h := spot.holder
	tip := p.view.Target
	returned := slices.ContainsFunc(p.taken, func(c *backlog.Choice) bool { return p.view.Records[c.Index].Returned() != nil })
	p.catchUp.detached = spot.detached
	if spot.former == nil || spot.detached || !h.Linked || !p.view.Inspector.OwnBranch(h) || !returned && p.req.Job.Slot == 0 {
		return
	}
	var err error
	p.catchUp.merging, p.catchUp.files, err = landing.Worktree(h.Worktree).CatchUp(p.view.Ctx, tip.SHA,
		"Merge "+tip.Branch+" into "+h.Branch, progress.PageMerger(p.view.Ctx, p.ws))
	p.catchUp.failed = err != nil && !p.catchUp.merging
	if p.catchUp.failed {
		p.result.Warnings.Add(api.ReasonNotCaughtUp, tip.Ref+" was not merged into "+h.Branch+"; commit what is there, then merge it: "+err.Error())
	}
}

// setUp prepares a new worktree, and takes it away again if that fails.
func (p *pass) setUp(spot workplace, group []*backlog.Choice) error {
	if p.req.Job.Supervised || !spot.needsSetUp(p.ws) {
		return nil
	}
	var keepers []*lease.Keeper
	defer func() {
		for _, keeper := range keepers {
			keeper.Close()
		}
	}()
	job := worktree.Job{Worktree: spot.holder.Worktree, Item: p.view.Key(group[0].Index).Item, Meanwhile: func() {
		for _, chosen := range group[len(keepers):] {
			keepers = append(keepers, lease.Keep(p.ws, chosen.Claim))
		}
		for _, keeper := range keepers {
			_, _ = keeper.Check(p.view.Ctx, p.ws) // the holder learns of a loss at its next step
		}
	}}
	err := worktree.SetUp(p.view.Ctx, p.ws, job)
	if err != nil && spot.create {
		_ = worktree.Discard(context.WithoutCancel(p.view.Ctx), p.ws, job.Worktree) // the set-up's failure is what matters
	}
	return err
}
