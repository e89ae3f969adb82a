package runner_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"

	"testing"

	"golang.org/x/sys/unix"

	"pullwork/cmd/internal/testkit"
)

func TestARunThatWasStartedAsTheManualSaysOutlivesItsTerminal(t *testing.T) {
	testkit.NeedProgram(t, "bash")
	testkit.NeedProgram(t, "setsid")
	manual := testkit.NewDir(t).In(testkit.Root(t)).Read("docs/steering.md")
	lines := regexp.MustCompile(`(?m)^(nohup|setsid) .*`).FindAllString(manual, -1)
	testkit.Same(t, "the lines in the manual", len(lines), 2)
	const stillPrinting = "setsid git pull-work run --agent claude --land"
	for _, line := range append(lines, stillPrinting) {
		t.Run(line, func(t *testing.T) {
			s := steerable(t, "a", "b")
			s.Write("../agent.sh", agentWords+`cut -d" " -f4 /proc/$PPID/stat > "$SIGNS/run"; up; await go; echo more output; finish`)
			s.Write("../notify.sh", keepEvents)
			ours := "--land --check true --notify 'sh ../notify.sh' -- sh " + s.Path("../agent.sh")
			c := openConsole(t, s.Repo)
			c.press(`exec bash --norc --noprofile -i`+"\n", "prompt:")
			c.press(`echo $$ > "$SIGNS/shell"; `+strings.Replace(line, "--agent claude --land", ours, 1)+"\n", "prompt:")
			s.awaits("a")
			shell := s.awaits("shell")
			check(t, c.master.Close())
			var info unix.Siginfo
			check(t, unix.Waitid(unix.P_PID, shell, &info, unix.WEXITED|unix.WNOWAIT, nil)) // it has hung up on its jobs

			s.say("go")
			run := "/proc/" + strconv.Itoa(s.awaits("run")) + "/stat"
			eventually(t, "the run's end", func() bool {
				stat, err := os.ReadFile(run)
				return err != nil || strings.Contains(string(stat), ") Z ")
			})
			if end := s.wantEvents("ended")[0]; end.Landed != 2 || end.ExitCode != 0 {
				t.Errorf("the end is %+v", end)
			}
		})
	}
}
