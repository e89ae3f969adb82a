package land

import (
	"slices"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/stack"
	"pullwork/selection"
)

// tryLevel tries the pending dockets that are built on no other. If they have several bases, one
// run on all those merged may do for all.
func (t *trialRun) tryLevel() error {
	level := t.lowestPending()
	joined := slices.DeleteFunc(slices.Clone(level), func(d *judge.Docket) bool { return t.goesAlone(d) || t.lostBeneath(d.Work) != nil })
	p, err := t.probeOnAllBases(joined)
	if err == nil && p != nil {
		err = t.checker.try(p)
	}
	if err != nil {
		return err
	}
	if p != nil && t.memo.tally(p).Passed {
		for _, d := range joined {
			t.conclude(d, trial{})
		}
		t.pending = slices.DeleteFunc(t.pending, func(d *judge.Docket) bool { return slices.Contains(joined, d) })
	}
	for _, d := range level {
		if err := t.tryOn(d.View, t.takePending(d.View)); err != nil {
			return err
		}
	}
	if err := t.hearAll(); err != nil || p == nil || slices.ContainsFunc(joined, t.hasFailed) {
		return err
	}
	_, err = t.checker.passes(p) // if it failed, that was a flake, or the work fails only together
	return err
}

// probeOnAllBases returns the run of some dockets' work with the tests of all their bases. It is nil if
// they have just one, if they do not merge, or if there are stations enough to try each base by itself.
func (t *trialRun) probeOnAllBases(dockets []*judge.Docket) (*probe, error) {
	severalBases := slices.ContainsFunc(dockets, func(d *judge.Docket) bool { return d.View.Target.SHA != dockets[0].View.Target.SHA })
	if !severalBases || t.commands.Checks > 1 {
		return nil, nil
	}
	var beneath []*queue.Work
	for _, d := range dockets {
		for _, below := range d.Work.Beneath {
			if !slices.Contains(beneath, below) {
				beneath = append(beneath, below)
			}
		}
	}
	view, err := stack.Over(t.v, beneath)
	if view == nil {
		return nil, err
	}
	t.checker.floors[view.Target.SHA] = beneath
	links, err := t.checker.mergeEach(view.Target.SHA, worksOf(dockets))
	if err != nil || len(links) < len(dockets) {
		return nil, err
	}
	return t.checker.withOldTests(view, links)
}

// hasFailed reports whether a docket's own trial explains a failure that it was part of.
func (t *trialRun) hasFailed(d *judge.Docket) bool {
	return slices.Contains(t.dropped, d) || slices.ContainsFunc(d.Findings, func(f selection.Finding) bool {
		return f.Kind == selection.TestsChanged || f.Kind == selection.CheckChanged
	})
}
