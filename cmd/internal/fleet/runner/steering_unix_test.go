//go:build unix

package runner_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/fleet/steer"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/report"
)

// agentWords are for the scripts of these tests. `up` says that the agent is at work, `await`
// waits for a word from the test, and `told` reports whether the prompt has some text.
const agentWords = `up() { echo $$ > "$SIGNS/tmp.$$"; mv "$SIGNS/tmp.$$" "$SIGNS/${1:-$KIWI_ITEM}"; }
await() { until [ -e "$SIGNS/$1" ]; do sleep 0.05; done; }
told() { grep -q "$1" "$KIWI_PROMPT"; }
finish() { echo "$KIWI_ITEM" >> "$KIWI_ITEM.txt"; git pull-work done "$KIWI_ITEM" && git add -A && git commit -qm "Finish $KIWI_ITEM"; }
`

// A steered is a repository in which a person runs a fleet, and gives it orders.
type steered struct {
	*testkit.Repo
	t     *testing.T
	signs string
}

func steerable(t *testing.T, ids ...string) steered {
	t.Helper()
	r := board(t, ids...)
	signs := t.TempDir()
	return steered{r.Actor("human:ann").With("SIGNS=" + signs), t, signs}
}

// A background is a run that has been started.
type background struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (s steered) start(script string, flags ...string) *background {
	s.t.Helper()
	args := slices.Concat([]string{"run", "--json"}, flags, []string{"--", "sh", "-c", agentWords + script})
	b := &background{Cmd: s.Actor("agent:x").Tool(args...), t: s.t}
	b.Stdout = &b.stdout
	b.Stderr = &b.stderr
	check(s.t, b.Start())
	s.t.Cleanup(func() { _ = b.Process.Kill() })
	return b
}

func (s steered) night(script string, flags ...string) *background {
	s.t.Helper()
	return s.start(script, append([]string{"--land", "--check", "true"}, flags...)...)
}

func (b *background) ends(code int) runner.Report {
	b.t.Helper()
	_ = b.Wait()
	if got := b.ProcessState.ExitCode(); got != code {
		b.t.Fatalf("the run exited %d, want %d:\n%s%s", got, code, &b.stdout, &b.stderr)
	}
	return testkit.Decode[runner.Report](b.t, testkit.Result{Stdout: b.stdout.String()})
}

func (b *background) kill() {
	check(b.t, b.Process.Kill())
	_ = b.Wait()
}

// awaits returns the process that gave a sign.
func (s steered) awaits(sign string) (pid int) {
	s.t.Helper()
	eventually(s.t, "the sign "+sign, func() bool {
		text, _ := os.ReadFile(filepath.Join(s.signs, sign))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	})
	return pid
}

func (s steered) say(word string) { check(s.t, os.WriteFile(filepath.Join(s.signs, word), nil, 0o600)) }

func (s steered) report() report.Report {
	return testkit.Decode[report.Report](s.t, s.OK("report", "--json"))
}

func (s steered) refuses(code int, want string, args ...string) {
	s.t.Helper()
	if res := s.Run(append(args, "--json")...).Want(s.t, code); !strings.Contains(res.Stdout, want) {
		s.t.Errorf("%v lacks %q: %s", args, want, res)
	}
}

func (s steered) hasOnTarget(files ...string) {
	s.t.Helper()
	for _, file := range files {
		s.Git("cat-file", "-e", "main:"+file)
	}
}

