package vocabulary

import (
	"strings"
	"testing"

	"pullwork/markdown/internal/neutral"
)

type words = map[string][]string

func TestABoardsOwnKeyIsWrittenAndTheCommonOnesStillRead(t *testing.T) {
	keys, err := NewKeys(words{"blocked_by": {"needs", "after"}})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]neutral.Key{
		"After": neutral.KeyBlockedBy, "depends-on": neutral.KeyBlockedBy, "claimed_by": neutral.KeyOther,
	} {
		if got := keys.Of(name); got != want {
			t.Errorf("%s is %q, want %q", name, got.Name(), want.Name())
		}
	}
	if got := keys.Name(neutral.KeyBlockedBy) + " " + keys.Name(neutral.KeyLabels); got != "needs labels" {
		t.Errorf("the keys are written as %s", got)
	}
	if !keys.Matches("Due Date", neutral.KeyOther, "due_date") || keys.Matches("team", neutral.KeyOther, "due_date") {
		t.Error("keys without a neutral meaning are not told apart by name")
	}
}

func TestCheckKeyName(t *testing.T) {
	for name, valid := range map[string]bool{"due date": true, "_a.b-é": true, "-a": false, "a:b": false, "": false} {
		if err := CheckKeyName(name); (err == nil) != valid {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestAPriorityWithoutAWordIsWrittenAsTheNearest(t *testing.T) {
	own := words{"2": {"high", "soon"}, "4": {"low"}}
	for _, c := range []struct {
		digits     bool
		word, want string
	}{
		{false, "critical", "high"},
		{false, "3", "low"},
		{false, "SOON", "soon"},
		{true, "critical", "1"},
		{true, "P1", "high"},
	} {
		priorities, err := NewPriorities(own, c.digits)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := priorities.Spell(c.word); got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func statuses(t *testing.T, w Workflow, own words) *Statuses {
	t.Helper()
	s, err := NewStatuses(w, own, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyAToolWithFixedStatusesCallsCancelledWorkDone(t *testing.T) {
	fixed := statuses(t, Workflow{}, words{"todo": {"open"}, "done": {"closed"}})
	if got, err := fixed.Spell("cancelled", "open"); got != "closed" {
		t.Errorf("got %q, %v", got, err)
	}
	columns := statuses(t, Workflow{Columns: []string{"Open", "Closed"}}, nil)
	if _, err := columns.Spell("cancelled", "Open"); err == nil || !strings.Contains(err.Error(), "use one of todo, done,") {
		t.Errorf("got %v", err)
	}
}

func TestAPageKeepsItsWordForTheStatusThatItHas(t *testing.T) {
	s := statuses(t, Workflow{Columns: []string{"To Do", "Done"}, AnyCase: true}, nil)
	for change, want := range map[[2]string]string{
		{"todo", "Open"}: "Open", {"todo", "Done"}: "To Do", {"To do", "Done"}: "To do", {"TO DO", "Done"}: "To Do",
	} {
		if got, err := s.Spell(change[0], change[1]); got != want {
			t.Errorf("%q: got %q and %v, want %q", change, got, err, want)
		}
	}
}

func TestOnlyFinishingSkipsReview(t *testing.T) {
	s := statuses(t, Workflow{
		Columns: []string{"todo", "doing", "review", "blocked", "done"},
		Moves:   words{"todo": {"doing"}, "doing": {"review"}, "review": {"blocked", "done"}},
	}, nil)
	for to, allowed := range map[string]bool{"review": true, "done": true, "blocked": false, "elsewhere": true} {
		if err := s.CheckMove("todo", to); (err == nil) != allowed {
			t.Errorf("to %s: %v", to, err)
		}
	}
}
