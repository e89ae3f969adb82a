//go:build linux

package matrix

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestActionlintAcceptsTheWorkflow(t *testing.T) {
	t.Parallel()
	testkit.NewDir(t).Exec(testkit.NeedProgram(t, "actionlint"), workflowFile(t)).Want(t, 0)
}

// A morning is what the laptop's report says.
type morning struct {
	NeedsYou []struct{ ID, Kind, Message, Hint, Show string } `json:"needs_you"`
	Landed   []struct{ ID, Summary string }
	Working  []struct{ ID string }
}

// wantReport requires these needs, each as "ID KIND", and these landed items, and nothing at work.
func (s *scene) wantReport(needs, landed []string) morning {
	s.t.Helper()
	res := s.laptop.OK("report", "--json")
	m := testkit.Decode[morning](s.t, res)
	var gotNeeds, gotLanded []string
	for _, need := range m.NeedsYou {
		gotNeeds = append(gotNeeds, need.ID+" "+need.Kind)
	}
	for _, item := range m.Landed {
		gotLanded = append(gotLanded, item.ID)
	}
	slices.Sort(gotNeeds)
	slices.Sort(gotLanded)
	text := s.laptop.OK("report").Stdout
	s.t.Logf("the laptop's report:\n%s", text)
	if !slices.Equal(gotNeeds, needs) || !slices.Equal(gotLanded, landed) || len(m.Working) > 0 {
		s.t.Fatalf("want the needs %q and the landings %q, but the report has %q and %q", needs, landed, gotNeeds, gotLanded)
	}
	return m
}

func TestTwoMachinesFinishOnePlan(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.laptop.Page("base")
	s.agent("base", "mark base; await go; echo done >base.txt; finish")
	// Each of these ends only once all four have started, which takes both machines.
	parts := []string{"p1", "p2", "p3", "p4"}
	for _, id := range parts {
		s.laptop.Page(id, "blocked_by: [base]")
		s.agent(id, `mark $KIWI_ITEM; for p in p1 p2 p3 p4; do await $p; done; cat base.txt >$KIWI_ITEM.txt; finish`)
	}
	s.pushPlan()

	first := s.start("first")
	s.await("base")
	second := s.start("second")
	s.eventually("the second machine's word on waiting", func() bool {
		log := second.read("log")
		hasQuit := strings.Contains(log, "Working:")
		return hasQuit || strings.Contains(log, "another machine")
	})
	if !strings.Contains(second.read("log"), "another machine") {
		t.Fatalf("the second machine quit while the first had the blocker:\n%s", second.read("log"))
	}
	s.mark("go")
	summary := first.end(0)
	second.end(0)

	s.wantReport(nil, append([]string{"base"}, parts...))
	if !strings.Contains(summary, "$") {
		t.Errorf("the job's summary has no cost:\n%s", summary)
	}
	starts := strings.Split(strings.TrimSpace(s.dir.Read("starts")), "\n")
	actors := map[string]bool{}
	for _, start := range starts {
		actors[strings.Fields(start)[1]] = true
	}
	if len(starts) != 5 || len(actors) != 4 {
		t.Errorf("want five starts by four actors, but got %q", starts)
	}
	host := s.dir.In("host.git")
	if !strings.Contains(s.dir.Read("passed"), host.Git("rev-parse", "main^{tree}")) {
		t.Error("main has a tree that no check has passed")
	}
	testkit.Same(t, "the host's branches", host.Git("branch", "--format=%(refname:short)"), "main")
}

