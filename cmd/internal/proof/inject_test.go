//go:build unix

package proof

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
)

// A scenario is one command that changes something. Its board has the pages a,
// b and kept, and another agent's acknowledged claim on kept.
type scenario struct {
	name string
	// setup are commands of the same actor, a minute earlier.
	setup [][]string
	// prepare does what they cannot.
	prepare func(*testing.T, *testkit.Repo)
	command []string
}

func scenarios() []scenario {
	group := []string{"next", "a", "b", "--rationale", "together"}
	return []scenario{
		{name: "claim", command: []string{"claim", "a"}},
		{name: "claim of a lapsed lease", setup: [][]string{{"claim", "a", "--lease", "1m", "--actor", "agent:dead"}}, command: []string{"claim", "a"}},
		{name: "group", command: group},
		{name: "renew", setup: [][]string{group}, command: []string{"renew", "--lease", "2h"}},
		{name: "release", setup: [][]string{{"claim", "a"}}, command: []string{"release", "a"}},
		{name: "set", command: []string{"set", "a", "priority=1", "risk=high"}},
		{name: "note", command: []string{"note", "a", "Halfway there"}},
		{name: "done", setup: [][]string{{"claim", "a"}}, command: []string{"done", "a"}},
		{name: "reopen", setup: [][]string{{"done", "a"}}, command: []string{"reopen", "a"}},
		{name: "ask", setup: [][]string{{"claim", "a"}}, command: []string{"ask", "a", "Which?"}},
		{name: "answer", setup: [][]string{{"claim", "a"}, {"ask", "a", "Which?"}}, command: []string{"answer", "a", "That one"}},
		{name: "reject", command: []string{"reject", "a", "--feedback", "Not so"}, prepare: func(t *testing.T, r *testkit.Repo) {
			(&site{Repo: r}).finish(t, "a", "work")
		}},
		{name: "new", command: []string{"new", "Fresh", "--claim"}},
		{name: "import", command: []string{"import", "plan.md"}, prepare: func(_ *testing.T, r *testkit.Repo) {
			r.Write("plan.md", "- [ ] Whole\n  - [ ] Part\n- [ ] Last (after Whole)\n")
		}},
		{name: "takeover", command: []string{"next", "a", "--force", "--reason", "it is stuck"}, prepare: func(t *testing.T, r *testkit.Repo) {
			want(t, 0, tool(t, r.Worktree("stuck").Actor("agent:stuck"), "claim", "a"))
		}},
	}
}

// A picture is all that a user can see: each page's bytes, and each item's lease,
// unmerged finish, question or feedback.
type picture struct{ pages, leases map[string]string }

func (p picture) same(other picture) bool {
	return maps.Equal(p.pages, other.pages) && maps.Equal(p.leases, other.leases)
}

// look is also the next command after a fault, and has to work as it is.
func look(t *testing.T, r *testkit.Repo) picture {
	t.Helper()
	p := picture{pages: map[string]string{}, leases: map[string]string{}}
	// A `new --claim` that dies between the lease and the page keeps the name
	// reserved, so its repeat takes the next one.
	name := strings.NewReplacer("fresh-2", "fresh").Replace
	for _, i := range want(t, 0, tool(t, r, "list", "--all")).Items {
		if standing := i.standing(); standing != "" {
			p.leases[name(i.ID)] = standing
		}
	}
	files, err := os.ReadDir(r.Path("tasks"))
	check(t, err)
	for _, file := range files {
		p.pages[name(file.Name())] = r.Read("tasks/" + file.Name())
	}
	return p
}

// A trial runs a scenario again and again from the same start.
type trial struct {
	scenario
	repo          *testkit.Repo
	reset         func()
	before, after picture
}

