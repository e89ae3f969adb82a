package life

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"pullwork/selection"
)

func readTable(t *testing.T) Table {
	t.Helper()
	table, err := Read("../../../../docs/phases.md")
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// reachable has one world of each shape that the steps can lead to. Tests change only copies.
var reachable = sync.OnceValue(explore)

func explore() []*world {
	worlds := []*world{new(newWorld(selection.Todo)), new(newWorld(selection.Backlog))}
	seen := map[shape]bool{worlds[0].shape(): true, worlds[1].shape(): true}
	for at := 0; at < len(worlds); at++ {
		for _, s := range steps {
			next := worlds[at].copy()
			if s.do(next) && !seen[next.shape()] {
				next.story += ", " + s.name
				seen[next.shape()] = true
				worlds = append(worlds, next)
			}
		}
	}
	return worlds
}

func isBelowBacklog(phase selection.Phase) bool {
	return slices.Contains([]selection.Phase{selection.PhaseBlocked, selection.PhaseAbandoned, selection.PhaseReturned, selection.PhaseReady}, phase)
}

// allowed returns the phases that the manual allows once a step has led from one world to another.
func allowed(table Table, s step, before, after *world) []selection.Phase {
	phase := before.state().Phase
	closedWhileHeld := before.holder() != nil && before.status.Finished()
	switch {
	case closedWhileHeld && after.holder() == nil && after.work:
		return []selection.Phase{selection.PhaseStranded}
	case closedWhileHeld && after.holder() == nil:
		return []selection.Phase{selection.PhaseClosed}
	case s.event == "":
		return []selection.Phase{phase}
	}
	phases := table.After(s.event, phase)
	if after.status == selection.Backlog && slices.ContainsFunc(phases, isBelowBacklog) {
		return append([]selection.Phase{selection.PhaseBacklog}, slices.DeleteFunc(slices.Clone(phases), isBelowBacklog)...)
	}
	return phases
}

func TestEveryEventInEveryStateLeadsWhereTheManualSays(t *testing.T) {
	table := readTable(t)
	seen := map[Event]*Rule{}
	for event := range table.Rules {
		seen[event] = &Rule{}
	}
	worlds := reachable()
	for _, before := range worlds {
		from := before.state().Phase
		for _, s := range steps {
			after := before.copy()
			applies := s.event != "" && table.Applies(s.event, from)
			if !s.do(after) {
				if applies && s.always {
					t.Fatalf("%s: %q is refused in %s", before.story, s.name, from)
				}
				continue
			}
			to := after.state().Phase
			if want := allowed(table, s, before, after); !slices.Contains(want, to) {
				t.Fatalf("%s: %q leads from %s to %s, want %s", before.story, s.name, from, to, want)
			}
			if applies {
				seen[s.event].From = append(seen[s.event].From, from)
				seen[s.event].To = append(seen[s.event].To, to)
			}
		}
	}
	for event, rule := range table.Rules {
		for _, phase := range rule.From {
			if !slices.Contains(seen[event].From, phase) {
				t.Errorf("%q never happens in %s", event, phase)
			}
		}
		for _, phase := range rule.To {
			if !slices.Contains(seen[event].To, phase) {
				t.Errorf("%q never leads to %s", event, phase)
			}
		}
	}
	t.Logf("%d states, each against %d steps", len(worlds), len(steps))
}

// firstThatFits is the manual's table of phases, read from the top.
func firstThatFits(w *world) selection.Phase {
	r := &w.record
	targetHasIt := r.Merge != nil && w.wasClosed && !w.work
	switch {
	case w.holder() != nil:
		return selection.PhaseHeld
	case w.status.Finished() && w.work:
		return selection.PhaseStranded
	case r.Merge != nil && !targetHasIt:
		return selection.PhaseFinished
	case w.status.Finished():
		return selection.PhaseClosed
	case r.Question != nil:
		return selection.PhaseAsking
	case w.status == selection.Review:
		return selection.PhaseInReview
	case w.status == selection.Backlog:
		return selection.PhaseBacklog
	case w.blocked:
		return selection.PhaseBlocked
	case r.Lease != nil && w.work:
		return selection.PhaseAbandoned
	case r.Return != nil && r.Merge == nil:
		return selection.PhaseReturned
	}
	return selection.PhaseReady
}

func TestEveryStateIsInTheFirstPhaseThatFits(t *testing.T) {
	unseen := readTable(t).Needs
	for _, w := range reachable() {
		got := w.state().Phase
		if want := firstThatFits(w); got != want {
			t.Fatalf("%s: it is %s, want %s", w.story, got, want)
		}
		delete(unseen, got)
	}
	if len(unseen) > 0 {
		t.Errorf("no state is in %v", unseen)
	}
}

func TestEveryStateNeedsAPersonWhenTheManualSays(t *testing.T) {
	table := readTable(t)
	for _, w := range reachable() {
		st := w.state()
		words, listed := table.Needs[st.Phase]
		if !listed {
			t.Fatalf("%s: the manual has no phase %s", w.story, st.Phase)
		}
		gaveUp := w.record.Failure() != "" && strings.Contains(words, "a run gave up")
		want := words == "always" || strings.HasPrefix(words, "unless a live run") || gaveUp
		if need := st.Need(unattended{st}); (need != selection.NoNeed) != want {
			t.Fatalf("%s: it is %s, and its need is %d; the manual says %q", w.story, st.Phase, need, words)
		}
	}
}

func TestNoStateForgetsWhereUnlandedWorkIs(t *testing.T) {
	for _, w := range reachable() {
		if st := w.state(); w.work && st.Started == nil && st.Stranded == nil {
			t.Fatalf("%s: it is %s, and nothing points to its branch", w.story, st.Phase)
		}
	}
}
