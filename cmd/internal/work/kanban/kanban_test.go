package kanban

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/edit"
	"pullwork/selection"
)

// boardRepo has an item in each column, and three that are ready.
func boardRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("idea", "status: backlog")
	r.Page("after", "blocked_by: [urgent]")
	r.Page("urgent", "priority: 1", "labels: [auth]", "title: Rotate the keys")
	r.Page("usual", "priority: 3", "labels: [auth, web]")
	r.Page("minor", "priority: 5", "milestone: v2")
	r.Page("held")
	r.Page("reviewed", "status: review")
	r.Page("closed", "status: done")
	r.Commit("Plan")
	r.Actor("agent:a").OK("claim", "held")
	return r
}

func layOut(t *testing.T, r *testkit.Repo, req Request) *Overview {
	t.Helper()
	overview, err := LayOut(t.Context(), worktest.Open(t, r, testkit.Person), req)
	testkit.Must(t, err)
	return overview
}

func ids(cards Cards) string {
	var all []string
	for _, card := range cards.Cards {
		all = append(all, card.ID)
	}
	return strings.Join(all, " ")
}

// placed has the ids in each column that has some.
func placed(overview *Overview) map[ColumnID]string {
	found := map[ColumnID]string{}
	for _, column := range overview.Columns {
		if len(column.Cards.Cards) > 0 {
			found[column.ID] = ids(column.Cards)
		}
	}
	return found
}

func TestCardsArePlacedByStatusBlockersAndLeases(t *testing.T) {
	overview := layOut(t, boardRepo(t), Request{})
	testkit.Same(t, "columns", placed(overview), map[ColumnID]string{
		ColumnBacklog:    "idea",
		ColumnBlocked:    "after",
		ColumnReady:      "urgent usual minor",
		ColumnInProgress: "held",
		ColumnReview:     "reviewed",
		ColumnDone:       "closed",
	})
	testkit.Same(t, "working", ids(overview.Working), "held")
	testkit.Same(t, "next", overview.Next.ID, "urgent")
	testkit.Same(t, "labels", overview.Labels, []string{"auth", "web"})
	testkit.Same(t, "milestones", overview.Milestones, []string{"v2"})
}

func TestSearchAndFiltersNarrowOnlyTheColumns(t *testing.T) {
	r := boardRepo(t)
	for name, c := range map[string]struct {
		req  Request
		want map[ColumnID]string
	}{
		"a label":            {Request{Filter: api.Filter{Labels: []string{"auth"}}}, map[ColumnID]string{ColumnReady: "urgent usual"}},
		"words in any order": {Request{Search: "KEYS rotate"}, map[ColumnID]string{ColumnReady: "urgent"}},
		"every word":         {Request{Search: "keys web"}, nil},
		"a holder":           {Request{Search: "agent:a"}, map[ColumnID]string{ColumnInProgress: "held"}},
		"a need":             {Request{Stuck: ToReview}, map[ColumnID]string{ColumnReview: "reviewed"}},
	} {
		overview := layOut(t, r, c.req)
		testkit.Same(t, name, placed(overview), c.want)
		testkit.Same(t, "working, with "+name, ids(overview.Working), "held")
	}
}

func TestALimitCutsTheCardsAndNotTheTotal(t *testing.T) {
	r := boardRepo(t)
	for want, req := range map[string]Request{
		"urgent":       {Limit: 1},
		"urgent usual": {Limit: 1, Limits: map[ColumnID]int{ColumnReady: 2}},
	} {
		shown := layOut(t, r, req).Columns
		ready := shown[slices.IndexFunc(shown, func(c Column) bool { return c.ID == ColumnReady })]
		testkit.Same(t, "cards", ids(ready.Cards), want)
		testkit.Same(t, "total", ready.Total, 3)
	}
}

func TestARequestThatCannotBeMeantIsRefused(t *testing.T) {
	ws := worktest.Open(t, boardRepo(t), testkit.Person)
	for _, req := range []Request{
		{Limit: -1},
		{Limits: map[ColumnID]int{ColumnDone: -1}},
		{Limits: map[ColumnID]int{"attic": 1}},
		{Stuck: "badly"},
	} {
		_, err := LayOut(t.Context(), ws, req)
		worktest.Refused(t, err, api.ReasonBadUsage)
	}
}

func TestAMoveWritesTheStatusAndSaysWhereTheCardShows(t *testing.T) {
	r := boardRepo(t)
	for _, c := range []struct {
		id        string
		to, shows ColumnID
		status    selection.Status
		changed   bool
	}{
		{"idea", ColumnReady, ColumnReady, selection.Todo, true},
		{"usual", ColumnReady, ColumnReady, selection.Todo, false},
		{"minor", ColumnDone, ColumnDone, selection.Done, true},
		{"minor", ColumnBacklog, ColumnBacklog, selection.Backlog, true},
		{"after", ColumnReady, ColumnBlocked, selection.Todo, false},
	} {
		moved, err := MoveCard(t.Context(), worktest.Open(t, r, testkit.Person), edit.Named(c.id), c.to)
		testkit.Must(t, err)
		warned := slices.ContainsFunc(moved.Warnings, func(w api.Warning) bool { return w.Reason == api.ReasonOtherColumn })
		what := c.id + " to " + string(c.to)
		testkit.Same(t, what+": column", moved.Column, c.shows)
		testkit.Same(t, what+": status", moved.Status, c.status)
		testkit.Same(t, what+": changed", moved.Changed, c.changed)
		testkit.Same(t, what+": warned", warned, c.shows != c.to)
	}
}

func TestAMoveIsRefusedOnceTheItemHasChangedHands(t *testing.T) {
	r := boardRepo(t)
	seen := layOut(t, r, Request{}).Next
	before := r.Read(seen.Path)
	r.Actor("agent:b").OK("claim", seen.ID)

	_, err := MoveCard(t.Context(), worktest.Open(t, r, testkit.Person), edit.Subject{Name: seen.ID, LeaseTag: seen.LeaseTag}, ColumnBacklog)
	worktest.Refused(t, err, api.ReasonLeaseChanged)
	testkit.Same(t, "the page", r.Read(seen.Path), before)
}

func TestARenewalFromACardKeepsTheLengthOfTheLease(t *testing.T) {
	r := boardRepo(t)
	_, err := ClaimCard(t.Context(), worktest.Open(t, r, testkit.Person), "usual", "5h")
	testkit.Must(t, err)
	r = r.At("2026-10-19T10:00:00Z")
	_, err = ClaimCard(t.Context(), worktest.Open(t, r, testkit.Person), "usual", "")
	testkit.Must(t, err)

	working := layOut(t, r, Request{}).Working
	testkit.Same(t, "working", ids(working), "usual")
	testkit.Same(t, "the end", working.Cards[0].Claim.ExpiresAt, time.Date(2026, 10, 19, 15, 0, 0, 0, time.UTC))
}