func wantOutcomes(t *testing.T, r runner.Report, want ...lease.Outcome) {
	t.Helper()
	var got []lease.Outcome
	for _, item := range r.Items {
		got = append(got, item.Outcome)
		if item.Failed {
			t.Errorf("a failure: %+v", item)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the outcomes are %v, want %v", got, want)
	}
}

func TestStopLetsEveryRunFinishWhatItHasBegun(t *testing.T) {
	s := steerable(t, "a", "b", "c")
	s.refuses(5, "no_run", "stop")
	night := s.night("up; await go; finish")
	s.awaits("a")
	loop := s.start("up; await go; finish", "--jobs", "1", "--wait", "--actor", "agent:y")
	s.awaits("b")

	stopped := testkit.Decode[steer.Stopped](t, s.Worktree("side").OK("stop", "--json"))
	if len(stopped.Runs) != 2 || len(s.report().Stopping) != 2 || !strings.Contains(s.OK("status").Stdout, "as human:ann asked") {
		t.Errorf("stopped %+v, and the report shows %+v", stopped, s.report().Stopping)
	}
	s.say("go")
	for _, run := range []*background{night, loop} {
		ended := run.ends(0)
		wantOutcomes(t, ended, lease.AwaitingMerge)
		if ended.Stopped != "asked" {
			t.Errorf("stopped is %q", ended.Stopped)
		}
	}
	s.hasOnTarget("a.txt")

	if next := s.night("finish").ends(0); next.Stopped != "" {
		t.Errorf("the order outlived its run: %+v", next)
	}
	s.hasOnTarget("b.txt", "c.txt")
}

func TestStopEndsARunThatWaitsForAnItem(t *testing.T) {
	for name, flags := range map[string][]string{"one item": {"--wait"}, "loop": {"--loop", "--wait"}} {
		t.Run(name, func(t *testing.T) {
			s := steerable(t, "a")
			s.Actor("agent:z").OK("claim", "a")
			run := s.start("finish", flags...)
			eventually(t, "a stop", func() bool { return s.Run("stop").Code == 0 })
			if ended := run.ends(0); ended.Stopped != "asked" {
				t.Errorf("stopped is %q", ended.Stopped)
			}
		})
	}
}

func TestAnOrderForAKilledRunStopsNoOther(t *testing.T) {
	s := steerable(t, "a", "b")
	run := s.night("up; sleep 600")
	s.awaits("a")
	s.OK("stop")
	run.kill()
	s.refuses(5, "no_run", "stop")
	s.refuses(3, "not_running", "stop", "a")
	s.night("finish").ends(0)
	s.hasOnTarget("a.txt", "b.txt")
}

func TestStopNowEndsAnAgentThatIgnoresSignals(t *testing.T) {
	s := steerable(t, "a")
	run := s.start("trap '' INT TERM; echo half > half.txt; up; sleep 600", "--jobs", "1")
	s.awaits("a")
	s.OK("stop")
	s.OK("stop", "--now")
	if ended := run.ends(130); !strings.Contains(ended.Message, "human:ann") || ended.Items[0].Outcome != lease.GivenUp {
		t.Errorf("the run ended as %s", &run.stdout)
	}
}

func TestAStoppedItemKeepsItsWorkAndWaitsForAnAnswer(t *testing.T) {
	for name, first := range map[string]string{
		"at work":               "up; sleep 600",
		"deaf":                  "trap '' TERM; up; sleep 600",
		"finished, but alive":   "git pull-work done; git commit -qam Done; up; sleep 600",
		"finishes as it is hit": "trap 'finish; exit' TERM; up; sleep 600 & wait",
		"has let go":            "git pull-work release a; up; sleep 600",
	} {
		t.Run(name, func(t *testing.T) {
			s := steerable(t, "a")
			run := s.night(`told "Use OIDC" && { finish; exit; }
				echo 1 > committed.txt; git add -A; git commit -qm Half; echo 2 > loose.txt; `+first, "--attempts", "1", "--wait")
			agent := s.awaits("a")
			s.OK("stop", "a")
			if syscall.Kill(agent, 0) == nil {
				t.Error("the agent lives")
			}
			needs := s.report().NeedsYou
			if len(needs) != 1 || needs[0].Kind != report.Question || !strings.Contains(needs[0].Message, "human:ann stopped") {
				t.Fatalf("the needs are %+v", needs)
			}
			s.refuses(3, "held back already", "stop", "a")

			s.OK("answer", "a", "Use OIDC")
			eventually(t, "the landing", func() bool { return len(s.report().Landed) == 1 })
			s.OK("stop")
			wantOutcomes(t, run.ends(0), lease.Stopped, lease.AwaitingMerge)
			s.hasOnTarget("committed.txt", "loose.txt")
		})
	}
}

func TestAStoppedSetUpIsRunAgain(t *testing.T) {
	s := steerable(t, "a")
	setup := agentWords + `[ -e "$SIGNS/go" ] && up prepared && exit; trap '' TERM; up; sleep 600`
	run := s.start("finish", "--worktree", "--setup", setup)
	s.awaits("a")
	s.OK("stop", "a")
	wantOutcomes(t, run.ends(0), lease.Stopped)
	s.say("go")
	s.OK("answer", "a", "Go on")
	wantOutcomes(t, s.start(`[ -e "$SIGNS/prepared" ] && finish`, "--worktree", "--setup", setup).ends(0), lease.AwaitingMerge)
}

func TestARejectedAgentStartsAgainWithTheFeedback(t *testing.T) {
	night := []string{"--land", "--check", "true", "--attempts", "1"}
	for name, c := range map[string]struct {
		first string
		flags []string
	}{
		"at work":               {"up; sleep 600", night},
		"finished, but alive":   {"git pull-work done; git commit -qam Done; up; sleep 600", night},
		"finishes as it is hit": {"trap 'git pull-work done; git commit -qam Done; exit' TERM; up; sleep 600 & wait", night},
		"in a loop":             {"up; sleep 600", []string{"--jobs", "2"}},
		"one item":              {"up; sleep 600", []string{"--worktree"}},
		"one item by name":      {"up; sleep 600", []string{"a", "--worktree"}},
		"in the main worktree":  {"up; sleep 600", nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := steerable(t, "a")
			run := s.start(`told "Use OIDC" && { told "interrupted the work" && [ -e loose.txt ] && finish; exit; }; echo 2 > loose.txt; `+c.first, c.flags...)
			s.awaits("a")
			s.OK("reject", "tasks/a.md", "--feedback", "Use OIDC")
			ended := run.ends(0)
			if len(ended.Items) != 2 || ended.Items[0].Outcome != lease.Redirected || ended.Items[1].Failed {
				t.Fatalf("the run ended as %s", &run.stdout)
			}
			if ended.Items[0].Worktree != ended.Items[1].Worktree {
				t.Errorf("it went on elsewhere: %s", &run.stdout)
			}
		})
	}
}

