package runner

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backup"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// fill makes a pass for a free job, and starts an attempt on what it takes.
func (f *fleet) fill(ctx context.Context, start policy.Start) {
	j := f.jobs[start.Job]
	taken, err := f.findItem(ctx, j, start)
	if f.steering.order.Load() != nil && (err != nil || len(taken.Items) == 0) {
		j.slot.Clear()
		return // the policy asks for no other pass
	}
	if err != nil {
		j.slot.Clear()
		failure := api.AsError(err)
		f.tell(ctx, policy.PassFailed{Unreachable: failure.Unreachable(), Limited: failure.Limited}, details{failure: failure})
		return
	}
	if f.lineage != nil {
		defer f.noticeFollowUps()
	}
	if taken.TargetSHA != "" {
		f.count(func(s *Status) { s.Left = taken.Open })
	}
	if len(taken.Items) > 0 {
		f.startAttempt(ctx, start, taken)
		return
	}
	j.slot.Clear()
	nothing := policy.FoundNothing{
		Target: taken.TargetSHA, Exhausted: taken.Exhausted(), MayChange: taken.MayChange(),
		Unreachable: taken.Unreachable(), Limited: taken.Limited(), Assigned: taken.Assigned, Withheld: taken.Withheld,
		Partly: taken.Unreachable() && taken.Reason == api.ReasonUnvouched,
	}
	blocker := f.blockerElsewhere(ctx, taken)
	nothing.Elsewhere = blocker != ""
	if nothing.Elsewhere && !f.policy.Busy() {
		f.backUp(ctx, backup.Request{Queued: true}) // the other machine may be waiting for this one in turn
	}
	f.tell(ctx, nothing, details{failure: taken.Err(), emptyPass: taken, blocker: blocker})
	if !f.policy.AwaitsRemote() {
		f.report.Last = taken
	}
}

// findItem makes the passes for one start. It does not go by an old copy of the board when it tries
// again after an outage, nor when finding nothing would end the run.
func (f *fleet) findItem(ctx context.Context, j *job, start policy.Start) (*api.Selection, error) {
	afresh := f.policy.AwaitsRemote() && f.expireBoard(ctx)
	taken, err := f.pull(ctx, j, start.Terms.Without(start.Avoid))
	if err != nil || len(taken.Items) > 0 {
		return taken, err
	}
	mayBeLast := !afresh && !f.policy.Busy() && taken.MayChange()
	expired := mayBeLast && f.expireBoard(ctx)
	if expired || len(start.Avoid) > 0 {
		return f.pull(ctx, j, start.Terms)
	}
	return taken, nil
}

// expireBoard is [workspace.Workspace.ExpireBoard].
func (f *fleet) expireBoard(ctx context.Context) (expired bool) {
	if !f.boardIsFetched {
		return false
	}
	_ = f.with(func(ws *workspace.Workspace) error { // the pass says what is wrong
		expired = ws.ExpireBoard(ctx)
		return nil
	})
	return expired
}

// pull makes one pass for a job.
func (f *fleet) pull(ctx context.Context, j *job, terms policy.Terms) (*api.Selection, error) {
	options := f.Options
	if f.Jobs > 0 {
		options.Actor = j.actor
	}
	req := f.Request
	req.Job = api.Job{Terms: terms, Supervised: true, Sandboxed: f.Settings.Sandbox}
	if f.Land != nil {
		req.Job.Slot = j.slot.Number
		req.Job.Stack = f.Stack
	}
	if terms.Only != "" && len(req.Items) == 0 {
		req.Items = []string{terms.Only}
	}
	req.Resume = req.Resume && terms.Only == "" // the first attempt has ended that lease
	// Should the job die now, whoever finds it knows which leases were its own.
	req.Job.Claiming = func(h selection.Holder, items []string, now time.Time) error {
		if err := f.steering.refuseClaim(); err != nil {
			return err
		}
		return j.slot.Show(slots.Attempt{Actor: h.Actor, Since: now, Items: items, Worktree: h.Worktree})
	}
	ws, err := workspace.Open(options)
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	return pick.NextInLoop(context.WithoutCancel(ctx), ws, req, f.lineage)
}

// startAttempt begins an attempt for what a job's pass took.
func (f *fleet) startAttempt(ctx context.Context, start policy.Start, taken *api.Selection) {
	first := taken.Items[0]
	took := policy.Took{Job: start.Job, ID: first.ID, Target: taken.TargetSHA, FollowUp: first.FollowUp}
	if back := first.Returned; back != nil {
		took.Returned = back.Reason
		took.Returns = back.Attempts
	}
	f.tell(ctx, took, details{})
	f.notifier.Took(first.ID)
	f.keepFlags()

	a := &attempt{fleet: f, job: f.jobs[start.Job], taken: taken, began: time.Now(), number: f.policy.Starts(first.ID), gauge: &gauge{allowance: start.Allowance}}
	if f.lineage != nil {
		f.lineage.Began(first.ID)
	}
	if taken.Worktree != "" && !slices.Contains(f.branches, first.Claim.Branch) {
		f.branches = append(f.branches, first.Claim.Branch)
	}
	f.mu.Lock()
	a.job.attempt = a
	f.mu.Unlock()
	f.Observer.Started(taken, a.number)
	go func() {
		a.work(ctx)
		f.ended <- a
	}()
}

// endAttempt takes in how an attempt went.
func (f *fleet) endAttempt(ctx context.Context, a *attempt) {
	f.mu.Lock()
	a.job.attempt = nil
	f.mu.Unlock()
	if f.lineage != nil {
		f.lineage.Ended(a.taken.Items[0].ID, a.movedTarget)
	}
	for _, result := range a.results {
		result.Interrupted = result.Failed && f.interrupted() != nil
		f.Observer.Ended(result)
	}
	f.report.Items = append(f.report.Items, a.results...)
	if len(a.keepers) > 0 {
		key := a.keepers[0].Key()
		f.keys[a.taken.Items[0].ID] = key
		if f.Land != nil && len(f.Land.Only) > 0 && !slices.Contains(f.Land.Only, key.Item) {
			f.Land.Only = append(f.Land.Only, key.Item) // a child that was filed meanwhile
		}
	}
	if a.fatal != nil {
		f.abort(a.fatal)
	}
	f.noticeStop(ctx)
	ending := a.ending()
	ending.Bill = a.bill()
	ending.Job = slices.Index(f.jobs, a.job)
	f.tell(ctx, ending, details{failure: a.failure})
}
