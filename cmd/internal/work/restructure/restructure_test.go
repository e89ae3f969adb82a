package restructure

import (
	"context"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

func boardRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("base")
	r.Page("sso", "blocked_by: [base]", "labels: [auth]")
	r.Page("scim", "blocked_by: [sso]", "priority: 1", "labels: [sync]")
	r.Page("auth/tokens")
	r.Commit("Plan")
	return r
}

func TestWhereAMoveLeads(t *testing.T) {
	r := boardRepo(t)
	for to, want := range map[string]string{
		"login":              "tasks/login.md",
		"login.md":           "tasks/login.md",
		"tasks/new/login.md": "tasks/new/login.md",
		"tasks/auth":         "tasks/auth/sso.md",
		"tasks/new/":         "tasks/new/sso.md",
	} {
		planned, err := Move(t.Context(), worktest.Open(t, r, testkit.Person), Request{From: "sso", To: to, DryRun: true})
		testkit.Must(t, err)
		testkit.Same(t, "status", planned.Status, Planned)
		testkit.Same(t, "the place for "+to, planned.Moves[0].To, want)
	}
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "")
}

func TestLinksKeepTheirStyleAndCodeIsLeftAlone(t *testing.T) {
	links := [][2]string{
		{"[SSO](tasks/sso.md)", "[SSO](tasks/auth/login.md)"},
		{`[SSO](tasks/sso.md#why "Title")`, `[SSO](tasks/auth/login.md#why "Title")`},
		{"[ref]: tasks/sso.md", "[ref]: tasks/auth/login.md"},
		{`<a href="tasks/sso.md">SSO</a>`, `<a href="tasks/auth/login.md">SSO</a>`},
		{"`[SSO](tasks/sso.md)`", "`[SSO](tasks/sso.md)`"},
		{"```\n[SSO](tasks/sso.md)\n```", "```\n[SSO](tasks/sso.md)\n```"},
		{"[SSO](https://example.com/tasks/sso.md)", "[SSO](https://example.com/tasks/sso.md)"},
	}
	var before, after strings.Builder
	for _, link := range links {
		before.WriteString(link[0] + "\n\n")
		after.WriteString(link[1] + "\n\n")
	}
	r := boardRepo(t)
	r.Write("README.md", before.String())
	r.Write("tasks/sso.md", "# SSO\n\nSee [the start](../README.md).\n")
	r.Write("tasks/notes.md", "# Notes\n\n[[sso|Sign on]]\n")
	r.Commit("Link")

	_, err := Move(t.Context(), worktest.Open(t, r, testkit.Person), Request{From: "sso", To: "tasks/auth/login"})
	testkit.Must(t, err)
	testkit.Same(t, "a file off the board", r.Read("README.md"), after.String())
	testkit.Same(t, "the page's own links", r.Read("tasks/auth/login.md"), "# SSO\n\nSee [the start](../../README.md).\n")
	testkit.Same(t, "a wiki link", r.Read("tasks/notes.md"), "# Notes\n\n[[login|Sign on]]\n")
	testkit.Same(t, "a blocker", strings.Contains(r.Read("tasks/scim.md"), "blocked_by: [login]\n"), true)
}

func TestARefusalChangesNothingAndADryRunRefusesAlike(t *testing.T) {
	r := boardRepo(t)
	r.Actor("agent:other").OK("claim", "tokens")
	for _, c := range []struct {
		do       func(context.Context, *workspace.Workspace, Request) (*Result, error)
		from, to string
		want     api.Reason
	}{
		{Move, "sso", "scim", api.ReasonAlreadyExists},
		{Move, "sso", "tasks/auth/base.md", api.ReasonDuplicateID},
		{Move, "sso", "../outside.md", api.ReasonBadPath},
		{Move, "nothing", "something", api.ReasonNotFound},
		{Move, "tokens", "keys", api.ReasonAlreadyClaimed},
		{Move, "tasks/auth", "tasks/login", api.ReasonAlreadyClaimed},
		{Merge, "tokens", "sso", api.ReasonAlreadyClaimed},
		{Merge, "sso", "tokens", api.ReasonAlreadyClaimed},
		{Merge, "scim", "base", api.ReasonCycle},
	} {
		for _, dryRun := range []bool{true, false} {
			ws := worktest.Open(t, r, testkit.Person)
			_, err := c.do(t.Context(), ws, Request{From: c.from, To: c.to, DryRun: dryRun})
			worktest.Refused(t, err, c.want)
			testkit.Same(t, "unfinished", Unfinished(t.Context(), ws), nil)
		}
	}
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "")
}

func TestAMergeAddsTheListsAndKeepsTheRestOfItsTarget(t *testing.T) {
	r := boardRepo(t)
	r.Page("later", "blocked_by: [sso]")
	r.Commit("Plan more")
	_, err := Merge(t.Context(), worktest.Open(t, r, testkit.Person), Request{From: "sso", To: "scim"})
	testkit.Must(t, err)

	merged := testkit.Decode[api.Item](t, r.OK("show", "scim", "--json"))
	testkit.Same(t, "blockers", merged.BlockedBy, []string{"base"})
	testkit.Same(t, "labels", merged.Labels, []string{"sync", "auth"})
	testkit.Same(t, "priority", merged.Priority, 1)
	testkit.Same(t, "has the body", strings.Contains(r.Read("tasks/scim.md"), "## Merged from sso"), true)
	testkit.Same(t, "a link to it", r.Read("tasks/later.md"), testkit.PageText("later", "blocked_by: [scim]"))
	testkit.Same(t, "deleted", r.Git("ls-files", "--deleted"), "tasks/sso.md")
}

func TestTheCallersClaimFollowsThePageAndNoOtherIsLeft(t *testing.T) {
	r := boardRepo(t)
	r.Actor("agent:a").OK("claim", "base")
	_, err := Move(t.Context(), worktest.Open(t, r, "agent:a"), Request{From: "base", To: "ground"})
	testkit.Must(t, err)

	claims := testkit.Decode[struct{ Claims []api.Claim }](t, r.OK("claims", "--json")).Claims
	if len(claims) != 1 || claims[0].Path != "tasks/ground.md" {
		t.Errorf("want one claim, on tasks/ground.md: %+v", claims)
	}
}

func TestThereIsNothingToContinueOrAbortAfterAMove(t *testing.T) {
	r := boardRepo(t)
	_, err := Move(t.Context(), worktest.Open(t, r, testkit.Person), Request{From: "sso", To: "login"})
	testkit.Must(t, err)
	_, err = Continue(t.Context(), worktest.Open(t, r, testkit.Person))
	worktest.Refused(t, err, api.ReasonNoRestructure)
	_, err = Abort(t.Context(), worktest.Open(t, r, testkit.Person))
	worktest.Refused(t, err, api.ReasonNoRestructure)
}
