package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
)

// details are what the user is shown of an event, and the policy does not need.
type details struct {
	// failure is that of the pass, the set-up or the landing.
	failure   *api.Error
	emptyPass *api.Selection
	// blocker is the id of the item that the run waits for another machine to land.
	blocker string
	// entries are the items of a landing.
	entries []queue.Entry
}

// tell gives the policy an event, and carries out what it decides.
func (f *fleet) tell(ctx context.Context, event policy.Event, about details) {
	defer f.notifier.Changed()
	decisions := f.policy.Tell(time.Now(), event)
	f.timing.run.Count(timeline.Spend(f.policy.Spent()))
	for _, decision := range decisions {
		switch d := decision.(type) {
		case policy.GiveUp:
			f.count(func(s *Status) { s.Failed++ })
			if d.Starts > 1 {
				f.Observer.Note("gave up", d.ID+", "+d.Summary())
			}
		case policy.MarkFailed:
			f.markFailed(ctx, d)
		case policy.Pause:
			f.pause(d)
		case policy.CutShort:
			f.jobs[d.Job].attempt.gauge.cut.Store(true)
		case policy.CutReviewShort:
			f.reviewGauges[d.Key].cut.Store(true)
		case policy.StepUp:
			f.stepUp(d.ID)
		case policy.Resume:
			f.timing.endPause(timeline.Agent)
			if d.AgentsWork {
				f.Observer.Note("resumed", "the agents are working again")
			}
			f.show("")
		case policy.PauseReviews:
			f.timing.beginPause(timeline.Review, "the reviewer is at a usage limit")
			f.Observer.Note("paused", "the reviewer is at a usage limit, and is tried again in "+api.Span(d.For))
			f.show("the reviewer is at a usage limit; its review of " + d.ID + " ended with: " + d.Why)
		case policy.ResumeReviews:
			f.timing.endPause(timeline.Review)
			f.Observer.Note("resumed", "the reviewer is working again")
			f.show("")
		case policy.GiveUpReview:
			f.giveUpReview(ctx, d)
		case policy.Abort:
			f.abort(failureOf(d, about))
		case policy.AwaitRemote:
			f.Observer.Note("waiting", about.failure.Error())
		case policy.AwaitItem:
			f.Observer.Waiting(about.emptyPass)
		case policy.AwaitMachine:
			f.Observer.Note("waiting", "another machine has "+about.blocker+", and other items wait on that")
		case policy.ReportStop:
			f.Observer.Note("not landed", about.failure.Error())
		case policy.ReportPull:
			at := slices.IndexFunc(about.entries, func(e queue.Entry) bool { return e.ID == d.ID })
			f.decided(ctx, about.entries[at])
		}
	}
}

func (f *fleet) pause(d policy.Pause) {
	trouble := "agents fail without changing anything"
	if d.AtLimit {
		trouble = "agents are at a usage limit"
	}
	f.pausedFor = trouble
	f.timing.beginPause(timeline.Agent, trouble)
	next := time.Now().Add(d.For)
	f.Observer.Note("paused", trouble+"; one job tries again in "+api.Span(d.For.Round(time.Second)))
	f.show(trouble + ", and the next try is at " + api.Clock(next, time.Now()) + "; the last was " + d.ID + ": " + d.Why)
}

func failureOf(abort policy.Abort, about details) *api.Error {
	if abort.Cause == policy.LimitTooLong {
		message := "agents are at a usage limit until " + api.Clock(abort.ResetsAt, time.Now()) + ", which is too long to wait; the last was " + abort.ID + ": " + abort.Why
		return api.Fail(api.Refused, api.ReasonUsageLimit, message, "run it again then, or with another model or account")
	}
	if abort.Cause != policy.TooManyFailures {
		return about.failure
	}
	message := fmt.Sprintf("%d attempts in a row failed; the last was %s: %s", abort.InARow, abort.ID, abort.Why)
	return api.Fail(api.Refused, api.ReasonTooManyFailures, message, "see %s, fix the cause, and run again", api.Run("logs", abort.ID))
}

func (f *fleet) markFailed(ctx context.Context, d policy.MarkFailed) {
	key, held := f.keys[d.ID]
	if !held {
		return // its attempt could not even open the repository
	}
	err := f.with(func(ws *workspace.Workspace) error {
		return lease.MarkFailed(context.WithoutCancel(ctx), ws, key, cmp.Or(f.jobs[0].actor, "run"), d.Why, d.Outdated)
	})
	if err != nil {
		f.Observer.Note("warning", "the report will not show that "+d.ID+" failed: "+api.AsError(err).Error())
	}
}
