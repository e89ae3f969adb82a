package review

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/exhibit"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// longestFailure bounds why there is no verdict. The log has the rest.
const longestFailure = 400

// A session is one review under way.
type session struct {
	*consult.Session

	ws       *workspace.Workspace
	reviewer Reviewer
	work     Case
	limit    time.Duration
	log      *logs.Log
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
	watch := timeline.Start(ws.Repo, ws.Clock(), timeline.Span{Kind: timeline.Review, Items: []string{c.Items[0].ID}})
	outcome, err := s.hold(ctx)
	switch {
	case outcome.Verdict == "" && ctx.Err() != nil:
		outcome = Outcome{Failure: "the review was interrupted"}
	case err != nil:
		outcome = Outcome{Failure: "the review could not be held: " + api.AsError(err).Error()}
	}
	outcome.Text = fitBothEnds(outcome.Text)
	outcome.Failure = plain.Clip(plain.Line(secret.Hide(outcome.Failure)), longestFailure)
	watch.Stop(cmp.Or(string(outcome.Verdict), "no verdict"), outcome.Verdict != selection.Approved)
	outcome.Used = s.used
	outcome.Log = s.log.Path
	s.log.Close(cmp.Or(string(outcome.Verdict), "no verdict: "+outcome.Failure))
	return outcome
}

func (s *session) hold(ctx context.Context) (_ Outcome, err error) {
	if err := s.reviewer.Check(); err != nil {
		return Outcome{}, err
	}
	s.Session, err = consult.Open(s.ws, consult.Terms{Role: consult.Reviewer, Name: s.reviewer.Name(), Client: s.reviewer.Agent, Limit: s.limit, Log: s.log})
	if err != nil {
		return Outcome{}, err
	}
	defer s.Close()
	ask := s.askCommand
	if s.reviewer.Agent != nil {
		ask = s.askClient
	}
	// What the reviewer is shown may be a commit that no ref has.
	ctx, keeper := landing.Keep(ctx, s.ws.Repo, "REVIEW_"+strconv.Itoa(s.Slot()), s.work.Commit)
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
