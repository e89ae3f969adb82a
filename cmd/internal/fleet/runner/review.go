package runner

import (
	"context"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/gate/review"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// A reviewEnd is how a review went.
type reviewEnd struct {
	review  *judge.Review
	outcome review.Outcome
}

// wantReview takes in that a landing has found work which lacks a verdict.
func (f *fleet) wantReview(ctx context.Context, wanted *judge.Review) {
	f.reviews[wanted.Key] = wanted
	f.tell(ctx, policy.ReviewWanted{Key: wanted.Key, ID: wanted.ID}, details{})
}

// startReview makes a review, beside the attempts and the landing.
func (f *fleet) startReview(ctx context.Context, step policy.Review) {
	end := reviewEnd{review: f.reviews[step.Key]}
	gauge := &gauge{allowance: step.Allowance}
	f.reviewGauges[step.Key] = gauge
	f.count(func(s *Status) { s.Reviewing++ })
	go func() {
		err := f.with(func(ws *workspace.Workspace) error {
			end.outcome = end.review.Make(ctx, ws, judge.Purse{Caps: termsOf("", step.Allowance), Spending: gauge.show})
			return nil
		})
		if err != nil {
			end.outcome.Failure = api.AsError(err).Error()
		}
		f.reviewed <- end
	}()
}

// endReview takes in how a review went. The next landing acts on its verdict.
func (f *fleet) endReview(ctx context.Context, end reviewEnd) {
	f.count(func(s *Status) { s.Reviewing-- })
	f.noticeStop(ctx)
	id := end.review.ID
	switch {
	case end.outcome.Verdict != "":
		f.Observer.Note("review", id+" was "+string(end.outcome.Verdict))
	case end.outcome.Failure != "" && ctx.Err() == nil:
		f.Observer.Note("no verdict", id+": "+end.outcome.Failure)
	}
	ended := policy.ReviewEnded{
		Key: end.review.Key, ID: id, Failure: end.outcome.Failure, Limit: end.outcome.Limit, ResetsAt: end.outcome.ResetsAt,
		Bill: f.billOf(end.outcome.Used, f.reviewGauges[end.review.Key].allowance, end.outcome.Capped),
	}
	delete(f.reviewGauges, end.review.Key)
	f.tell(ctx, ended, details{})
	delete(f.reviews, end.review.Key)
}

func (f *fleet) giveUpReview(ctx context.Context, d policy.GiveUpReview) {
	f.Observer.Note("gave up", "the review of "+d.ID+", which now waits for a person")
	err := f.with(func(ws *workspace.Workspace) error {
		return f.reviews[d.Key].GiveUp(context.WithoutCancel(ctx), ws, d.Why)
	})
	if err != nil {
		f.Observer.Note("warning", "the review of "+d.ID+" came to no verdict, and that could not be recorded: "+api.AsError(err).Error())
	}
}
