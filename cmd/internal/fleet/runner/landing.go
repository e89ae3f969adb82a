package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backup"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// A landingEnd is what a landing returned.
type landingEnd struct {
	result *land.Result
	err    error
}

// startLanding lands finished work, beside the attempts.
func (f *fleet) startLanding(ctx context.Context) {
	f.count(func(s *Status) { s.LandingSince = time.Now() })
	f.Land.Memo = cmp.Or(f.Land.Memo, &land.Memo{})
	req := *f.Land
	req.Fleet = true
	req.Clearer = f.clearer
	req.Decided = func(e queue.Entry) { f.decisions <- e }
	req.WantsReview = func(review *judge.Review) { f.wanted <- review }
	go func() {
		var end landingEnd
		end.err = f.with(func(ws *workspace.Workspace) (err error) {
			end.result, err = land.Land(ctx, ws, req)
			return err
		})
		if end.result != nil && len(end.result.Items) > 0 {
			f.backUp(ctx, backup.Request{})
		}
		f.landed <- end
	}()
}

// endLanding takes in how a landing went.
func (f *fleet) endLanding(ctx context.Context, end landingEnd) {
	f.count(func(s *Status) { s.LandingSince = time.Time{} })
	result := end.result
	if result == nil {
		if ctx.Err() == nil {
			f.abort(api.AsError(end.err))
		}
		f.tell(ctx, policy.LandingEnded{}, details{})
		return
	}
	event := policy.LandingEnded{Target: result.TargetSHA, Pulls: map[string]string{}}
	f.landingStop = nil
	if result.Verdict == api.NotVerified && ctx.Err() == nil {
		f.landingStop = result.Error
		event.Stop = &policy.LandingStop{
			Reason: string(result.Reason), Unreachable: result.Unreachable(), Limited: result.Limited,
			Cheap: result.Reason == api.ReasonTargetDirty || result.Reason == api.ReasonMessageRefused,
		}
	}
	for _, e := range result.Items {
		switch e.Outcome {
		case queue.Waiting:
			event.Waiting = true
			f.tellHeld(e)
		case queue.InReview:
			event.Pulls[e.ID] = e.Message
		default:
			event.Moved = true
		}
	}
	f.Observer.Warned(result.Warnings)
	f.tell(ctx, event, details{failure: f.landingStop, entries: result.Items})
}

// keepFlags has the board land as this run does.
func (f *fleet) keepFlags() {
	if f.Land == nil || !f.Land.HasFlagsToKeep() {
		return
	}
	if err := f.with(f.Land.KeepFlags); err != nil {
		f.Observer.Note("warning", "this run's flags could not be saved, so the web board will land without them: "+err.Error())
	}
}

// tellHeld says, once, that the gate has left an item for a person.
func (f *fleet) tellHeld(e queue.Entry) {
	text := e.ID + ": " + e.Message
	if e.Reason == api.ReasonFindings && !slices.Contains(f.held, text) {
		f.held = append(f.held, text)
		f.Observer.Note("held", text)
	}
}

// decided takes in an item that has landed, been returned or gone into review.
func (f *fleet) decided(ctx context.Context, e queue.Entry) {
	if !e.Outcome.Returned() {
		f.keepFlags()
	}
	f.Observer.Decided(e)
	f.report.Landings = append(f.report.Landings, e)
	event := policy.Decided{ID: e.ID, Message: e.Message, Onto: e.Onto, Files: e.Files}
	if e.Outcome.Returned() {
		event.Returned = selection.ReturnReason(e.Outcome)
		f.count(func(s *Status) { s.Returned++ })
	} else if e.Outcome == queue.Landed {
		f.count(func(s *Status) { s.Landed++ })
	}
	f.tell(ctx, event, details{})
}
