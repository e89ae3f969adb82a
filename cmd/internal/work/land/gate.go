package land

import (
	"slices"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/stack"
)

// A passage is one round's work going through the gate.
type passage struct {
	*round
	judge *judge.Judge
	// works are all that came before the gate.
	works []*queue.Work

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
func (r *round) passGate(works []*queue.Work, settler *stack.Settler) (*passage, error) {
	p := &passage{round: r, works: works, judge: &judge.Judge{
		View: r.v, Commands: r.commands, Reviewer: r.reviewer, NoReview: r.req.Review.Off, IgnoresNaming: r.req.KeepGate, Back: r.back,
	}}
	var dockets []*judge.Docket
	for _, w := range works {
		if !p.concerns(w) {
			w.Testimony = judge.Testify(r.ws, w)
			p.admitted = append(p.admitted, w)
			continue
		}
		if below := p.buildsOn(w); below != nil {
			p.deferred = true
			p.waitFor(w, below)
			continue
		}
		view, err := settler.ViewOf(w)
		if err != nil {
			return nil, err
		}
		d, err := p.judge.Open(w, view)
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
	p.keepTogether()
	return p, p.oweReviews(dockets)
}

// oweReviews puts on record that the stacked work on which there was no ruling has yet to be reviewed.
func (p *passage) oweReviews(ruled []*judge.Docket) error {
	for _, w := range p.intake.Stacked {
		if slices.Contains(worksOf(ruled), w) {
			continue
		}
		if err := p.judge.OweReview(w); err != nil {
			return err
		}
	}
	return nil
}

// concerns reports whether the gate has to judge a piece of work. It does not judge a person's,
// nor again what it has let into a pull request, nor what cannot be pushed just now.
func (p *passage) concerns(w *queue.Work) bool {
	return w.ByAgent() && !p.pulls.Published(w) && !p.pulls.Postponed(w)
}

// carriedBy returns the other work before the gate that a branch has too, in some version.
func (p *passage) carriedBy(w *queue.Work) []*queue.Work {
	records := w.Carries(p.v)
	return slices.DeleteFunc(slices.Clone(p.works), func(other *queue.Work) bool {
		return !slices.ContainsFunc(records, other.Has) || p.pulls.Published(other) || slices.Contains(w.Beneath, other)
	})
}

// buildsOn returns work that has to land before w, or nil. So each is judged for its own changes.
// Two that have each other's work are judged at once instead.
func (p *passage) buildsOn(w *queue.Work) *queue.Work {
	for _, other := range p.carriedBy(w) {
		if !slices.Contains(p.carriedBy(other), w) {
			return other
		}
	}
	return nil
}

// keepTogether takes back the admission of work that would bring with it some that was not admitted.
func (p *passage) keepTogether() {
	for _, w := range slices.Clone(p.admitted) {
		if !p.hasCompany(w) {
			p.admitted = slices.DeleteFunc(p.admitted, func(other *queue.Work) bool { return other == w })
		}
	}
}

// hasCompany reports whether all that w would bring with it is admitted, and otherwise says what it waits for.
func (p *passage) hasCompany(w *queue.Work) bool {
	for _, below := range w.Beneath {
		// A pull request would show the work beneath it as its own.
		if !slices.Contains(p.admitted, below) || p.pulls.GoesByPull(below) || p.pulls.GoesByPull(w) {
			p.results.PutWork(w, *queue.WaitsFor(below))
			return false
		}
	}
	for _, other := range p.carriedBy(w) {
		if !slices.Contains(p.admitted, other) {
			p.waitFor(w, other)
			return false
		}
	}
	return true
}

func (p *passage) waitFor(w, other *queue.Work) {
	id := other.IDs()[0]
	p.results.PutWork(w, *queue.Waits(api.ReasonQueued, "its branch has the work on "+id+" too, which has yet to land", "see %s", api.Run("show", id)))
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
