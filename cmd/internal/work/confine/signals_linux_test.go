package confine_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
)

// A live is a run of one script, with the script's input and output.
type live struct {
	*exec.Cmd
	t      *testing.T
	input  io.Writer
	output *bufio.Scanner
}

func begin(t *testing.T, r *testkit.Repo, script string, flags ...string) live {
	t.Helper()
	args := append([]string{"run", "--worktree", "--reclaim", "--actor", "agent:x"}, flags...)
	cmd := r.Tool(append(args, "--", "sh", "-ec", script)...)
	input, err := cmd.StdinPipe()
	testkit.Must(t, err)
	output, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	return live{cmd, t, input, bufio.NewScanner(output)}
}

func (l live) line() string {
	l.t.Helper()
	if !l.output.Scan() {
		l.t.Fatal("the script has ended")
	}
	return l.output.Text()
}

func (l live) wantExit(code int) {
	l.t.Helper()
	_ = l.Wait() // the code says it
	testkit.Same(l.t, "the run's exit code", l.ProcessState.ExitCode(), code)
}

func awaitEnd(t *testing.T, pid string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z") {
			return
		}
	}
	t.Fatalf("process %s lives on", pid)
}

const detach = "setsid sleep 300 >/dev/null 2>&1 & echo $!\n"

func TestACommandGetsSignalsAndChoosesItsStatus(t *testing.T) {
	run := begin(t, project(t), `trap 'echo usr1' USR1; trap 'exit 42' TERM; echo ready; while :; do sleep 0.05 || :; done`)
	run.line()
	testkit.Must(t, run.Process.Signal(syscall.SIGUSR1))
	testkit.Same(t, "the answer", run.line(), "usr1")
	testkit.Must(t, run.Process.Signal(syscall.SIGTERM))
	run.wantExit(42)
}

func TestACommandHasOnlyItsOwnFiles(t *testing.T) {
	r := project(t)
	const script = `echo complaint >&2; ls /proc/$$/fd; :`
	run := r.OK("run", "--worktree", "--", "sh", "-c", script)
	testkit.Same(t, "its descriptors", run.Stdout, r.Exec("sh", "-c", script).Stdout)
	wantText(t, run.Stderr, "complaint")
}

func TestWhatACommandLeavesIsEnded(t *testing.T) {
	r := project(t)
	run := begin(t, r, detach)
	awaitEnd(t, run.line())
	run.wantExit(0)
	run = begin(t, r, detach+"sleep 300", "--timeout", "2s")
	awaitEnd(t, run.line())
	run.wantExit(124)
}

func TestAKilledRunIsResumed(t *testing.T) {
	r := project(t)
	run := begin(t, r, "echo 1 > one; git add one; git commit -qm One\n"+detach+"sleep 300")
	left := run.line()
	testkit.Must(t, run.Process.Kill())
	run.wantExit(-1)
	awaitEnd(t, left)
	wantLanded(t, r, night(r, "test -f one", finish), 1)
	testkit.Same(t, "what fsck says", r.Exec("git", "fsck", "--no-dangling").Want(t, 0).Stderr, "")
}

func TestAnAgentSeesTheRepositoryChangeAroundIt(t *testing.T) {
	r := project(t)
	run := begin(t, r, "echo ready; read -r _; git merge -q main; git config test.key"+finish)
	run.line()
	r.Write("later", "later\n")
	r.Commit("Go on")
	r.Git("config", "test.key", "changed")
	r.Git("gc", "-q", "--prune=now")
	fmt.Fprintln(run.input)
	testkit.Same(t, "the setting", run.line(), "changed")
	run.wantExit(0)
	testkit.Same(t, "the branch's files", r.Git("show", "agent/agent-x/a:later", "agent/agent-x/a:a.txt"), "later\na")
}

func TestAPersonsEditIsNeverTakenForAConfinedAgents(t *testing.T) {
	r := project(t)
	run := begin(t, r, "echo ready; read -r _"+finish)
	run.line()
	r.Write("a.txt", "a\n") // as the agent's branch is going to have it
	fmt.Fprintln(run.input)
	run.wantExit(0)
	if told := r.Run("report").Stdout; strings.Contains(told, "main checkout") {
		t.Errorf("the report has:\n%s", told)
	}
}

func TestAFailureToMakeTheSandboxIsTriedAgainAndBlamesNoWork(t *testing.T) {
	r := project(t)
	r.OK("run", "--worktree", "--actor", "agent:x", "--", "sh", "-ec", finish)
	bwrap := testkit.NeedProgram(t, "bwrap")
	const complain = `echo "bwrap: Can't bind mount" >&2; exit 1`
	never := withBwrap(t, r, `case "$*" in *--chdir*) `+complain+`; esac; exec `+bwrap+` "$@"`)
	wantText(t, never.Run("land", "--check", "true").Want(t, 4).Stderr, "the sandbox could not be made: bwrap: Can't bind mount")
	everyOther := withBwrap(t, r, `if mkdir ~/failed 2>/dev/null; then `+complain+`; fi; rmdir ~/failed; exec `+bwrap+` "$@"`)
	wantLanded(t, r, everyOther.Run("land", "--check", "true"), 1)
}

func TestACommandServesOnLoopback(t *testing.T) {
	testkit.NeedProgram(t, "node")
	const server = `const s = require("http").createServer((_, res) => { res.statusCode = 204; res.end(); s.close() })
s.listen(0, "127.0.0.1", () => console.log(String(s.address().port)))`
	run := begin(t, project(t), "node -e '"+server+"'")
	port, err := strconv.Atoi(run.line())
	testkit.Must(t, err)
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	answer, err := client.Get("http://127.0.0.1:" + strconv.Itoa(port))
	testkit.Must(t, err)
	defer answer.Body.Close()
	testkit.Same(t, "the answer", answer.StatusCode, http.StatusNoContent)
	run.wantExit(0)
}
