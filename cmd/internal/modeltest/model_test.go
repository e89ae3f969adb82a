package modeltest

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/dev/life"
	"pullwork/cmd/internal/testkit"
	"pullwork/selection"
)

const (
	term  = 30 * time.Minute
	grace = time.Minute
)

func TestMain(m *testing.M) {
	settings := map[string]string{"rapid.seed": "1", "rapid.checks": "4", "rapid.steps": "30", "rapid.nofailfile": "true"}
	if testkit.Soak() {
		settings["rapid.checks"], settings["rapid.steps"] = "300", "60"
	}
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// TestModelSoak is brief unless the soak is asked for.
func TestModelSoak(t *testing.T) {
	histories, seen := 0, map[string]int{}
	rapid.Check(t, func(rt *rapid.T) {
		w := newWorld(t, seen)
		defer os.RemoveAll(filepath.Dir(w.main.Dir))
		rt.Repeat(w.actions())
		w.drain(rt)
		histories++
	})
	t.Logf("%d histories: %v", histories, seen)
}

// An item is what the model knows of a page.
type item struct {
	id      string
	blocker *item
	// phase is the last that the tool showed, and events are those brought about since.
	phase  selection.Phase
	events []life.Event
	// branch is where its last holder worked.
	branch string
	// holder has the lease, live or lapsed.
	holder   string
	until    time.Time
	finished bool
	// work is the branch with a holder's commits that main lacks.
	work string
	// copies are the branches that were made from that one, for other items, after its last commit.
	copies []string
	// question is the open one. returned is set from a return until the item is merged.
	question string
	returned bool
	// wasReturned is set once it has been returned, and conflicted once that was for a conflict.
	wasReturned, conflicted bool
	// wasRefused is set once the gate has returned it.
	wasRefused bool
	// ticked is set once its page has been closed on main by hand, and opened again.
	ticked bool
	// unread has, for each return since it was last finished, what its handoff must say.
	unread [][]string
}

type agent struct{ actor, branch string }

var person = &agent{actor: testkit.Person}

type world struct {
	table  life.Table
	main   *testkit.Repo
	now    time.Time
	items  []*item
	agents []*agent
	// worktrees has every branch but main, with its folder, or "" if that was removed.
	worktrees map[string]string
	names     int
	// files are all that were written, and referee is the check since the commit start.
	files   map[string]string
	referee testkit.Referee
	start   string
	// writtenFor has the item that a file's writer held, if any.
	writtenFor map[string]*item
	// seen counts what happened, over all histories.
	seen map[string]int
}

func newWorld(t *testing.T, seen map[string]int) *world {
	table, err := life.Read(filepath.Join(testkit.Root(t), "docs", "phases.md"))
	if err != nil {
		t.Fatal(err)
	}
	w := &world{
		table: table, main: testkit.NewRepo(t), seen: seen,
		worktrees: map[string]string{}, files: map[string]string{}, writtenFor: map[string]*item{},
	}
	w.now, _ = time.Parse(time.RFC3339, testkit.Now) // a constant
	w.main.Config(testkit.AcceptGaps)
	for n := range 6 {
		it := &item{id: fmt.Sprint("item-", n), phase: selection.PhaseReady}
		lines := []string{"status: todo"}
		if n >= 4 {
			it.blocker = w.items[n-4]
			it.phase = selection.PhaseBlocked
			lines = append(lines, "blocked_by: ["+it.blocker.id+"]")
		}
		w.main.Page(it.id, lines...)
		w.items = append(w.items, it)
	}
	w.main.Write("notes", "")
	w.main.Write(".gitignore", "/gen/\n/build/\n")
	w.main.Write(hot, "at first\n")
	w.start, w.referee = w.main.Commit("Add the board"), testkit.NewReferee(w.main)
	for range 3 {
		w.agents = append(w.agents, w.newAgent())
	}
	return w
}

func (w *world) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *world) newAgent() *agent {
	a := &agent{actor: w.name("agent:"), branch: w.name("branch-")}
	w.worktrees[a.branch] = w.main.Worktree(a.branch).Dir
	return a
}

// in is the worktree of a branch, or the main one for "", at the model's time.
func (w *world) in(branch string) *testkit.Repo {
	return w.main.In(w.worktrees[branch]).At(w.now.Format(time.RFC3339))
}

func (w *world) branches() []string { return slices.Sorted(maps.Keys(w.worktrees)) }

