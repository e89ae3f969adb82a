package pulls

import (
	"slices"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// unheardReviews returns the reviews of a pull request that are for an agent, and that its item has not been returned for.
func (r *Round) unheardReviews(record *selection.Record, pull *github.Pull) ([]github.Objection, error) {
	reviews, err := r.hub.Reviews(r.v.Ctx, pull, r.v.WS.Config.Land.ReviewApps)
	return slices.DeleteFunc(reviews.Objections, func(o github.Objection) bool {
		return slices.Contains(returnedFor(record), o.Key)
	}), err
}

// returnIfReviewed returns work that has just been pushed, for the reviews that came while its agent worked.
func (r *Round) returnIfReviewed(w *queue.Work, pull *github.Pull) error {
	record := w.Items[0].Record
	unheard, err := r.unheardReviews(record, pull)
	if len(unheard) == 0 {
		return err
	}
	return r.returnObjected(w, pull, unheard, nil, returnedFor(record))
}

// missedReviews tells of what was said against a pull request, and that no agent dealt with before its merge.
// A comment stops no merge, so auto-merge may well come first.
func (r *Round) missedReviews(record *selection.Record, pull *github.Pull) []selection.Finding {
	var missed []string
	if back := record.Returned(); back != nil && back.Reason == selection.Rejected {
		missed = append(missed, plain.Line(back.By)+" had sent it back")
	}
	unheard, err := r.unheardReviews(record, pull)
	for _, o := range unheard {
		missed = append(missed, o.Summary)
	}
	var message string
	switch {
	case len(missed) > 0:
		message = pull.URL + " was merged before an agent dealt with this: " + plain.Some(plain.Distinct(missed), 3)
	case err != nil:
		message = "the last reviews of " + pull.URL + " may not have reached an agent: " + err.Error()
	default:
		return nil
	}
	return []selection.Finding{{Kind: selection.ReviewMissed, Files: []string{}, Message: message}}
}
