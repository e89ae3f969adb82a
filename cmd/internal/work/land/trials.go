package land

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// A trialRun makes the trials of one round.
type trialRun struct {
	*passage
	checker *checker
	// tried are the commits of work that is known not to mend the target as it is.
	tried []string
	// dropped are the dockets on which there is to be no ruling.
	dropped []*judge.Docket
}

// tryTogether tries some work in one run, and halves it if that fails.
func (t *trialRun) tryTogether(dockets []*judge.Docket) error {
	if len(dockets) == 0 {
		return nil
	}
	if len(dockets) == 1 {
		return t.tryAlone(dockets[0])
	}
	if t.broken == nil && len(t.tried) == 0 {
		links, err := t.mergeEach(dockets)
		if err != nil {
			return err
		}
		passed, err := t.passAll(links)
		if err != nil {
			return err
		}
		if passed {
			for _, d := range dockets {
				t.conclude(d, trial{})
			}
			return nil
		}
	}
	half := len(dockets) / 2
	if err := t.tryTogether(dockets[:half]); err != nil {
		return err
	}
	return t.tryTogether(dockets[half:])
}

// passAll reports whether some links pass with the target's tests. Work that did not merge has none, and fails.
func (t *trialRun) passAll(links []link) (bool, error) {
	if links == nil {
		return false, nil
	}
	ran, err := t.run(links)
	return ran.Failure == "", err
}

// mergeEach merges some work in order. It returns nil if two pieces conflict.
func (t *trialRun) mergeEach(dockets []*judge.Docket) (links []link, err error) {
	onto := t.v.Target.SHA
	for _, d := range dockets {
		l, _, err := t.merge(onto, d.Work)
		if err != nil || l == nil {
			return nil, err
		}
		links = append(links, *l)
		onto = l.commit
	}
	return links, nil
}

// run runs the check on the last of some links, with every file of the check as the target has it.
func (t *trialRun) run(links []link) (worktree.Ran, error) {
	last := links[len(links)-1]
	tree, err := inspect.WithOldTests(t.v, t.commands, last.tree)
	if err != nil {
		return worktree.Ran{}, err
	}
	restored, err := t.commit(landing.Draft{Tree: tree, Parents: []string{last.commit}, Message: "Put the target's tests back\n", At: t.ws.Now()})
	if err != nil {
		return worktree.Ran{}, err
	}
	return t.checker.runOldTests(links, last.commit, restored)
}

func (t *trialRun) tryAlone(d *judge.Docket) error {
	if slices.Contains(t.tried, d.Work.Tip) {
		return t.leaveForTarget(d, nil)
	}
	links, err := t.mergeEach([]*judge.Docket{d})
	if err != nil {
		return err
	}
	ran, err := t.run(links)
	if err != nil {
		return err
	}
	if ran.Failure == "" {
		t.conclude(d, trial{})
		return nil
	}
	ran.LastLine = cmp.Or(firstFailure(ran.Tail), ran.LastLine)
	result := trial{Failure: t.describe(ran)}
	for _, it := range d.Work.Items {
		logs.Of(t.ws.Repo, it.Record.Item).Add(ran.Log)
	}
	sound, err := t.checker.targetPassesOwnTests()
	if err != nil {
		return err
	}
	if !sound {
		result.BrokenTarget = t.v.Target.SHA
	}
	if ran.Kind == "setup" || !sound || t.needsConfirming(d, result) {
		return t.confirm(d, links[0], result)
	}
	t.conclude(d, result)
	return nil
}

// confirm makes sure that it is the changed tests that let work pass: the check passes with
// them, and fails once more without them.
func (t *trialRun) confirm(d *judge.Docket, l link, result trial) error {
	passed, err := t.checker.passesInTwo(l)
	if err != nil {
		return err
	}
	if !passed {
		return t.failsAnyway(d, l)
	}
	ran, err := t.run([]link{l})
	if err != nil {
		return err
	}
	result.Confirmed = true
	if ran.Failure == "" {
		result = trial{Flaky: true}
	}
	t.conclude(d, result)
	return nil
}

// failsAnyway deals with work that fails with its own tests too.
func (t *trialRun) failsAnyway(d *judge.Docket, l link) error {
	failure := t.checker.ran[l.commit]
	err := t.checker.targetMustPass()
	if err == nil {
		t.dropped = append(t.dropped, d)
		return t.returnFailed(l, failure)
	}
	if !blamesTarget(err) {
		return err
	}
	if t.follower.OpensPulls { // the check may be one that runs only on GitHub
		d.Findings = append(d.Findings, selection.Finding{
			Kind: selection.TestsWeakened, Files: []string{},
			Message: "it changes tests, and whether the target's still pass is not known, since the check fails here on the target itself",
		})
		return nil
	}
	return t.leaveForTarget(d, api.AsError(err))
}

// leaveForTarget leaves work that does not mend a broken target. failure is nil if an earlier landing found that.
func (t *trialRun) leaveForTarget(d *judge.Docket, failure *api.Error) error {
	if failure == nil {
		stop := LastStop(t.ws)
		failure = api.Fail(api.Unverified, stop.Reason, stop.Message, "%s", stop.Hint)
	}
	if t.broken == nil {
		t.broken = &brokenTarget{failure: failure}
	}
	t.broken.tried = append(t.broken.tried, d.Work.Tip)
	t.dropped = append(t.dropped, d)
	return nil
}

func (t *trialRun) conclude(d *judge.Docket, result trial) {
	d.Findings = findingsAfter(d, result)
	_ = trials(t.ws).Put(t.trialKey(d), result) // otherwise the next landing tries again
}

// firstFailure returns the first line of some output that names a failed test, as the usual runners print one, or "".
func firstFailure(output string) string { return strings.TrimSpace(failedTest().FindString(output)) }

var failedTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(--- FAIL:|FAIL(ED)?:? |ERROR: |not ok |[✖✗×●] |\d+\) |test .* FAILED$).*`)
})
