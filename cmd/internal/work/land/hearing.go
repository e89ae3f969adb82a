package land

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// A hearing is the trial of one piece of work alone on its base.
type hearing struct {
	docket *judge.Docket
	// old has the target's tests, and own the work's.
	old, own *probe
	// inBatch, unless it is nil, is the probe whose failure made it a suspect.
	inBatch *probe
	result  trial
}

// summon adds a hearing.
func (t *trialRun) summon(d *judge.Docket, inBatch *probe) error {
	links, err := t.checker.mergeEach(d.View.Target.SHA, []*queue.Work{d.Work})
	if err != nil {
		return err
	}
	if len(links) == 0 { // the gate has just merged the two
		return queue.ErrRaced
	}
	old, err := t.checker.withOldTests(d.View, links)
	if err != nil {
		return err
	}
	t.hearings = append(t.hearings, &hearing{docket: d, old: old, own: t.checker.of(links, t.commands.Check), inBatch: inBatch})
	return nil
}

// hearAll takes the hearings through each step together, so that they share the waves.
func (t *trialRun) hearAll() error {
	// Most suspects simply fail the check, which spares them the rest.
	if err := t.checkWithOwn(func(h *hearing) bool { return h.inBatch != nil }); err != nil {
		return err
	}
	if err := t.checker.try(t.oldProbes()...); err != nil {
		return err
	}
	if err := t.sift(t.clearOrCharge); err != nil {
		return err
	}
	if err := t.sift(t.needsProof); err != nil {
		return err
	}
	// It has to be the changed tests that let the work pass: the check passes with them, and fails once more without them.
	if err := t.checkWithOwn(func(h *hearing) bool { return h.inBatch == nil }); err != nil {
		return err
	}
	if err := t.checker.settle(t.oldProbes()...); err != nil {
		return err
	}
	for _, h := range t.hearings {
		h.result.Confirmed = true
		if t.memo.tally(h.old).Passed {
			t.checker.reportFlake(h.old)
			h.result = trial{}
		}
		t.conclude(h.docket, h.result)
	}
	t.hearings = nil
	return nil
}

// checkWithOwn runs the check on the work of some hearings, and ends those in which it fails.
func (t *trialRun) checkWithOwn(chosen func(*hearing) bool) error {
	var probes []*probe
	for _, h := range t.hearings {
		if chosen(h) {
			probes = append(probes, h.own)
		}
	}
	if err := t.checker.settle(probes...); err != nil {
		return err
	}
	return t.sift(func(h *hearing) (bool, error) {
		if !chosen(h) {
			return true, nil
		}
		return t.passesWithOwn(h)
	})
}

func (t *trialRun) oldProbes() (probes []*probe) {
	for _, h := range t.hearings {
		probes = append(probes, h.old)
	}
	return probes
}

// sift ends the hearings that a step does not say have to go on.
func (t *trialRun) sift(step func(*hearing) (goesOn bool, err error)) error {
	for _, h := range slices.Clone(t.hearings) {
		goesOn, err := step(h)
		if err != nil {
			return err
		}
		if !goesOn {
			t.hearings = slices.DeleteFunc(t.hearings, func(other *hearing) bool { return other == h })
		}
	}
	return nil
}

// clearOrCharge concludes the trial of work that has passed alone, and otherwise notes its failure.
func (t *trialRun) clearOrCharge(h *hearing) (goesOn bool, err error) {
	if !t.memo.tally(h.old).Passed {
		ran := t.memo.lastFailure(h.old)
		ran.LastLine = cmp.Or(firstFailure(ran.Tail), ran.LastLine)
		h.result.Failure = t.describe(ran)
		for _, it := range h.docket.Work.Items {
			logs.Of(t.ws.Repo, it.Record.Item).Add(ran.Log)
		}
		return true, nil
	}
	t.checker.reportFlake(h.old)
	if h.inBatch != nil {
		// That was a flake, or else the work fails beside another, which is for the check to find.
		if _, err := t.checker.passes(h.inBatch); err != nil {
			return false, err
		}
	}
	t.conclude(h.docket, trial{})
	return false, nil
}

// needsProof reports whether one failure is not enough for a hearing, and otherwise ends it.
func (t *trialRun) needsProof(h *hearing) (bool, error) {
	sound, err := t.checker.passesOwnTests(h.docket.View.Target.SHA)
	if err != nil || !sound && t.waitsForBase(h.docket) {
		return false, err
	}
	if !sound {
		h.result.BrokenTarget = t.v.Target.SHA
	}
	setUpFailed := t.memo.lastFailure(h.old).Kind == "setup"
	if setUpFailed || !sound || t.needsConfirming(h.docket, h.result) {
		return true, nil
	}
	t.conclude(h.docket, h.result)
	return false, nil
}

// waitsForBase drops a docket whose base fails, if that has other work in it. The check will find what is wrong there.
func (t *trialRun) waitsForBase(d *judge.Docket) bool {
	beneath := d.Work.Beneath
	if len(beneath) > 0 {
		t.wait(d, beneath[len(beneath)-1])
	}
	return len(beneath) > 0
}

// passesWithOwn reports whether work passes the check with its own tests, and otherwise deals with it.
func (t *trialRun) passesWithOwn(h *hearing) (bool, error) {
	d := h.docket
	b := t.checker.batchOf(d.View.Target.SHA, t.commands.Check, []*queue.Work{d.Work})
	found, err := b.search()
	switch {
	case err != nil || len(found.Good) > 0:
		return err == nil, err
	case !found.Broken:
		t.dropped = append(t.dropped, d)
		return false, b.returnCulprits(found.Culprits)
	case t.waitsForBase(d):
		return false, nil
	case t.follower.OpensPulls: // the check may be one that runs only on GitHub
		d.Findings = append(d.Findings, selection.Finding{
			Kind: selection.TestsWeakened, Files: []string{},
			Message: "it changes tests, and the old tests could not be tried against it, since the check already fails on the target branch",
		})
		return false, nil
	}
	target, err := b.probe(nil)
	if err != nil {
		return false, err
	}
	t.leaveForTarget(d, t.blameTarget(t.memo.lastFailure(target)))
	return false, nil
}

// firstFailure returns the first line of some output that names a failed test, as the usual runners print one, or "".
func firstFailure(output string) string { return strings.TrimSpace(failedTest().FindString(output)) }

var failedTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(--- FAIL:|FAIL(ED)?:? |ERROR: |not ok |[✖✗×●] |\d+\) |test .* FAILED$).*`)
})