func TestALaptopDealsWithWhatTheMachinesLeft(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for _, id := range []string{"asks", "fails", "good", "held", "rejected"} {
		s.laptop.Page(id)
	}
	// Two items do this, so the one that is rejected comes back with a conflict in the config.
	const changesConfig = `echo "setup: echo $KIWI_ITEM" >>.kiwi/config.yaml; echo first >$KIWI_ITEM.txt; finish`
	s.agent("asks", `echo committed >asks.txt; git add -A; git commit -qm Begin; echo uncommitted >notes.txt; git pull-work ask 'Which colour?'`)
	s.agent("fails", `echo try >>fails.txt; git add -A; git commit -qm Try; result error_during_execution 1; exit 1`)
	s.agent("held", changesConfig)
	s.agent("rejected", changesConfig)
	s.pushPlan()
	first := s.start("first")
	second := s.start("second")
	first.end(0, 3)
	second.end(0, 3)

	s.wantReport([]string{"asks question", "fails failed", "held review", "rejected review"}, []string{"good"})
	s.laptop.OK("answer", "asks", "Blue")
	s.laptop.OK("reject", "rejected", "--feedback", "Leave the config alone")
	s.laptop.OK("land", "held", "--push")
	s.laptop.OK("undo", "good", "--push")
	testkit.Same(t, "the approved work", s.onHost("held.txt"), "first")

	tries := strings.Count(s.dir.Read("starts"), "fails ")
	s.agent("asks", `echo "$prompt" | grep -q Blue && cat notes.txt >>asks.txt && finish`)
	s.agent("fails", `finish`)
	s.agent("good", `echo again >good.txt; finish`)
	s.agent("rejected", `git checkout origin/main -- .kiwi/config.yaml; echo second >>rejected.txt; finish`)
	s.start("next-night").end(0)

	s.wantReport(nil, []string{"asks", "fails", "good", "held", "rejected"})
	testkit.Same(t, "the work of the item that asked", s.onHost("asks.txt"), "committed\nuncommitted")
	testkit.Same(t, "the failed tries that were kept", strings.Count(s.onHost("fails.txt"), "try"), tries)
	testkit.Same(t, "the rejected work", s.onHost("rejected.txt"), "first\nsecond")
	testkit.Same(t, "the undone work", s.onHost("good.txt"), "again")
	testkit.Same(t, "the host's branches", s.dir.In("host.git").Git("branch", "--format=%(refname:short)"), "main")
}

func TestTheNextNightGoesOnFromAnEarlyEnd(t *testing.T) {
	t.Parallel()
	const begin = `echo committed >a.txt; git add -A; git commit -qm Begin; echo uncommitted >>a.txt; `
	const stay = `mark begun; sleep 600`
	for name, c := range map[string]struct {
		agent string
		end   func(*scene, *runner)
	}{
		"budget": {begin + `result error_max_budget_usd 20; exit 1`, func(_ *scene, r *runner) {
			r.awaitWork(0)
			r.discard()
		}},
		"cancelled": {begin + stay, func(s *scene, r *runner) {
			s.await("begun")
			testkit.Must(s.t, r.work.Process.Signal(os.Interrupt))
			r.awaitWork(130, -1)
			r.discard()
		}},
		"killed":            {begin + stay, kill},
		"killed after done": {begin + `git pull-work done; ` + stay, kill},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.laptop.Page("a")
			s.agent("a", c.agent)
			s.pushPlan()
			c.end(s, s.start("first"))

			s.agent("a", "finish")
			s.start("next-night").end(0)
			testkit.Same(t, "the work", s.onHost("a.txt"), "committed\nuncommitted")
		})
	}
}

// kill ends the run outright, as GitHub does ten seconds after a cancellation. The later steps still run.
func kill(s *scene, r *runner) {
	s.await("begun")
	// The step's process is git, whose only child is the run.
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", r.work.Process.Pid))
	testkit.Must(s.t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(children)))
	testkit.Must(s.t, err)
	testkit.Must(s.t, syscall.Kill(pid, syscall.SIGKILL))
	r.end(137)
}

func TestWorkWithASecretStaysOffTheHost(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.laptop.Page("commits")
	s.laptop.Page("leaves")
	s.agent("commits", `echo "$ANTHROPIC_API_KEY" >key.txt; finish`)
	s.agent("leaves", `echo fine >fine.txt; git add -A; git commit -qm Fine; echo "$ANTHROPIC_API_KEY" >key.txt; git pull-work ask 'Go on?'`)
	s.pushPlan()
	s.start("first").end(0, 3)

	everything := s.dir.In("host.git").Git("cat-file", "--batch-all-objects", "--batch")
	if strings.Contains(everything, apiKey) {
		t.Error("the host has the key")
	}
	if !strings.Contains(everything, "fine.txt") {
		t.Error("the host lacks the commit that has no secret")
	}
	m := s.wantReport([]string{"commits failed", "leaves question"}, nil)
	s.laptop.Exec("sh", "-c", m.NeedsYou[1].Hint).Want(t, 0)
	s.agent("commits", `echo clean >key.txt; finish`)
	s.start("next-night").end(0)
	testkit.Same(t, "the work that was done afresh", s.onHost("key.txt"), "clean")
}