type claim struct {
	ID, Branch, Worktree string
	ClaimedBy            string `json:"claimed_by"`
}

type shownItem struct {
	ID, Outcome, Reason, Branch, Message string
	Phase                                selection.Phase
	Claim                                claim
	Question                             struct{ Text string }
	Returned                             struct{ Reason string }
}

type named struct{ ID string }

type answer struct {
	Reason, Artifact string
	Items            []shownItem
	Skipped          []struct{ ID, Reason string }
	Claims           []claim
	Returned         struct{ Branch, Reason string }
	NeedsYou         []named `json:"needs_you"`
	Landed           []named
}

// run runs the tool as an agent, and requires one of codes.
func (w *world) run(t *rapid.T, a *agent, codes []int, args ...string) (got answer) {
	result := w.in(a.branch).Actor(a.actor).Run(append(args, "--json")...)
	t.Logf("%s, %s on %q: %q exited %d", w.now.Format(time.DateTime), a.actor, a.branch, args, result.Code)
	if err := json.Unmarshal([]byte(result.Stdout), &got); err != nil || !slices.Contains(codes, result.Code) {
		t.Fatalf("want an exit code among %v, but %s", codes, result)
	}
	return got
}

func (w *world) git(t *rapid.T, branch string, args ...string) {
	t.Logf("on %q: git %q", branch, args)
	if result := w.in(branch).With(testkit.ByHand).Exec("git", args...); result.Code != 0 {
		t.Fatal(result)
	}
}

func (w *world) heldBy(a *agent) *item {
	if at := slices.IndexFunc(w.items, func(it *item) bool { return it.holder == a.actor }); at >= 0 {
		return w.items[at]
	}
	return nil
}

func (w *world) item(id string) *item {
	return w.items[slices.IndexFunc(w.items, func(it *item) bool { return it.id == id })]
}

func (w *world) live(it *item) bool { return it.holder != "" && w.now.Before(it.until) }

func (w *world) guarded(it *item) bool { return it.holder != "" && w.now.Before(it.until.Add(grace)) }

func (w *world) merged(it *item) bool {
	return strings.Contains(w.main.Read("tasks/"+it.id+".md"), "status: done")
}

// occupied reports whether a live lease of another agent than a is on branch.
func (w *world) occupied(t *rapid.T, branch string, a *agent) bool {
	return slices.ContainsFunc(w.run(t, &agent{actor: "agent:observer"}, []int{0}, "claims").Claims, func(c claim) bool {
		return c.Branch == branch && c.ClaimedBy != a.actor
	})
}

// waitsItsTurn reports whether a pass may leave an item that is on offer, by the rules in docs/fleet.md.
func (w *world) waitsItsTurn(t *rapid.T, it *item, a *agent, got answer) bool {
	return w.awaitsRedo(it, got) || w.awaitsBranch(t, it, a)
}

// awaitsBranch reports whether an item was returned on a branch on which another agent than a
// works. Items that share one are mended one at a time.
func (w *world) awaitsBranch(t *rapid.T, it *item, a *agent) bool {
	return it.returned && w.occupied(t, w.run(t, person, []int{0}, "show", it.id).Returned.Branch, a)
}

// awaitsRedo reports whether a pass left an item for an overlap, while a conflict is being redone.
func (w *world) awaitsRedo(it *item, got answer) bool {
	return slices.Contains(got.Skipped, struct{ ID, Reason string }{it.id, "overlap"}) &&
		slices.ContainsFunc(w.items, func(other *item) bool { return other.conflicted && !w.merged(other) })
}

// sweepMerged ends the lapsed lease of an agent whose item was merged under it, as any pass may.
func (w *world) sweepMerged(t *rapid.T) {
	for _, a := range w.agents {
		if it := w.heldBy(a); it != nil && !w.live(it) && w.merged(it) {
			w.run(t, person, []int{0}, "sweep")
			it.holder = ""
		}
	}
}

