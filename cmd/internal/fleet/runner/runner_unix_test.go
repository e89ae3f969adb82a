//go:build unix

package runner_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func board(t *testing.T, ids ...string) *testkit.Repo {
	t.Helper()
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	for _, id := range ids {
		r.Page(id)
	}
	r.Commit("Plan")
	return r.Actor("agent:x")
}

// A session is a `run` whose script has printed its first line.
type session struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func begin(t *testing.T, r *testkit.Repo, script string, flags ...string) session {
	t.Helper()
	cmd := r.Tool(append(append([]string{"run"}, flags...), "--", "sh", "-c", script)...)
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	s := session{cmd, in, bufio.NewReader(out)}
	_, err = s.out.ReadString('\n')
	check(t, err)
	return s
}

// end returns the rest of the output, which ends only when every process that
// the script started has.
func (s session) end(t *testing.T, code int) string {
	t.Helper()
	rest := make(chan []byte)
	go func() { data, _ := io.ReadAll(s.out); rest <- data }()
	select {
	case data := <-rest:
		if _ = s.Wait(); s.ProcessState.ExitCode() != code {
			t.Errorf("exit %d, want %d; output %q", s.ProcessState.ExitCode(), code, data)
		}
		return string(data)
	case <-time.After(25 * time.Second):
		t.Fatal("something is still running")
		return ""
	}
}

func claims(t *testing.T, r *testkit.Repo) []api.Claim {
	t.Helper()
	return testkit.Decode[lease.ClaimList](t, r.OK("claims", "--json")).Claims
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

func TestALostLeaseStopsTheWholeGroup(t *testing.T) {
	for name, script := range map[string]string{
		"obedient": "sleep 60 & echo up; wait",
		"stubborn": "(trap '' TERM; echo up; sleep 60) & wait",
	} {
		t.Run(name, func(t *testing.T) {
			r := board(t, "a")
			s := begin(t, r, script)
			r.Actor("agent:y").OK("next", "a", "--force", "--reason", "stuck")
			s.end(t, 6)
			if got := claims(t, r); len(got) != 1 || got[0].ClaimedBy != "agent:y" {
				t.Errorf("claims = %+v", got)
			}
		})
	}
}

func TestAVanishedLeaseIsLost(t *testing.T) {
	r := board(t, "a")
	s := begin(t, r, "echo up; sleep 60")
	check(t, os.Rename(r.Path(".git/kiwi/claims"), r.Path(".git/gone")))
	s.end(t, 6)
}

func TestEndingItsOwnLeaseIsNoLoss(t *testing.T) {
	for _, verb := range []string{"done", "release"} {
		t.Run(verb, func(t *testing.T) {
			r := board(t, "a")
			s := begin(t, r, "git pull-work "+verb+" a >/dev/null; echo up; sleep 1.5; echo alive", "--worktree")
			r.Actor("agent:y").OK("claim", "a")
			if got := s.end(t, 0); got != "alive\n" {
				t.Errorf("output %q", got)
			}
		})
	}
}

func TestTheLeaseIsRenewed(t *testing.T) {
	r := board(t, "a").With("KIWI_NOW=")
	s := begin(t, r, "echo up; read line; echo $line", "--lease", "10m")
	// Its holder, with an earlier clock, leaves the lease five minutes to run.
	r.At(time.Now().Add(-5*time.Minute).UTC().Format(time.RFC3339)).OK("renew", "--lease", "10m")
	eventually(t, "a renewal", func() bool { return time.Until(claims(t, r)[0].ExpiresAt) > 8*time.Minute })
	_, err := io.WriteString(s.in, "typed\n")
	check(t, err)
	if got := s.end(t, 0); got != "typed\n" {
		t.Errorf("output %q", got)
	}
}

func TestSignalsArePassedOn(t *testing.T) {
	r := board(t, "a", "b")
	s := begin(t, r, "trap 'echo usr1' USR1; trap 'exit 7' TERM; echo up; while :; do sleep 0.1; done")
	check(t, s.Process.Signal(syscall.SIGUSR1))
	if line, _ := s.out.ReadString('\n'); line != "usr1\n" {
		t.Errorf("got %q", line)
	}
	check(t, s.Process.Signal(syscall.SIGTERM))
	s.end(t, 7)

	s = begin(t, r, "echo up; exec sleep 60", "--loop")
	check(t, s.Process.Signal(syscall.SIGTERM))
	if rest := s.end(t, 143); rest != "" {
		t.Errorf("the loop went on: %q", rest)
	}
	if got := claims(t, r); len(got) != 0 {
		t.Errorf("claims = %+v", got)
	}
}

// The two items that the first unblocks each wait for the other to start, so the
// run ends only if the job that first found nothing is still there.
func TestIdleJobsWaitForTheirSiblings(t *testing.T) {
	r := board(t, "root")
	r.Page("left", "blocked_by: [root]")
	r.Page("right", "blocked_by: [root]")
	r.Commit("Plan more")
	script := `git pull-work done >/dev/null && git commit -qam "$KIWI_ITEM" && echo "by $KIWI_ACTOR" || exit
		[ "$KIWI_ITEM" = root ] && exec git -C "$1" merge -q --ff-only "$(git branch --show-current)"
		touch "$HOME/$KIWI_ITEM"
		for i in $(seq 200); do [ -e "$HOME/left" -a -e "$HOME/right" ] && exit; sleep 0.1; done; exit 1`
	res := r.OK("run", "--jobs", "2", "--json", "--", "sh", "-c", script, "sh", r.Dir)
	actors := map[string]bool{}
	for _, item := range testkit.Decode[runner.Report](t, res).Items {
		actors[item.Actor] = true
		if !strings.Contains(res.Stderr, "["+item.ID+"] by "+item.Actor+"\n") {
			t.Errorf("no labelled line for %s in %s", item.ID, res)
		}
	}
	if len(actors) != 2 || !actors["agent:x-1"] || !actors["agent:x-2"] {
		t.Errorf("actors = %v", actors)
	}
}

func TestAFleetTriesEachItemOnce(t *testing.T) {
	ids := strings.Fields("a b c d e f g h")
	r := board(t, ids...).Actor("")
	script := `case $KIWI_ITEM in a) exit 1;; b) exec git pull-work release b;; esac; git pull-work done; git commit -qam "$KIWI_ITEM"`
	report := testkit.Decode[runner.Report](t, r.Run("run", "--jobs", "4", "--json", "--", "sh", "-c", script).Want(t, 3))
	runs := map[string]int{}
	for _, item := range report.Items {
		if runs[item.ID]++; item.Failed != (item.ID < "c") || !strings.HasPrefix(item.Actor, "agent:run-") {
			t.Errorf("got %+v", item)
		}
	}
	if len(runs) != len(ids) || len(report.Items) != len(ids) || len(claims(t, r)) != 0 {
		t.Errorf("runs = %v", runs)
	}
}