func TestARejectedGroupStartsAgainTogether(t *testing.T) {
	s := steerable(t, "a", "b")
	run := s.start(`told "Use OIDC" && { git pull-work done b && finish; exit; }; git pull-work done a; up; sleep 600`,
		"a", "b", "--rationale", "one change", "--worktree")
	s.awaits("a")
	s.OK("reject", "b", "--feedback", "Use OIDC")
	wantOutcomes(t, run.ends(0), lease.Redirected, lease.Redirected, lease.AwaitingMerge, lease.AwaitingMerge)
}

func TestAnOrderSurvivesTheRunThatWasKilledBeforeItCouldObey(t *testing.T) {
	for name, order := range map[string][]string{"reject": {"reject", "a", "--feedback", "Use OIDC"}, "stop": {"stop", "a"}} {
		t.Run(name, func(t *testing.T) {
			s := steerable(t, "a")
			run := s.night("echo 2 > loose.txt; up; sleep 600")
			s.awaits("a")
			check(t, run.Process.Signal(syscall.SIGSTOP))
			s.refuses(0, "order_pending", order...)
			run.kill()
			if name == "stop" {
				if !slices.ContainsFunc(s.report().NeedsYou, func(n report.Need) bool { return n.ID == "a" && n.Kind == report.Question }) {
					t.Errorf("the needs are %+v", s.report().NeedsYou)
				}
				s.OK("answer", "a", "Use OIDC")
			}
			wantOutcomes(t, s.night(`told "Use OIDC" && finish`).ends(0), lease.AwaitingMerge)
			s.hasOnTarget("loose.txt")
		})
	}
}

func TestOnlyAPersonSteers(t *testing.T) {
	s := steerable(t, "a")
	try := `for order in stop "stop --now" "stop a" "reject a --feedback More"; do
		git pull-work $order --json >> "$SIGNS/said"
		(cd "$MAIN" && env -u KIWI_ACTOR -u KIWI_GUARD git pull-work $order --actor agent:other --json >> "$SIGNS/said")
	done; `
	s.Repo = s.With("MAIN=" + s.Dir)
	ended := s.start(try+"finish", "--land", "--check", `(cd "$MAIN"; git pull-work stop --actor agent:other --json >> "$SIGNS/said"); true`).ends(0)
	wantOutcomes(t, ended, lease.AwaitingMerge)
	said, err := os.ReadFile(filepath.Join(s.signs, "said"))
	check(t, err)
	if refused := bytes.Count(said, []byte(`"reason":"supervised"`)); refused < 9 || refused != bytes.Count(said, []byte("\n")) || ended.Stopped != "" {
		t.Errorf("they were told:\n%s", said)
	}
}

func TestAPersonSteersFromTheAgentsWorktree(t *testing.T) {
	s := steerable(t, "a")
	run := s.start(`pwd > "$SIGNS/where"; up; sleep 600`, "--worktree")
	s.awaits("a")
	where, err := os.ReadFile(filepath.Join(s.signs, "where"))
	check(t, err)
	s.Actor("").OK("-C", strings.TrimSpace(string(where)), "stop", "a")
	wantOutcomes(t, run.ends(0), lease.Stopped)
	if needs := s.report().NeedsYou; len(needs) != 1 || !strings.HasPrefix(needs[0].Message, "human:") {
		t.Errorf("the needs are %+v", needs)
	}
}

