package review

import (
	"context"
	"fmt"

	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
)

// askClient has a client review the work, in a checkout that the branch cannot steer it from.
func (s *session) askClient(ctx context.Context) (Outcome, error) {
	work := s.work.span(s.ws.Repo.Root)
	steers, err := steeringOf(ctx, work, s.reviewer.Agent.ReviewerImports())
	if err != nil {
		return Outcome{}, err
	}
	commit, putBack, err := work.PutBack(ctx, steers.has)
	if err != nil {
		return Outcome{}, err
	}
	prompt, err := newPrompt(ctx, s.ws.Repo.Root, s.work, putBack)
	if err != nil {
		return Outcome{}, err
	}
	dir, err := s.CheckOut(ctx, commit)
	if err != nil {
		return Outcome{}, err
	}
	before, err := stampFiles(dir)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := s.hear(ctx, dir, prompt)
	if err != nil {
		return Outcome{}, err
	}
	changed, err := before.changedIn(dir)
	if len(changed) > 0 {
		outcome = Outcome{Failure: s.reviewer.Name() + " changed " + plain.Some(changed, 3) + ", though a reviewer may only read; no such change lands"}
	}
	return outcome, err
}

// hear runs the client, and reads its verdict.
func (s *session) hear(ctx context.Context, dir string, prompt Prompt) (Outcome, error) {
	item := s.work.Items[0]
	meter := usage.ForReview(s.ws.Repo, item.Key, item.ID)
	reply, err := s.Ask(ctx, consult.Question{
		Prompt: prompt.Text, Checkout: dir, Args: s.reviewer.Args, Terms: s.reviewer.Terms,
		Spending: func(soFar usage.Amount) bool {
			meter.Note(s.ws.Now(), soFar)
			return s.reviewer.Spending != nil && s.reviewer.Spending(soFar)
		},
	})
	if err != nil {
		return Outcome{}, err
	}
	s.used = reply.Used
	if err := meter.End(s.ws.Now(), s.used); err != nil {
		fmt.Fprintln(s.log, "warning: the report will not count what this review used:", err)
	}
	if reply.Failure != "" {
		return Outcome{Failure: reply.Failure, Limit: reply.Limit, ResetsAt: reply.ResetsAt, Capped: reply.Capped}, nil
	}
	verdict, words, err := ReadVerdict(reply.Message, prompt.Token)
	if err != nil {
		return Outcome{Failure: consult.Because("the verdict of "+s.reviewer.Name()+" is unreadable", err.Error())}, nil
	}
	return Outcome{Verdict: verdict, Text: words, Model: reply.Model}, nil
}
