package land

import (
	"strconv"
	"testing"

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
	m.add(probeOf("passed", "x", "y"), worktree.Ran{})
	m.add(probeOf("unverified", "x"), worktree.Ran{Kind: station.VerifyKind, Failure: "exited 1"})
	m.add(probeOf("failed", "x"), worktree.Ran{Kind: "check", Failure: "exited 1"})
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
	m.add(probeOf("failed"), worktree.Ran{Kind: "check", Failure: "exited 1"})
	m.add(probeOf("passed"), worktree.Ran{})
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
	m.add(probeOf("target"), worktree.Ran{})
	for landing := range 3 * mostRemembered {
		m.add(probeOf(strconv.Itoa(landing)), worktree.Ran{})
		if !m.tally(probeOf("target")).Passed {
			t.Fatalf("the target was forgotten after %d landings", landing)
		}
		m.endLanding()
	}
	if len(m.trees) != mostRemembered {
		t.Errorf("it has %d trees", len(m.trees))
	}
}
