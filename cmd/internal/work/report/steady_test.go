package report

import (
	"fmt"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/backlog"
)

// needsWhile makes a report, and calls meanwhile after each reading of the board.
func needsWhile(t *testing.T, r *testkit.Repo, meanwhile func(look int)) (needs []string, looks int) {
	t.Helper()
	ws := worktest.Open(t, r, testkit.Person)
	_, made, err := Steadily(now, func() (*backlog.View, error) {
		v, err := backlog.Read(t.Context(), ws)
		looks++
		meanwhile(looks)
		return v, err
	})
	testkit.Must(t, err)
	for _, need := range made.NeedsYou {
		needs = append(needs, need.ID+" "+string(need.Kind))
	}
	return needs, looks
}

func TestAPageThatALandingIsWritingNeedsNobody(t *testing.T) {
	r := worktest.Planned(t, "a")
	r.Page("a", "status: [")
	needs, _ := needsWhile(t, r, func(look int) {
		if look == 1 {
			r.Page("a", "status: done")
			r.Commit("Land a")
		}
	})
	testkit.Same(t, "the needs", needs, nil)
}

func TestARealNeedIsToldHoweverOftenTheTargetMoves(t *testing.T) {
	r := worktest.Planned(t, "a")
	r.Page("broken", "status: [")
	r.Commit("Plan more")
	needs, looks := needsWhile(t, r, func(int) {})
	testkit.Same(t, "the needs", needs, []string{"broken unreadable"})
	testkit.Same(t, "the looks at a quiet board", looks, 1)

	needs, looks = needsWhile(t, r, func(look int) {
		r.Write("code.txt", fmt.Sprint(look))
		r.Commit("Land more")
	})
	testkit.Same(t, "the needs", needs, []string{"broken unreadable"})
	testkit.Same(t, "the looks at a busy board", looks, 2)
}
