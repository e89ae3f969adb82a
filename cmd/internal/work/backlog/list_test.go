package backlog

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

func boardRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("login", "priority: 2", "labels: [Auth, web]", "milestone: V2")
	r.Page("auth/tokens", "priority: 1", "labels: [auth]")
	r.Page("authors", "priority: 4", "assignee: agent:docs")
	r.Page("logout", "priority: 2", "blocked_by: [login]")
	r.Page("signup", "priority: 1", "status: done")
	r.Page("broken", "status: [")
	r.Commit("Plan")
	return r
}

func idsIn(list *ItemList) string {
	var all []string
	for _, item := range list.Items {
		all = append(all, item.ID)
	}
	return strings.Join(all, " ")
}

func TestAListHasReadyItemsByRankThenOpenOnesThenFinishedOnes(t *testing.T) {
	ws := worktest.Open(t, boardRepo(t), testkit.Person)
	for _, c := range []struct {
		req   ListRequest
		want  string
		total int
	}{
		{ListRequest{}, "tokens login authors logout", 4},
		{ListRequest{Ready: true}, "tokens login authors", 3},
		{ListRequest{All: true}, "tokens login authors logout signup", 5},
		{ListRequest{Limit: 2}, "tokens login", 4},
		{ListRequest{Limit: 9}, "tokens login authors logout", 4},
	} {
		list, err := List(t.Context(), ws, c.req)
		testkit.Must(t, err)
		testkit.Same(t, "items", idsIn(list), c.want)
		testkit.Same(t, "total of "+c.want, list.Total, c.total)
		testkit.Same(t, "unreadable pages", len(list.Problems), 1)
	}
}

func TestAnItemPassesAFilterIfItFitsEveryField(t *testing.T) {
	ws := worktest.Open(t, boardRepo(t), testkit.Person)
	for _, c := range []struct {
		filter api.Filter
		want   string
	}{
		{api.Filter{Priorities: []string{"2", "4"}}, "login authors logout"},
		{api.Filter{Priorities: []string{"critical"}}, "tokens"},
		{api.Filter{Labels: []string{"AUTH"}}, "tokens login"},
		{api.Filter{Labels: []string{"auth", "web"}}, "login"},
		{api.Filter{Milestone: "v2"}, "login"},
		{api.Filter{Assignee: "agent:docs"}, "authors"},
		{api.Filter{Under: "auth"}, "tokens"},
		{api.Filter{Under: "tasks/auth"}, "tokens"},
		{api.Filter{Under: "auth", Milestone: "v2"}, ""},
	} {
		list, err := List(t.Context(), ws, ListRequest{Filter: c.filter})
		testkit.Must(t, err)
		testkit.Same(t, c.filter.String(), idsIn(list), c.want)
	}
}

func TestAListThatCannotBeMeantIsRefused(t *testing.T) {
	ws := worktest.Open(t, boardRepo(t), testkit.Person)
	for _, req := range []ListRequest{
		{Ready: true, All: true},
		{Limit: -1},
		{Filter: api.Filter{Priorities: []string{"soonish"}}},
	} {
		_, err := List(t.Context(), ws, req)
		worktest.Refused(t, err, api.ReasonBadUsage)
	}
}

func TestAnItemIsFoundByItsIDItsPathOrItsRef(t *testing.T) {
	r := boardRepo(t)
	for _, c := range []struct{ dir, name string }{
		{".", "tokens"},
		{".", "kiwi:tokens"},
		{".", "tasks/auth/tokens.md"},
		{".", r.Path("tasks/auth/tokens.md")},
		{"tasks", "auth/tokens.md"},
		{"tasks/auth", "./tokens.md"},
	} {
		detail, err := Show(t.Context(), worktest.Open(t, r.In(c.dir), testkit.Person), c.name)
		testkit.Must(t, err)
		testkit.Same(t, c.name, detail.Path, "tasks/auth/tokens.md")
	}
}

func TestANameThatMeansNoOneItemIsRefused(t *testing.T) {
	r := boardRepo(t)
	r.Page("old/login")
	ws := worktest.Open(t, r, testkit.Person)
	for name, want := range map[string]api.Reason{" ": api.ReasonBadUsage, "login": api.ReasonDuplicateID, "nothing": api.ReasonNotFound} {
		_, err := Show(t.Context(), ws, name)
		worktest.Refused(t, err, want)
	}
	_, err := Show(t.Context(), ws, "tokns")
	worktest.Refused(t, err, api.ReasonNotFound)
	testkit.Same(t, "the hint", api.AsError(err).Hint.String(), "did you mean tokens?")
}

func TestTheClassDependsOnWhoAsksAndWhen(t *testing.T) {
	r := boardRepo(t)
	r.Actor("agent:a").OK("next", "login", "--worktree")
	r.In(r.Dir+".worktrees/agent-a-login").Write("half.go", "package half\n")
	for _, c := range []struct {
		actor, at string
		class     selection.Class
		phase     selection.Phase
	}{
		{"agent:a", testkit.Now, selection.Mine, selection.PhaseHeld},
		{"agent:b", testkit.Now, selection.Held, selection.PhaseHeld},
		{"agent:b", "2026-10-20T09:00:00Z", selection.Reclaimable, selection.PhaseAbandoned},
	} {
		detail, err := Show(t.Context(), worktest.Open(t, r.At(c.at), c.actor), "login")
		testkit.Must(t, err)
		testkit.Same(t, "the class for "+c.actor+" at "+c.at, detail.Class, c.class)
		testkit.Same(t, "the phase for "+c.actor+" at "+c.at, detail.Phase, c.phase)
		testkit.Same(t, "unblocks", detail.Unblocks, []string{"logout"})
	}
}

func TestOnlyReadyFreeItemsWhosePlanFitsAreEligible(t *testing.T) {
	r := boardRepo(t)
	r.Page("stale", "priority: 1", "planned_base_sha: "+r.Git("rev-parse", "HEAD"), "planning_scope_refs: [src/]")
	r.Write("src/a.go", "package a\n")
	r.Commit("Change the scope")
	r.Actor("agent:a").OK("claim", "tokens")
	ws := worktest.Open(t, r, "agent:b")

	list, err := Eligible(t.Context(), ws, api.Filter{}, 1)
	testkit.Must(t, err)
	testkit.Same(t, "eligible", idsIn(list), "login")
	for name, offered := range map[string]bool{"login": true, "stale": false, "tokens": false, "logout": false, "signup": false} {
		detail, err := Show(t.Context(), ws, name)
		testkit.Must(t, err)
		testkit.Same(t, name+" is offered", detail.Offered, offered)
		testkit.Same(t, name+" has a reason not to be", detail.NotOffered != nil, !offered)
	}
}
