package land

import (
	"slices"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// A passage is one round's work going through the gate.
type passage struct {
	*round
	judge *judge.Judge

	// admitted may go on to the check, and reviews are what other work waits for.
	admitted []*queue.Work
	reviews  []*judge.Review
	// outdated is set if some work may go on once the leases have been read again.
	outdated bool
	// deferred is set if some work waits for other work on its branch to go first.
	deferred bool
	// broken is set if some work could not be judged, because the target fails by itself.
	broken *brokenTarget
}

// passGate inspects agents' work, and returns or holds what may not land. The rest keeps its order.
func (r *round) passGate(works []*queue.Work) (*passage, error) {
	p := &passage{round: r, judge: &judge.Judge{
		View: r.v, Commands: r.commands, Reviewer: r.reviewer, NoReview: r.req.Review.Off, Back: r.back,
	}}
	var dockets []*judge.Docket
	for at, w := range works {
		if !p.concerns(w) {
			w.Testimony = judge.Testify(r.ws, w)
			p.admitted = append(p.admitted, w)
			continue
		}
		if below := p.buildsOn(works, at); below != nil {
			p.deferred = true
			first := below.IDs()[0]
			r.results.PutWork(w, *queue.Waits(api.ReasonQueued, "its branch has the work on "+first+" too, which goes first", "see %s", api.Run("show", first)))
			continue
		}
		d, err := p.judge.Open(w)
		if err != nil {
			return nil, err
		}
		if d != nil {
			dockets = append(dockets, d)
		}
	}
	dockets, err := p.tryOldTests(dockets)
	if err != nil {
		return nil, err
	}
	for _, d := range dockets {
		if err := p.rule(d); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(p.admitted, func(a, b *queue.Work) int { return slices.Index(works, a) - slices.Index(works, b) })
	return p, nil
}

// concerns reports whether the gate has to judge a piece of work. It does not judge a person's,
// nor again what it has let into a pull request.
func (p *passage) concerns(w *queue.Work) bool {
	byAgent := slices.ContainsFunc(w.Items, func(it queue.Item) bool { return !selection.IsPerson(it.Merge.Actor) })
	return byAgent && !p.pulls.Published(w)
}

// buildsOn returns another piece of work that the one at a place has on its branch, or nil. That
// is judged and landed first, so that each is judged for its own changes. Of two that have
// each other's work, the earlier goes first.
func (p *passage) buildsOn(works []*queue.Work, at int) *queue.Work {
	w := works[at]
	for _, record := range w.Carries(p.v) {
		place := slices.IndexFunc(works, func(other *queue.Work) bool { return other.Has(record) })
		if place < 0 || p.pulls.Published(works[place]) {
			continue
		}
		mutual := slices.ContainsFunc(works[place].Carries(p.v), w.Has)
		if !mutual || place < at {
			return works[place]
		}
	}
	return nil
}

func (p *passage) rule(d *judge.Docket) error {
	outcome, err := p.judge.Rule(d)
	if outcome.Admitted {
		p.admitted = append(p.admitted, d.Work)
	}
	if outcome.Review != nil {
		p.reviews = append(p.reviews, outcome.Review)
	}
	p.outdated = p.outdated || outcome.Outdated
	return err
}
