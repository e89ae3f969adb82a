package runner

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
)

// lookEvery is how soon a run that lands sees what others did, such as an answer.
const lookEvery = 10 * time.Second

// dispatch starts attempts and landings until nothing can move.
func (f *fleet) dispatch(ctx context.Context) {
	var changes <-chan error
	look := time.NewTicker(lookEvery)
	defer look.Stop()
	if f.Land == nil {
		look.Stop()
	}
	for idleSince, stopped := time.Now(), ctx.Done(); ; {
		if ctx.Err() == nil {
			if f.tally.probeLasted(time.Now()) {
				f.resumed()
			}
			f.startLanding(ctx)
			f.fill(ctx)
			f.startLanding(ctx) // a pass may have seen the target move
		}
		now := time.Now()
		wake, more := f.nextWake(now, idleSince)
		if !f.busy() && (!more || ctx.Err() != nil) {
			return
		}
		if last := f.report.Last; changes == nil && f.waits(now, idleSince) && last != nil && ctx.Err() == nil {
			var stop func()
			changes, stop = watch.Changes(ctx, f.Options)
			defer stop()
		}
		var alarm <-chan time.Time
		if more && ctx.Err() == nil {
			alarm = time.After(wake)
		}
		select {
		case a := <-f.ended:
			f.end(ctx, a)
			idleSince = time.Now()
		case e := <-f.lander.decided:
			f.decided(ctx, e)
		case l := <-f.lander.done:
			f.endLanding(ctx, l)
		case err := <-changes:
			f.lander.look()
			if err != nil {
				f.abort(api.AsError(err))
			}
		case <-look.C:
			f.lander.look()
			_ = f.with(func(ws *workspace.Workspace) error { f.settleDead(ctx, ws); return nil }) // the pass says what is wrong
		case <-alarm:
		case <-stopped:
			stopped = nil
		}
	}
}

func (f *fleet) working() bool {
	return slices.ContainsFunc(f.jobs, func(j *job) bool { return j.attempt != nil })
}

func (f *fleet) busy() bool { return f.working() || f.lander.running }

// over reports whether a run for one item has had its last attempt.
func (f *fleet) over() bool {
	return !f.Loop && len(f.report.Items) > 0 && !f.tally.retrying(f.report.Items[0].ID)
}

// waits reports whether the run is still to wait for an item, as --wait asks.
func (f *fleet) waits(now, idleSince time.Time) bool {
	last := f.report.Last
	return now.Sub(idleSince) < f.Wait && (f.Loop || len(f.report.Items) == 0) && (last == nil || last.MayChange() || last.Unreachable() && !f.outage.since.IsZero())
}

// nextWake returns how soon there is something to do that no event will bring, if there is.
func (f *fleet) nextWake(now, idleSince time.Time) (wake time.Duration, more bool) {
	if f.over() {
		return 0, false
	}
	var wakes []time.Duration
	for _, at := range []time.Time{f.tally.nextDue(), f.outage.retryAt, f.lander.outage.retryAt, f.lander.poll.retryAt} {
		if !at.IsZero() && (at.After(now) || !f.busy()) {
			wakes = append(wakes, at.Sub(now))
		}
	}
	if f.waits(now, idleSince) {
		wakes = append(wakes, f.Wait-now.Sub(idleSince))
	}
	if len(wakes) == 0 {
		return 0, false
	}
	return slices.Min(wakes), true
}

// fill gives each free job an item, while there are some.
func (f *fleet) fill(ctx context.Context) {
	for _, j := range f.jobs {
		now := time.Now()
		if j.attempt != nil {
			continue
		} else if ctx.Err() != nil || f.over() || now.Before(f.outage.retryAt) || !f.tally.mayStart(now) {
			return
		}
		taken, err := f.pull(ctx, j, now)
		switch {
		case err != nil:
			if failure := api.AsError(err); !f.outlast(failure.Unreachable(), failure.Error()) {
				f.abort(failure)
			}
			return
		case len(taken.Items) > 0:
			f.outage = backoff{}
			f.waiting = ""
			f.start(ctx, j, taken)
		case !f.tookNothing(taken, now):
			return
		}
	}
}

// pull makes a pass for a job. A probe tries an item that has not just failed, if there is one.
func (f *fleet) pull(ctx context.Context, j *job, now time.Time) (taken *api.Selection, err error) {
	o := f.Options
	req := f.Request
	if f.Jobs > 0 {
		o.Actor = j.actor
	}
	req.Supervised = true
	req.Contested = f.lander.contested
	if f.Land != nil {
		req.Slot = j.slot.Number
	}
	f.tally.narrow(&req, now)
	if !f.Loop && len(f.report.Items) > 0 && len(req.Items) == 0 {
		req.Items = []string{f.report.Items[0].ID}
		req.Resume = false
	}
	err = f.with(func(ws *workspace.Workspace) error {
		// Whoever finds this job dead can then tell its leases from its actor's earlier ones.
		return j.slot.Show(progress.Attempt{Actor: j.actor, Since: ws.Now().Truncate(time.Second)})
	})
	if err != nil {
		return nil, err
	}
	for _, except := range slices.CompactFunc([][]string{slices.Concat(req.Except, f.tally.suspects()), req.Except}, slices.Equal) {
		req.Except = except
		taken, err = pick.Pull(context.WithoutCancel(ctx), o, req)
		if err != nil || len(taken.Items) > 0 {
			break
		}
	}
	if err != nil || len(taken.Items) == 0 {
		j.slot.Clear()
	}
	if err == nil && taken.TargetSHA != "" {
		f.lander.sawTarget(taken.TargetSHA)
		f.count(func(s *Status) { s.Left = taken.Open })
	}
	return taken, err
}

// tookNothing deals with an empty pass, and reports whether another job might fare better.
func (f *fleet) tookNothing(empty *api.Selection, now time.Time) bool {
	if f.outlast(empty.Unreachable(), empty.Message) {
		return false
	}
	f.report.Last = empty
	f.outage = backoff{}
	f.tally.foundNothing(now)
	switch {
	case f.Loop && !empty.Exhausted():
		f.abort(empty.Err())
		return false
	case f.Wait > 0 && empty.MayChange() && f.waiting == "":
		f.waiting = empty.Message
		f.Observer.Waiting(empty)
	}
	return empty.Assigned
}