func newTrial(t *testing.T, s scenario) *trial {
	r := board(t, "a", "b", "kept").Actor("agent:one")
	want(t, 0, tool(t, r.Actor("agent:bystander"), "claim", "kept"))
	for _, args := range s.setup {
		want(t, 0, tool(t, r, args...))
	}
	if s.prepare != nil {
		s.prepare(t, r)
	}
	tr := &trial{scenario: s, repo: at(r, time.Minute)}
	tr.before = look(t, tr.repo)
	tr.reset = snapshot(t, r)
	want(t, 0, tool(t, tr.repo, s.command...))
	tr.after = look(t, tr.repo)
	equal(t, "the command changes nothing", tr.before.same(tr.after), false)
	return tr
}

// judge checks what a run that met a fault has left, and that work goes on.
func (tr *trial) judge(t *testing.T, res testkit.Result) {
	t.Helper()
	now := look(t, tr.repo)
	fail := func(what string) {
		t.Helper()
		t.Fatalf("%s, after %s\nbefore: %q\nnow:    %q\nwanted: %q", what, res, tr.before, now, tr.after)
	}
	oldLeases := maps.Equal(now.leases, tr.before.leases)
	switch {
	case !maps.Equal(now.pages, tr.before.pages) && !maps.Equal(now.pages, tr.after.pages):
		fail("a page is neither old nor new")
	case !oldLeases && !maps.Equal(now.leases, tr.after.leases):
		fail("the leases are neither all old nor all new")
	case res.Code == 0 && !now.same(tr.after):
		fail("an acknowledged change is missing")
	case res.Code > 0:
		a := testkit.Decode[answer](t, res)
		if a.Reason == "" || a.Hint == "" {
			fail("the failure lacks a reason or a hint")
		}
		if !oldLeases && !strings.Contains(a.Hint, "could be neither confirmed nor cancelled") {
			fail("a change to the leases landed, but was reported as failed")
		}
	}
	if !now.same(tr.after) {
		want(t, 0, tool(t, tr.repo, tr.command...))
		if now = look(t, tr.repo); !now.same(tr.after) {
			fail("repeating the command did not complete it")
		}
	} else {
		want(t, 0, tool(t, tr.repo.Actor("agent:bystander"), "release", "kept"))
	}
}

// The brief form meets every step with one kind of fault, and the soak with each.
func TestAFaultAtEveryStepSoak(t *testing.T) {
	kinds := []string{"kill", "error", "full"}
	binary, counts := faultsBinary(t), map[string]int{}
	var mu sync.Mutex
	t.Cleanup(func() { t.Logf("%d commands: %v", len(scenarios()), counts) })
	for n, s := range scenarios() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			tr, choice := newTrial(t, s), random(t, n)
			for step, met := 1, true; met; step++ {
				first := choice.IntN(len(kinds))
				for k := range size(1, len(kinds)) {
					kind := kinds[(first+k)%len(kinds)]
					tr.reset()
					res := tr.repo.With(fmt.Sprintf("PULLWORK_FAULT=%s:%d", kind, step)).Exec(binary, append([]string{"--json"}, s.command...)...)
					var report string
					if _, report, met = strings.Cut(res.Stderr, "fault: "); !met {
						equal(t, "the command has steps", step > 1, true)
						break
					}
					equal(t, "it died", res.Code < 0, kind == "kill")
					tr.judge(t, res)
					mu.Lock()
					counts["faults"]++
					counts[kind]++
					counts["at a "+strings.Fields(report)[0]]++
					mu.Unlock()
				}
			}
			// The kernel itself refuses every write here, the caches' and git's too.
			tr.reset()
			tr.judge(t, tr.repo.Exec("sh", append([]string{"-c", `ulimit -f 0; exec "$0" --json "$@"`, testkit.Binary(t)}, s.command...)...))
		})
	}
}

func TestAFullDiskIsNamed(t *testing.T) {
	r := board(t, "a").With("PULLWORK_FAULT=full:1")
	for _, args := range [][]string{{"claim", "a"}, {"next"}, {"set", "a", "priority=1"}} {
		res := r.Exec(faultsBinary(t), append(args, "--json")...)
		a := testkit.Decode[answer](t, res)
		equal(t, "it failed", res.Code > 0, true)
		mentions(t, a.Error+a.Detail, "no space left")
		mentions(t, a.Hint, "disk")
	}
}
