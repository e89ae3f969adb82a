package land

import (
	"strconv"
	"testing"
	"time"

	"pullwork/cmd/internal/work/culprit"
	"pullwork/cmd/internal/work/station"
	"pullwork/cmd/internal/work/worktree"
)

func probeOf(tree string, verify ...string) *probe {
	p := &probe{key: memoKey{tree: tree, line: "check"}, order: station.Order{Line: "check"}}
	for _, line := range verify {
		p.order.Verify = append(p.order.Verify, station.Verification{ID: "a", Line: line})
	}
	return p
}

func TestAResultSpeaksOnlyForTheCommandsThatItCovers(t *testing.T) {
	var m Memo
	m.add(probeOf("passed", "x", "y"), worktree.Ran{}, time.Time{})
	m.add(probeOf("unverified", "x"), worktree.Ran{Kind: station.VerifyKind, Failure: "exited 1"}, time.Time{})
	m.add(probeOf("failed", "x"), worktree.Ran{Kind: "check", Failure: "exited 1"}, time.Time{})
	for p, want := range map[*probe]culprit.Tally{
		probeOf("passed"):               {Passed: true},
		probeOf("passed", "y"):          {Passed: true},
		probeOf("passed", "y", "z"):     {},
		probeOf("unverified"):           {},
		probeOf("unverified", "x", "y"): {Failures: 1},
		probeOf("failed"):               {Failures: 1},
		probeOf("other"):                {},
	} {
		if got := m.tally(p); got != want {
			t.Errorf("%s with %v: got %+v, want %+v", p.key.tree, p.order.Verify, got, want)
		}
	}
}

func TestFailuresAreForgottenWithALandingThatFoundTheTargetBroken(t *testing.T) {
	var m Memo
	m.add(probeOf("failed"), worktree.Ran{Kind: "check", Failure: "exited 1"}, time.Time{})
	m.add(probeOf("passed"), worktree.Ran{}, time.Time{})
	m.endLanding()
	if m.tally(probeOf("failed")).Failures != 1 {
		t.Error("a failure was forgotten although the target is sound")
	}
	m.targetFailed = true
	m.endLanding()
	if m.tally(probeOf("failed")).Failures != 0 || !m.tally(probeOf("passed")).Passed {
		t.Error("the failure is to be forgotten, and the pass kept")
	}
}

func TestAMemoStaysSmallAndKeepsWhatIsInUse(t *testing.T) {
	var m Memo
	m.add(probeOf("target"), worktree.Ran{}, time.Time{})
	for landing := range 3 * mostRemembered {
		m.add(probeOf(strconv.Itoa(landing)), worktree.Ran{}, time.Time{})
		if !m.tally(probeOf("target")).Passed {
			t.Fatalf("the target was forgotten after %d landings", landing)
		}
		m.endLanding()
	}
	if len(m.trees) != mostRemembered {
		t.Errorf("it has %d trees", len(m.trees))
	}
}

func TestAFailureExpiresOnceWorkWasReturnedForItAndItIsOld(t *testing.T) {
	var m Memo
	start := time.Unix(1e9, 0)
	failure := worktree.Ran{Kind: "check", Failure: "exited 1"}
	m.add(probeOf("returned"), failure, start)
	m.add(probeOf("open"), failure, start)
	m.add(probeOf("flaky"), worktree.Ran{}, start)
	m.taint(probeOf("flaky"), failure, start)
	m.add(probeOf("passed"), worktree.Ran{}, start)
	for _, tree := range []string{"returned", "flaky", "passed"} {
		m.answer(probeOf(tree))
	}
	m.expire(start.Add(failureKept))
	if m.tally(probeOf("returned")).Failures != 1 {
		t.Error("a fresh failure was forgotten")
	}
	m.expire(start.Add(failureKept + time.Second))
	for tree, want := range map[string]culprit.Tally{"returned": {}, "flaky": {}, "open": {Failures: 1}, "passed": {Passed: true}} {
		if got := m.tally(probeOf(tree)); got != want {
			t.Errorf("%s: got %+v, want %+v", tree, got, want)
		}
	}
}