// pull runs a pass, holds its answer to the promises, and returns what it took.
func (w *world) pull(t *rapid.T, a *agent, flags ...string) *item {
	w.checkPhases(t)
	got := w.run(t, a, []int{0, 3, 4}, append([]string{"next"}, flags...)...)
	reclaims := slices.Contains(flags, "--reclaim")
	busy := w.heldBy(a) != nil
	event := life.Taken
	if reclaims {
		event = life.Reclaimed
	}
	if busy != (got.Reason == "wip_limit") {
		t.Fatalf("the reason is %q, and the agent holds %+v", got.Reason, w.heldBy(a))
	}
	if len(got.Items) == 0 {
		for _, it := range w.items {
			if !busy && w.table.Applies(event, it.phase) && !w.waitsItsTurn(t, it, a, got) {
				t.Fatalf("%+v is open and nobody's, but the pass ended in %s", it, got.Reason)
			}
		}
		return nil
	}
	taken := got.Items[0].Claim
	it := w.item(taken.ID)
	resumes := reclaims || it.returned
	// In the worktree where its blocker was finished, it is not blocked.
	stacked := it.phase == selection.PhaseBlocked && it.blocker.finished
	if stacked {
		it.events = append(it.events, life.Unblocked)
	}
	switch {
	case !stacked && !w.table.Applies(event, it.phase):
		t.Fatalf("%+v was offered, though the manual does not list its phase for: %s", it, event)
	case it.work != "" && resumes && taken.Branch != it.work && w.occupied(t, it.work, a):
		// Two live agents never share a worktree, so the work comes on a branch of its own.
		w.git(t, "", "merge-base", "--is-ancestor", it.work, taken.Branch)
		for _, other := range w.items {
			if other != it && (other.work == it.work || slices.Contains(other.copies, it.work)) {
				other.copies = append(other.copies, taken.Branch)
			}
		}
		it.work = taken.Branch
		w.seen["resumed on a new branch"]++
	case it.work != "" && (!resumes || taken.Branch != it.work):
		t.Fatalf("%+v was offered on %s, without its work", it, taken.Branch)
	case it.work != "":
		w.seen["resumed with commits"]++
	}
	w.followSiblings(t, it)
	w.seen["taken"]++
	it.holder = a.actor
	it.until = w.now.Add(term)
	it.branch = taken.Branch
	a.branch = taken.Branch
	w.worktrees[taken.Branch] = taken.Worktree
	w.happen(t, it, event)
	if it.returned {
		w.checkHandoff(t, it, got.Artifact)
		w.mend(t, a.branch)
	}
	return it
}

// check runs after every step.
func (w *world) check(t *rapid.T) {
	w.checkPhases(t)
	w.sweepMerged(t)
	w.checkLeases(t)
	w.checkTarget(t)
	w.checkFiles(t)
	w.checkWords(t)
}

// checkLeases holds the live leases equal to the model's.
func (w *world) checkLeases(t *rapid.T) {
	var got, want []string
	for _, c := range w.run(t, &agent{actor: "agent:observer"}, []int{0}, "claims").Claims {
		got = append(got, c.ID+" "+c.ClaimedBy)
	}
	for _, it := range w.items {
		if w.live(it) {
			want = append(want, it.id+" "+it.holder)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the live leases are %q, want %q", got, want)
	}
}

// drain lets every agent die, and a newcomer finish the board, with nothing merged by hand.
func (w *world) drain(t *rapid.T) {
	w.now = w.now.Add(term + grace)
	w.agents = []*agent{w.newAgent()}
	w.mend(t, "")
	for _, it := range w.items {
		if it.question != "" {
			w.answerFor(t, it)
		}
	}
	for rounds, moved := 0, true; moved && rounds < 5*len(w.items); rounds++ {
		for newcomer := w.agents[0]; w.pull(t, newcomer, "--reclaim", "--worktree") != nil; {
			if !w.heldBy(newcomer).wasReturned && rapid.Bool().Draw(t, "frail") {
				w.weaken(t, newcomer.branch)
			}
			w.finish(t, newcomer, w.heldBy(newcomer))
			w.commit(t, newcomer.branch)
		}
		moved = w.landAll(t)
	}
	w.check(t)
	// A page that came to main by another branch strands its item, and others may wait for that.
	needed := w.run(t, person, []int{0}, "report").NeedsYou
	awaitsRuling := slices.ContainsFunc(w.items, func(it *item) bool {
		return it.phase == selection.PhaseStranded && slices.Contains(needed, named{it.id})
	})
	for _, it := range w.items {
		waits := it.phase == selection.PhaseFinished || it.phase == selection.PhaseBlocked
		switch {
		case w.merged(it):
		case waits && awaitsRuling:
			w.seen["left to a person"]++
		default:
			t.Fatalf("%+v is lost", it)
		}
	}
}
