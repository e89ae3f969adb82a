package land

import (
	"cmp"
	"slices"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/workspace"
)

// mostReviews is how many a landing makes at once.
const mostReviews = 4

// getReviews has the reviews made that work waits for, and reports whether it made any itself.
// A run makes them beside its landings, so it is only told of them. Any other landing makes each once.
func (r *round) getReviews(wanted []*judge.Review) (made bool, err error) {
	var group errgroup.Group
	group.SetLimit(mostReviews)
	for _, review := range wanted {
		switch {
		case r.req.WantsReview != nil:
			r.req.WantsReview(review)
		case !slices.Contains(r.reviewed, review.Key):
			r.reviewed = append(r.reviewed, review.Key)
			made = true
			group.Go(func() error { return r.makeReview(review) })
		}
	}
	return made, cmp.Or(group.Wait(), r.ctx.Err())
}

func (r *round) makeReview(review *judge.Review) error {
	ws, err := workspace.Open(r.ws.Options) // a workspace serves one goroutine
	if err != nil {
		return err
	}
	defer ws.Close()
	outcome := review.Make(r.ctx, ws, judge.Purse{})
	if outcome.Failure == "" || r.ctx.Err() != nil {
		return nil
	}
	return review.GiveUp(r.ctx, ws, outcome.Failure)
}
