package land

import (
	"slices"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/culprit"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// A trialRun makes the trials of one round.
type trialRun struct {
	*passage
	checker *checker
	// dockets are all that are before the gate, and pending those whose trial has yet to begin.
	dockets, pending []*judge.Docket
	// hearings are those under way.
	hearings []*hearing
	// tried are the commits of work that is known not to mend the target as it is.
	tried []string
	// dropped are the dockets on which there is to be no ruling.
	dropped []*judge.Docket
}

// tryAll tries the pending dockets, one level of their stacks after another, so that no run is spent
// above work that has gone back.
func (t *trialRun) tryAll() error {
	t.checker.spare = t.foreseen
	for _, d := range t.pending {
		t.checker.floors[d.View.Target.SHA] = d.Work.Beneath
	}
	for len(t.pending) > 0 {
		if err := t.tryLevel(); err != nil {
			return err
		}
	}
	return nil
}

// lowestPending returns the pending dockets that are built on no other.
func (t *trialRun) lowestPending() []*judge.Docket {
	works := worksOf(t.pending)
	return slices.DeleteFunc(slices.Clone(t.pending), func(d *judge.Docket) bool {
		return slices.ContainsFunc(d.Work.Beneath, func(below *queue.Work) bool { return slices.Contains(works, below) })
	})
}

// takePending removes the pending dockets that have the base of a view, and returns them.
func (t *trialRun) takePending(view *backlog.View) []*judge.Docket {
	sameBase := func(d *judge.Docket) bool { return d.View.Target.SHA == view.Target.SHA }
	taken := slices.DeleteFunc(slices.Clone(t.pending), func(d *judge.Docket) bool { return !sameBase(d) })
	t.pending = slices.DeleteFunc(t.pending, sameBase)
	return taken
}

// goesAlone reports whether some work will probably fail, and would cost a batch its pass.
func (t *trialRun) goesAlone(d *judge.Docket) bool {
	return d.Explained() || t.broken != nil || len(t.tried) > 0
}

// lostBeneath returns some work beneath w that has been dropped or is about to be returned, or nil.
func (t *trialRun) lostBeneath(w *queue.Work) *queue.Work {
	for _, d := range t.dockets {
		if !slices.Contains(w.Beneath, d.Work) {
			continue
		}
		ruling := t.judge.Case(d).Rule()
		if slices.Contains(t.dropped, d) || ruling == selection.Refuse || ruling == selection.Disapprove {
			return d.Work
		}
	}
	return nil
}

// tryOn tries some work that has one base, and summons what has to be heard alone.
func (t *trialRun) tryOn(view *backlog.View, dockets []*judge.Docket) error {
	var together []*judge.Docket
	for _, d := range dockets {
		below := t.lostBeneath(d.Work)
		switch {
		case below != nil:
			t.wait(d, below)
		case slices.Contains(t.tried, d.Work.Tip):
			t.leaveForTarget(d, nil)
		case t.goesAlone(d):
			if err := t.summon(d, nil); err != nil {
				return err
			}
		default:
			together = append(together, d)
		}
	}
	return t.tryTogether(view, together)
}

// tryTogether concludes the trials of the work that passes in a batch, and summons the rest.
func (t *trialRun) tryTogether(view *backlog.View, dockets []*judge.Docket) error {
	if len(dockets) == 0 {
		return nil
	}
	b := t.checker.batchOf(view.Target.SHA, oldTestsLine(t.commands), worksOf(dockets))
	b.probeOf = func(links []link) (*probe, error) { return t.checker.withOldTests(view, links) }
	found, err := culprit.Search(culprit.Batch{Beneath: b.beneath(), Stations: t.commands.Checks, History: &t.memo.oldTests, Hasty: true}, b)
	if err != nil {
		return err
	}
	if err := b.reportFlakes(found.Flakes); err != nil {
		return err
	}
	for at, d := range dockets {
		if found.Good.Has(at) {
			t.conclude(d, trial{})
			continue
		}
		var failed *probe
		if c := slices.IndexFunc(found.Culprits, func(c culprit.Culprit) bool { return c.Work == at }); c >= 0 {
			failed, err = b.probe(found.Culprits[c].Failed)
			if err != nil {
				return err
			}
		}
		if err := t.summon(d, failed); err != nil {
			return err
		}
	}
	return nil
}

func worksOf(dockets []*judge.Docket) []*queue.Work {
	works := make([]*queue.Work, len(dockets))
	for at, d := range dockets {
		works[at] = d.Work
	}
	return works
}

// wait drops a docket for this round, because of work that it was built on.
func (t *trialRun) wait(d *judge.Docket, below *queue.Work) {
	t.dropped = append(t.dropped, d)
	t.results.PutWork(d.Work, *queue.WaitsFor(below))
}

// leaveForTarget leaves work that does not mend a broken target. failure is nil if an earlier landing found that.
func (t *trialRun) leaveForTarget(d *judge.Docket, failure *api.Error) {
	if failure == nil {
		stop := LastStop(t.ws)
		failure = api.Fail(api.Unverified, stop.Reason, stop.Message, "%s", stop.Hint)
	}
	if t.broken == nil {
		t.broken = &brokenTarget{failure: failure}
	}
	t.broken.tried = append(t.broken.tried, d.Work.Tip)
	t.dropped = append(t.dropped, d)
}

func (t *trialRun) conclude(d *judge.Docket, result trial) {
	result.Flaky = t.memo.flaky[d.Work.Tip] != ""
	d.Findings = t.findingsAfter(d, result)
	_ = trials(t.ws).Put(t.trialKey(d), result) // otherwise the next landing tries again
}
