package modeltest

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/dev/life"
	"pullwork/selection"
)

// happen holds the phases to the manual, after events that the model has brought about for an item.
func (w *world) happen(t *rapid.T, it *item, events ...life.Event) {
	it.events = append(it.events, events...)
	w.checkPhases(t)
}

// checkPhases requires that the manual's table of events leads from each item's last phase to its new one.
func (w *world) checkPhases(t *rapid.T) {
	shown := w.run(t, person, []int{0}, "list", "--all").Items
	slices.SortFunc(shown, func(a, b shownItem) int { return strings.Compare(a.ID, b.ID) }) // blockers come first
	for _, got := range shown {
		it := w.item(got.ID)
		w.followEarlyTick(t, it, got.Phase)
		want := w.mayBe(t, it)
		if !slices.Contains(want, got.Phase) {
			t.Fatalf("%+v is now %s, but the manual leads to %s", it, got.Phase, want)
		}
		if got.Phase != it.phase {
			w.seen["became "+string(got.Phase)]++
		}
		it.phase = got.Phase
		it.events = nil
	}
}

// followEarlyTick is for finished work whose code main has got without its page. If that page was
// closed and opened again there, the item counts as merged and then reopened.
func (w *world) followEarlyTick(t *rapid.T, it *item, shown selection.Phase) {
	open := shown == selection.PhaseReady || shown == selection.PhaseBlocked
	if !open || !it.ticked || !it.finished || w.merged(it) || w.lacksWork(t, it) {
		return
	}
	*it = item{id: it.id, blocker: it.blocker, phase: it.phase, branch: it.branch, events: []life.Event{life.Merged, life.Reopened}}
}

// A prospect is the phases that an item may be in, as far as events have been followed.
type prospect struct {
	table  life.Table
	phases []selection.Phase
}

// oneOf follows an event that has happened, of which the model knows only that it is among these.
func (p *prospect) oneOf(events ...life.Event) {
	var after []selection.Phase
	for _, phase := range p.phases {
		for _, event := range events {
			after = append(after, p.table.After(event, phase)...)
		}
	}
	p.phases = slices.Compact(slices.Sorted(slices.Values(after)))
}

// perhaps follows an event that the model cannot rule out.
func (p *prospect) perhaps(event life.Event) {
	before := p.phases
	p.oneOf(event)
	p.phases = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, p.phases))))
}

// mayBe returns the phases that an item may have reached: by the events that were brought
// about for it, and by those that follow from time and from what was done to branches.
func (w *world) mayBe(t *rapid.T, it *item) []selection.Phase {
	p := &prospect{table: w.table, phases: []selection.Phase{it.phase}}
	for _, event := range it.events {
		p.oneOf(event)
	}
	if w.live(it) {
		return p.phases
	}
	lacksWork := w.lacksWork(t, it)
	switch {
	case it.finished:
		p.oneOf(life.Finished) // its holder may have only edited the page
	case w.guarded(it):
		return p.phases
	case lacksWork:
		p.oneOf(life.LeftWork)
	default:
		p.oneOf(life.LeftWork, life.LeftNothing) // the model does not follow uncommitted files
	}
	if !lacksWork {
		p.perhaps(life.WorkGone)
	}
	if it.branch != "" {
		p.perhaps(life.WorkAppeared)
	}
	if w.merged(it) {
		w.followClosing(p, it, lacksWork)
	}
	if it.blocker != nil {
		w.followBlocker(p, it)
	}
	return p.phases
}

// followClosing follows the merge of an item's page, which may have come by another branch than its last.
func (w *world) followClosing(p *prospect, it *item, lacksWork bool) {
	if lacksWork {
		p.oneOf(life.ClosedWithWork)
		return
	}
	if it.wasReturned {
		p.perhaps(life.ClosedWithWork) // its last holder may have left files uncommitted
	}
	p.perhaps(life.Merged)
	p.oneOf(life.ClosedWithNone, life.ClosedWithWork)
	p.phases = slices.DeleteFunc(p.phases, func(phase selection.Phase) bool {
		return phase != selection.PhaseClosed && (phase != selection.PhaseStranded || !it.wasReturned)
	})
}

func (w *world) followBlocker(p *prospect, it *item) {
	switch {
	case it.blocker.phase == selection.PhaseClosed:
		p.oneOf(life.Unblocked)
	case w.merged(it.blocker), it.returned && it.blocker.finished: // returned work does not wait for what is on its own branch
		p.perhaps(life.Unblocked)
		p.perhaps(life.Blocked)
	default:
		p.oneOf(life.Blocked)
	}
}

// lacksWork reports whether main is known to lack a file that the item's holder committed.
func (w *world) lacksWork(t *rapid.T, it *item) bool {
	if _, exists := w.worktrees[it.work]; !exists {
		return false
	}
	added := w.main.Exec("git", "diff", "--name-only", "--no-renames", "--diff-filter=A", "main", it.work, "--", "src")
	if added.Code != 0 {
		t.Fatal(added)
	}
	return slices.ContainsFunc(strings.Fields(added.Stdout), func(file string) bool { return w.writtenFor[file] == it })
}

// tick closes the page of an item that has work, sees that nobody takes it for landed, and opens it again.
func (w *world) tick(t *rapid.T, _ *agent) {
	strands := func(it *item) bool {
		return w.table.Applies(life.ClosedWithWork, it.phase) && !w.merged(it) && w.lacksWork(t, it)
	}
	it := w.some(t, strands)
	if !strands(it) {
		return
	}
	w.setOnMain(t, it, "todo", "done")
	w.happen(t, it, life.ClosedWithWork)
	report := w.run(t, person, []int{0}, "report")
	if !slices.Contains(report.NeedsYou, named{it.id}) || slices.Contains(report.Landed, named{it.id}) {
		t.Fatalf("%+v was ticked, and the report needs %v and has landed %v", it, report.NeedsYou, report.Landed)
	}
	for _, e := range w.run(t, person, []int{0, 3}, "land", "--dry-run").Items {
		if e.ID == it.id && e.Outcome == "landed" {
			t.Fatalf("%+v was ticked, and would be called landed", it)
		}
	}
	w.setOnMain(t, it, "done", "todo")
	it.ticked = true
	w.happen(t, it, life.Reopened)
}

func (w *world) setOnMain(t *rapid.T, it *item, from, to string) {
	page := "tasks/" + it.id + ".md"
	w.main.Write(page, strings.Replace(w.main.Read(page), "status: "+from, "status: "+to, 1))
	w.git(t, "", "commit", "-qm", "Set "+to, page)
}
