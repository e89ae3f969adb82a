//go:build unix

package runner_test

import (
	"strings"
	"syscall"
	"testing"

	"pullwork/cmd/internal/work/report"
)

func TestTheReportSaysThatARunWasCutShort(t *testing.T) {
	for name, c := range map[string]struct {
		// signal is zero for `stop --now`.
		signal      syscall.Signal
		code, needs int
		reason      string
	}{
		"a closed terminal": {syscall.SIGHUP, 129, 1, "interrupted"},
		"a shutdown":        {syscall.SIGTERM, 143, 1, "interrupted"},
		"Ctrl-C":            {syscall.SIGINT, 130, 0, "interrupted"},
		"an order":          {0, 130, 0, "asked"},
	} {
		t.Run(name, func(t *testing.T) {
			s := steerable(t, "a", "b")
			run := s.night("echo half > half.txt; up; sleep 600")
			s.awaits("a")
			if c.signal == 0 {
				s.OK("stop", "--now")
			} else {
				check(t, run.Process.Signal(c.signal))
			}
			run.ends(c.code)
			r := s.report()
			if r.Stopped == nil || r.Stopped.Reason != c.reason || !strings.Contains(r.Stopped.Hint, "--land") {
				t.Errorf("stopped is %+v", r.Stopped)
			}
			if len(r.NeedsYou) != c.needs {
				t.Errorf("the needs are %+v", r.NeedsYou)
			}
			s.night("finish").ends(0)
			if r := s.report(); r.Stopped != nil || len(r.NeedsYou) != 0 {
				t.Errorf("after the next run the report is %+v", r)
			}
		})
	}
}

func TestTheAgentOfAKilledRunIsNotWorking(t *testing.T) {
	for name, c := range map[string]struct {
		flags []string
		need  report.Kind
	}{
		"a night": {[]string{"--land", "--no-check"}, report.Failed},
		"one job": {[]string{"--worktree"}, report.Abandoned},
	} {
		t.Run(name, func(t *testing.T) {
			s := steerable(t, "a")
			run := s.start("echo half > half.txt; up; sleep 600", c.flags...)
			s.awaits("a")
			if working := s.report().Working; len(working) != 1 {
				t.Errorf("at work are %+v", working)
			}
			run.kill()
			eventually(t, "a report with nobody at work, and one need", func() bool {
				r := s.report()
				return len(r.Working) == 0 && len(r.NeedsYou) == 1 && r.NeedsYou[0].Kind == c.need
			})
		})
	}
}

func TestStoppingAGroupHoldsBackOnlyTheItemThatWasNamed(t *testing.T) {
	s := steerable(t, "a", "b")
	run := s.start("up; sleep 600", "a", "b", "--rationale", "one change", "--worktree")
	s.awaits("a")
	s.OK("stop", "b")
	run.ends(0)
	said := run.stderr.String()
	if !strings.Contains(said, "a was returned") || !strings.Contains(said, "b was stopped, and waits") {
		t.Errorf("the run said:\n%s", said)
	}
}

func TestRejectionsThatOneAgentReadsCountAsOneAttempt(t *testing.T) {
	s := steerable(t, "a")
	s.start("finish", "--worktree").ends(0)
	for _, feedback := range []string{"Use OIDC", "Add a test", "Log it"} {
		s.OK("reject", "a", "--feedback", feedback)
	}
	s.night("finish").ends(0)
	if landed := s.report().Landed; len(landed) != 1 || landed[0].Attempts != 2 {
		t.Errorf("it landed as %+v", landed)
	}
}
