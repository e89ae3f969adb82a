package importer

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// repeatWith imports one text, commits that, and imports another as the same plan.
func repeatWith(t *testing.T, first, second string) *Imported {
	t.Helper()
	r := boardRepo(t)
	_, err := importText(t, r, "p.md", first)
	testkit.Must(t, err)
	r.Commit("Import")
	again, err := importText(t, r, "p.md", second)
	testkit.Must(t, err)
	return again
}

func wantListed(t *testing.T, imported *Imported, text string) {
	t.Helper()
	for _, skip := range imported.Skipped {
		if strings.Contains(skip.Reason, text) {
			return
		}
	}
	t.Errorf("%q is not among %v", text, imported.Skipped)
}

func TestATickFollowsItsTaskThroughARenumbering(t *testing.T) {
	again := repeatWith(t, "- [ ] T1 Parse\n- [ ] T2 Print\n", "- [ ] T1 Read\n- [x] T2 Parse\n- [ ] T3 Print\n")
	testkit.Same(t, "closed", again.Closed, []string{"p-t1"})
	testkit.Same(t, "unchanged", again.Unchanged, []string{"p-t2"})
}

func TestADoubtfulMatchClosesNothing(t *testing.T) {
	for first, second := range map[string]string{
		"- [ ] T1 Parse\n":               "- [x] T1 Something else\n",
		"- [ ] T1 Tidy\n- [ ] T2 Tidy\n": "- [x] T1 Tidy\n- [ ] T2 Tidy\n- [ ] T3 Tidy\n",
	} {
		again := repeatWith(t, first, second)
		testkit.Same(t, "closed", again.Closed, []string{})
		wantListed(t, again, "p-t1 is done in the plan, but stays open: its item may have come from another task")
	}
}

func TestAnInsertedTaskMakesNoCycleWithTheBoardsOrder(t *testing.T) {
	again := repeatWith(t, "- [ ] Parse\n- [ ] Print (after Parse)\n", "- [ ] Print\n- [ ] Check (after Print)\n- [ ] Parse (after Check)\n")
	testkit.Same(t, "waves", again.Waves, [][]string{{"p-parse"}, {"p-print"}, {"p-check"}})
	wantListed(t, again, "p-parse comes after p-check in the plan, but does not wait")
}

func TestATaskThatIsInsertedBeforeAFinishedOneHoldsBackTheNext(t *testing.T) {
	again := repeatWith(t, "- [x] Parse\n- [ ] Print (after Parse)\n", "- [ ] Read\n- [x] Parse (after Read)\n- [ ] Print (after Parse)\n")
	testkit.Same(t, "delayed", again.Delayed, []Delayed{{ID: "p-print", After: []string{"p-read"}}})
}

func TestTheWavesIncludeWhatThePlanWaitsOn(t *testing.T) {
	imported, err := importText(t, boardRepo(t), "p.json", `{"id": "a-1", "title": "Mine", "status": "open", "dependencies": [{"depends_on_id": "other", "type": "blocks"}]}`)
	testkit.Must(t, err)
	testkit.Same(t, "waves", imported.Waves, [][]string{{"other"}, {"a-1"}})
}
