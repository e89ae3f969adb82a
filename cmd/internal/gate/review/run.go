package review

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/exhibit"
	"pullwork/gitstore/landing"
)

// longestFailure bounds why there is no verdict. The log has the rest.
const longestFailure = 400

// A session is one review under way.
type session struct {
	// launched is how a client was started.
	launched agents.Launch

	ws       *workspace.Workspace
	reviewer Reviewer
	work     Case
	limit    time.Duration
	log      *logs.Log
	// slot makes the checkout this review's alone.
	slot *slots.Slot
	// scratch is a folder outside the checkout, which goes when the review ends.
	scratch string
	// used is what a client has reported.
	used usage.Amount
}

// Run has the work reviewed once. It stops the reviewer after limit, unless that is zero, or when
// ctx ends. Any number of reviews may run at once, each with a workspace of its own.
func Run(ctx context.Context, ws *workspace.Workspace, reviewer Reviewer, c Case, limit time.Duration) Outcome {
	if len(c.Items) == 0 {
		return Outcome{Failure: "the work is for no item"}
	}
	secrets.Learn(ctx, ws.Repo, "")
	title := "review of " + c.Items[0].ID + " at " + c.Commit + " by " + reviewer.Name()
	s := &session{ws: ws, reviewer: reviewer, work: c, limit: limit, log: logs.Of(ws.Repo, c.Items[0].Key).Start("review", title, ws.Now())}
	outcome, err := s.hold(ctx)
	switch {
	case outcome.Verdict == "" && ctx.Err() != nil:
		outcome = Outcome{Failure: "the review was interrupted"}
	case err != nil:
		outcome = Outcome{Failure: "the review could not be held: " + api.AsError(err).Error()}
	}
	outcome.Text = fitBothEnds(outcome.Text)
	outcome.Failure = plain.Clip(plain.Line(secret.Hide(outcome.Failure)), longestFailure)
	outcome.Used = s.used
	outcome.Log = s.log.Path
	s.log.Close(cmp.Or(string(outcome.Verdict), "no verdict: "+outcome.Failure))
	return outcome
}

func (s *session) hold(ctx context.Context) (_ Outcome, err error) {
	if err := s.reviewer.Check(); err != nil {
		return Outcome{}, err
	}
	s.slot, err = slots.Take(s.ws.Repo)
	if err != nil {
		return Outcome{}, err
	}
	defer s.slot.Lock.Unlock()
	s.scratch, err = os.MkdirTemp("", "pull-work-review-")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(s.scratch)
	ask := s.askCommand
	if s.reviewer.Agent != nil {
		ask = s.askClient
	}
	// What the reviewer is shown may be a commit that no ref has.
	ctx, keeper := landing.Keep(ctx, s.ws.Repo, "REVIEW_"+strconv.Itoa(s.slot.Number), s.work.Commit)
	defer keeper.Release(ctx)
	outcome, err := ask(ctx)
	if err != nil && keeper.Lost(ctx) {
		return ask(ctx)
	}
	return outcome, err
}

// span is the work, in the repository that has the worktree at root.
func (c Case) span(root string) exhibit.Range {
	return exhibit.Range{Root: root, Base: c.Base, Tip: c.Commit}
}

// await runs the reviewer, and calls meanwhile every second unless that is nil. failure is set if that did not end by itself.
func (s *session) await(ctx context.Context, spec process.Spec, meanwhile func()) (status int, failure string) {
	spec.Lock = s.slot.Lock.Guard
	release, err := s.confine(ctx, &spec)
	defer release()
	if err == nil {
		status, err = process.Run(ctx, spec, s.limit, meanwhile)
	}
	switch {
	case errors.Is(err, process.ErrTimedOut):
		return status, s.reviewer.Name() + " did not end within " + api.Span(s.limit) + ", and was stopped"
	case err != nil:
		return status, s.reviewer.Name() + " did not run to its end: " + err.Error()
	}
	return status, ""
}

// because adds a cause, if one is known.
func because(failure, cause string) string {
	if cause == "" {
		return failure
	}
	return failure + ": " + cause
}
