package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// mostSetupFailures in a row end a run: the set-up itself is at fault.
const mostSetupFailures = 3

// start begins an attempt for what a job's pass took.
func (f *fleet) start(ctx context.Context, j *job, taken *api.Selection) {
	a := &attempt{fleet: f, job: j, taken: taken, began: time.Now(), number: f.tally.start(taken, time.Now())}
	if branch := taken.Items[0].Claim.Branch; taken.Worktree != "" && !slices.Contains(f.branches, branch) {
		f.branches = append(f.branches, branch)
	}
	f.mu.Lock()
	j.attempt = a
	f.mu.Unlock()
	f.Observer.Started(taken, a.number)
	go func() {
		a.work(ctx)
		f.ended <- a
	}()
}

// end takes in how an attempt went, and decides what follows for its item and for the run.
func (f *fleet) end(ctx context.Context, a *attempt) {
	f.mu.Lock()
	a.job.attempt = nil
	f.mu.Unlock()
	for _, result := range a.results {
		result.Interrupted = result.Failed && f.interrupted() != nil
		f.Observer.Ended(result)
	}
	f.report.Items = append(f.report.Items, a.results...)
	if a.fatal != nil {
		f.abort(a.fatal)
	}
	e := a.ending()
	e.interrupted = f.interrupted() != nil
	e.alone = !f.working()
	f.lander.look()
	if e.complete {
		f.lander.due = true
	}
	if e.complete && e.failed && !e.interrupted {
		f.markFailed(ctx, e.key, e.why)
	}
	verdict := f.tally.end(e, time.Now())
	for _, id := range verdict.givenUp {
		f.giveUp(ctx, id)
	}
	if len(verdict.givenUp) > 0 && f.tally.breaker != nil && !f.tally.breaker.paused() {
		f.show("") // a pause may have ended by blaming them
	}
	switch {
	case e.interrupted:
	case e.setupFailed && (!f.Loop || f.tally.setupFailures >= mostSetupFailures):
		f.abort(a.failure)
	case verdict.tooMany:
		f.abort(api.Fail(api.Refused, api.ReasonTooManyFailures, fmt.Sprintf("%d attempts in a row failed; the last was %s: %s", f.tally.inARow, e.id, e.why),
			"see %s, mend the cause, and run again", api.Run("logs", e.id)))
		for _, id := range f.tally.failed() {
			f.markFailed(ctx, f.tally.items[id].key, f.tally.items[id].why)
		}
	case verdict.pause > 0:
		f.Observer.Note("paused", "agents fail without changing anything, as at a usage limit; one job tries again in "+api.Span(verdict.pause))
		f.show("agents fail without changing anything; the last was " + e.id + ": " + e.why)
	case verdict.resumed:
		f.resumed()
	}
}

// giveUp records that an item has failed for good, as far as this run goes.
func (f *fleet) giveUp(ctx context.Context, id string) {
	item := f.tally.items[id]
	f.count(func(s *Status) { s.Failed++ })
	why := item.why
	if item.started > 1 {
		why = "after " + plain.Count(item.started, "attempt") + ": " + why
		f.Observer.Note("gave up", id+", "+why)
	}
	if f.Loop && !item.lost {
		f.markFailed(ctx, item.key, why)
	}
}

func (f *fleet) markFailed(ctx context.Context, key gitstore.Key, why string) {
	err := f.with(func(ws *workspace.Workspace) error {
		return lease.MarkFailed(context.WithoutCancel(ctx), ws, key, cmp.Or(f.jobs[0].actor, "run"), why)
	})
	if err != nil {
		f.Observer.Note("warning", "the report will not show that "+key.ID+" failed: "+api.AsError(err).Error())
	}
}
