package runner_test

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/workspace"
)

// suspendedNight starts a run of two agents in a shell, and presses Ctrl-Z. It returns the agents, and a process that one of them has detached.
func suspendedNight(t *testing.T) (s steered, c *console, pids []int) {
	t.Helper()
	testkit.NeedProgram(t, "setsid")
	s = steerable(t, "a", "b")
	s.Write("../detached.sh", agentWords+"up detached; exec sleep 600")
	s.Write("../agent.sh", agentWords+"[ $KIWI_ITEM = a ] && setsid sh "+s.Path("../detached.sh")+" &\nup; await go; finish")
	c = openConsole(t, s.Actor("agent:x"))
	c.press("git pull-work run --jobs 2 --land --no-check -- sh "+s.Path("../agent.sh")+"\n", "")
	pids = []int{s.awaits("a"), s.awaits("b"), s.awaits("detached")}
	c.press("\x1a", "prompt:")
	for _, pid := range append(pids, s.runPID()) {
		eventually(t, "the suspension", func() bool { return process.Suspended(pid) })
	}
	return s, c, pids
}

func (s steered) runPID() int {
	s.t.Helper()
	ws, err := workspace.Unconfigured(workspace.Options{Dir: s.Dir})
	check(s.t, err)
	runs := slots.LiveRuns(ws.Repo)
	if len(runs) != 1 {
		s.t.Fatalf("the runs are %+v", runs)
	}
	return runs[0].PID
}

func awaitEnd(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		eventually(t, "the end of a process", func() bool {
			stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestCtrlZSuspendsTheAgentsUntilTheRunGoesOn(t *testing.T) {
	s, c, _ := suspendedNight(t)
	if needs := s.report().NeedsYou; len(needs) != 1 || !strings.Contains(needs[0].Message, "suspended") {
		t.Errorf("the needs are %+v", needs)
	}
	s.refuses(0, "is suspended", "stop")
	s.say("go")
	c.press("fg\n", "Nothing needs you")
	s.hasOnTarget("a.txt", "b.txt")
}

func TestStopNowEndsASuspendedRun(t *testing.T) {
	s, _, pids := suspendedNight(t)
	pids = append(pids, s.runPID())
	s.OK("stop", "--now")
	awaitEnd(t, pids...)
}

func TestARunThatIsKilledWhileSuspendedTakesItsAgentsAlong(t *testing.T) {
	s, _, pids := suspendedNight(t)
	check(t, syscall.Kill(s.runPID(), syscall.SIGKILL))
	awaitEnd(t, pids...)
}