func TestAnItemThatNoRunHasCannotBeStopped(t *testing.T) {
	s := steerable(t, "a", "b")
	s.Actor("human:bob").OK("claim", "a")
	s.refuses(3, "no run supervises", "stop", "a")
	s.refuses(3, "no run supervises", "reject", "a", "--feedback", "More")
	s.refuses(3, "not_running", "stop", "b")
	s.refuses(5, "not_found", "stop", "c")
	s.refuses(2, "bad_usage", "stop", "")
}

func TestARejectedAgentStartsAgainOnABoardThatGitIgnores(t *testing.T) {
	s := steerable(t)
	s.Write(".gitignore", "tasks/\n")
	s.Page("a")
	s.Commit("Ignore the board")
	run := s.night(`finish; told "Use OIDC" && exit; up; sleep 600`, "--attempts", "1")
	s.awaits("a")
	s.OK("reject", "a", "--feedback", "Use OIDC")
	wantOutcomes(t, run.ends(0), lease.Redirected, lease.AwaitingMerge)
	testkit.Same(t, "what landed", s.Git("show", "main:a.txt"), "a\na")
}

// The rejections meet agents that are starting, finishing, ending and being landed.
func TestFeedbackThatWasAcceptedAlwaysReachesAnAgent(t *testing.T) {
	ids := strings.Fields("a b c d e f")
	s := steerable(t, ids...)
	run := s.night(`cat "$KIWI_PROMPT" >> "$SIGNS/read"; finish; up`, "--wait")
	var accepted []string
	for at, id := range ids {
		s.awaits(id)
		time.Sleep(time.Duration(at) * 20 * time.Millisecond)
		feedback := "Mend " + id + " again"
		switch res := s.Run("reject", id, "--feedback", feedback); res.Code {
		case 0:
			accepted = append(accepted, feedback)
		case 3:
		default:
			t.Errorf("the rejection gave %s", res)
		}
	}
	eventually(t, "the landings", func() bool { return len(s.report().Landed) == len(ids) })
	s.OK("stop")
	run.ends(0)
	read, err := os.ReadFile(filepath.Join(s.signs, "read"))
	check(t, err)
	for _, feedback := range accepted {
		if !bytes.Contains(read, []byte(feedback)) {
			t.Errorf("no agent read %q:\n%s", feedback, &run.stderr)
		}
	}
}

func TestAServerTakesOrdersFromAPersonButNotFromTheAgent(t *testing.T) {
	s := steerable(t, "a", "b")
	server := s.Serve()
	run := s.night(`[ $KIWI_ITEM = b ] && told "Use OIDC" && up again; up; sleep 600`)
	s.awaits("a")
	const person = "X-Actor: human:bob"
	server.Do("POST /api/work/stop", `{}`, "X-Actor: agent:x-1").Want(t, 409, "supervised")
	server.Do("POST /api/work/stop", `{"item":""}`, person).Want(t, 400)
	server.Do("POST /api/work/stop", `{"item":"a"}`, person).Want(t, 200)
	s.awaits("b")
	server.Do("POST /api/work/reject", `{"item":"b","feedback":"No","lease_tag":"old"}`, person).Want(t, 412)
	server.Do("POST /api/work/reject", `{"item":"b","feedback":"Use OIDC"}`, person).Want(t, 200)
	s.awaits("again")
	stop := func(arguments string) {
		call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"work_stop","arguments":` + arguments + `}}`
		server.Do("POST /mcp", call, person, "Content-Type: application/json", "Accept: application/json, text/event-stream").Want(t, 200)
	}
	stop(`{"item":""}`)
	if stopping := s.report().Stopping; len(stopping) != 0 {
		t.Errorf("an empty item stopped the runs: %+v", stopping)
	}
	stop(`{"now":true}`)
	if ended := run.ends(130); !strings.Contains(ended.Message, "human:bob") {
		t.Errorf("the run ended as %s", &run.stdout)
	}
}

func TestAnItemThatAnotherCloneRunsCannotBeSteeredFromHere(t *testing.T) {
	s := steerable(t, "a")
	s.Config(testkit.AcceptGaps, "claims_remote: "+s.Clone("claims.git", "--bare").Dir)
	s.Commit("Share the leases")
	other := steered{s.Clone("other").Actor("human:bob"), t, s.signs}
	run := s.start("echo 1 > loose.txt; up; sleep 600", "--worktree")
	s.awaits("a")
	other.refuses(5, "no_run", "stop")
	other.refuses(3, "in another clone", "stop", "a")
	other.refuses(3, "in another clone", "reject", "a", "--feedback", "More")
	s.OK("stop", "a")
	wantOutcomes(t, run.ends(0), lease.Stopped)
	if needs := other.report().NeedsYou; len(needs) != 1 || needs[0].Kind != report.Question {
		t.Errorf("the other clone has the needs %+v", needs)
	}
}
