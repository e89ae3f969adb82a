//go:build unix

package runner_test

import (
	"bytes"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
)

// pausesAtTheTarget has git give the sign `moving` as it is about to move main, and wait for `move`.
func (s steered) pausesAtTheTarget() {
	s.Write(".git/hooks/reference-transaction", "#!/bin/sh\n"+agentWords+
		`if [ "$1" = prepared ] && grep -q ' refs/heads/main$'; then up moving; await move; fi`)
	check(s.t, os.Chmod(s.Path(".git/hooks/reference-transaction"), 0o700))
}

func TestARejectionThatComesAsTheTargetMovesPointsToUndo(t *testing.T) {
	s := steerable(t, "a")
	s.pausesAtTheTarget()
	run := s.night("finish")
	s.awaits("moving")
	var said bytes.Buffer
	reject := s.Tool("reject", "a", "--feedback", "Use OIDC")
	reject.Stderr = &said
	check(t, reject.Start())
	time.Sleep(time.Second) // for one that does not wait its turn to get through
	s.say("move")
	if err := reject.Wait(); err == nil || !strings.Contains(said.String(), "undo a") {
		t.Errorf("the rejection gave %v: %s", err, &said)
	}
	run.ends(0)
	s.hasOnTarget("a.txt")
}

func TestARejectionFromAnotherCloneThatComesTooLateFails(t *testing.T) {
	s := steerable(t, "a")
	s.Config(testkit.AcceptGaps, "claims_remote: "+s.Clone("claims.git", "--bare").Dir)
	s.Commit("Share the leases")
	other := s.Clone("other").Actor("human:bob")
	s.pausesAtTheTarget()
	run := s.night("finish")
	s.awaits("moving")
	other.Run("reject", "a", "--feedback", "Use OIDC").Want(t, 3)
	s.say("move")
	_ = run.Wait()
	s.hasOnTarget("a.txt")
}

func TestALandingCarriesOutTheRejectionThatAKilledRunLeft(t *testing.T) {
	s := steerable(t, "a")
	run := s.night("finish; up; sleep 600")
	s.awaits("a")
	check(t, run.Process.Signal(syscall.SIGSTOP))
	s.refuses(0, "order_pending", "reject", "a", "--feedback", "Use OIDC")
	run.kill()
	s.Run("land", "--check", "true")
	if landed := s.report().Landed; len(landed) != 0 {
		t.Fatalf("it landed: %+v", landed)
	}
	s.night(`told "Use OIDC" && finish`).ends(0)
	s.hasOnTarget("a.txt")
}
