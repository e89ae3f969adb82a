package runner

import (
	"context"
	"time"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// dispatch does what the policy says, until nothing can move.
func (f *fleet) dispatch(ctx context.Context) {
	inbox := inbox{stopped: ctx.Done(), asked: f.steering.asked}
	defer inbox.close()
	if f.Land != nil {
		look := time.NewTicker(policy.LookEvery)
		defer look.Stop()
		inbox.look = look.C
	}
	if f.rules.Budget != (policy.Spend{}) {
		meters := time.NewTicker(checkEvery)
		defer meters.Stop()
		inbox.meters = meters.C
	}
	for {
		f.noticeStop(ctx)
		switch step := f.policy.Next(time.Now()).(type) {
		case policy.Start:
			f.fill(ctx, step)
		case policy.Land:
			f.startLanding(ctx)
		case policy.Review:
			f.startReview(ctx, step)
		case policy.WindDown:
			f.windDown(step.Why)
		case policy.Wait:
			f.await(ctx, &inbox, step)
		case policy.End:
			for _, mark := range step.Marks {
				f.markFailed(ctx, mark)
			}
			return
		}
	}
}

// noticeStop tells the policy if the run has been stopped.
func (f *fleet) noticeStop(ctx context.Context) {
	f.noticeOrder()
	if ctx.Err() != nil {
		f.policy.Tell(time.Now(), policy.Stopped{BySignal: f.interrupted() != nil})
	}
}

// An inbox has the sources of events that are no attempt and no landing. Each may be nil.
type inbox struct {
	look, meters <-chan time.Time
	stopped      <-chan struct{}
	asked        <-chan struct{}
	// changes come once the run has had to wait for an item.
	changes      <-chan error
	stopWatching func()
}

func (in *inbox) close() {
	if in.stopWatching != nil {
		in.stopWatching()
	}
}

// await waits for one event, and tells the policy.
func (f *fleet) await(ctx context.Context, in *inbox, wait policy.Wait) {
	if wait.ForItem && in.changes == nil {
		in.changes, in.stopWatching = watch.Changes(ctx, f.Options)
	}
	var alarm <-chan time.Time
	if !wait.Until.IsZero() {
		alarm = time.After(time.Until(wait.Until))
	}
	select {
	case a := <-f.ended:
		f.endAttempt(ctx, a)
	case e := <-f.decisions:
		f.decided(ctx, e)
	case end := <-f.landed:
		f.endLanding(ctx, end)
	case review := <-f.wanted:
		f.wantReview(ctx, review)
	case end := <-f.reviewed:
		f.endReview(ctx, end)
	case err := <-in.changes:
		f.tell(ctx, policy.Changed{}, details{})
		if err != nil {
			f.abort(api.AsError(err))
		}
	case <-in.look:
		f.tell(ctx, policy.Changed{}, details{})
		_ = f.with(func(ws *workspace.Workspace) error { // the next pass says what is wrong
			f.recoverDead(ctx, ws)
			return nil
		})
	case <-in.meters:
		f.noticeUse(ctx)
	case <-alarm:
		f.tell(ctx, policy.TimePassed{}, details{})
	case <-in.stopped:
		in.stopped = nil
	case <-in.asked:
		in.asked = nil
	}
}
