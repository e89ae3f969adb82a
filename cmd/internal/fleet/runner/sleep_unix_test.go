//go:build unix

package runner_test

import (
	"net"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/lease"
)

// sleepFor suspends a run, which sees the same gap in time as after the machine has slept.
func (b *background) sleepFor(span time.Duration) {
	check(b.t, b.Process.Signal(syscall.SIGSTOP))
	time.Sleep(span)
	check(b.t, b.Process.Signal(syscall.SIGCONT))
}

func TestSleepUsesUpNoTimeLimit(t *testing.T) {
	s := steerable(t, "a")
	s.Config(testkit.AcceptGaps, "land: {timeout: 6s}")
	s.Commit("Limit the check")
	run := s.start("up; await go; finish", "--land", "--timeout", "6s", "--idle", "6s", "--check", agentWords+"up check; await pass")
	for _, step := range [][2]string{{"a", "go"}, {"check", "pass"}} {
		s.awaits(step[0])
		run.sleepFor(7 * time.Second)
		time.Sleep(time.Second) // for the run to look at its limits
		s.say(step[1])
	}
	wantOutcomes(t, run.ends(0), lease.AwaitingMerge)
	if landed := s.report(); len(landed.Landed) != 1 || len(landed.Warnings) != 0 {
		t.Errorf("the report is %+v", landed)
	}
}

func TestARunLeavesALapsedLeaseToTheRunThatIsWakingUp(t *testing.T) {
	s := steerable(t, "a")
	run := s.start("echo half > half.txt; up; await go; finish", "--jobs", "1")
	s.awaits("a")
	later := steered{s.At("2026-10-20T09:00:00Z"), t, s.signs}
	wantOutcomes(t, later.night("finish", "--actor", "agent:y").ends(0))
	if needs := later.report().NeedsYou; len(needs) != 0 {
		t.Errorf("the needs are %+v", needs)
	}
	s.say("go")
	wantOutcomes(t, run.ends(0), lease.AwaitingMerge)
}

func TestAnOrderDoesNotWaitForARemoteThatHangs(t *testing.T) {
	s := steerable(t, "a")
	s.Git("remote", "add", "claims", s.Clone("claims.git", "--bare").Dir)
	s.Config(testkit.AcceptGaps, "claims_remote: claims")
	s.Commit("Share the leases")
	s.Repo = s.With("KIWI_NOW=")
	run := s.start("trap 'up ending' TERM; up; while :; do sleep 0.1; done", "--worktree", "--lease", "1m")
	s.awaits("a")

	silent, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer silent.Close()
	works := s.Git("remote", "get-url", "claims")
	s.Git("remote", "set-url", "claims", "git://"+silent.Addr().String()+"/claims.git")
	renewal, err := silent.Accept()
	check(t, err)
	order := s.Tool("stop", "a")
	check(t, order.Start())
	s.awaits("ending")

	s.Git("remote", "set-url", "claims", works)
	check(t, silent.Close())
	check(t, renewal.Close())
	check(t, order.Wait())
	wantOutcomes(t, run.ends(0), lease.Stopped)
}
