package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
)

const accounts = `# Accounts
- [x] Store users
- [ ] Add SSO (after Store users)
  - [ ] Callback
  - [ ] Logout (after Callback)
- Ask about SAML
`

func boardRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Page("other")
	r.Commit("Plan")
	return r
}

func importText(t *testing.T, r *testkit.Repo, file, text string) (*Imported, error) {
	t.Helper()
	return Import(t.Context(), worktest.Open(t, r, testkit.Person), Request{File: file, Data: []byte(text)})
}

func TestEachTaskBecomesAnItemAsADryRunForetells(t *testing.T) {
	r := boardRepo(t)
	planned, err := Import(t.Context(), worktest.Open(t, r, testkit.Person), Request{File: "accounts.md", Data: []byte(accounts), DryRun: true})
	testkit.Must(t, err)
	testkit.Same(t, "changes by a dry run", r.Git("status", "--porcelain"), "")

	imported, err := importText(t, r, "accounts.md", accounts)
	testkit.Must(t, err)
	var got []string
	for _, item := range imported.Items {
		got = append(got, fmt.Sprintf("%d %s %s parent=%s after=%v", item.Line, item.ID, item.Status, item.Parent, item.BlockedBy))
	}
	testkit.Same(t, "items", got, []string{
		"2 accounts-store-users done parent= after=[]",
		"3 accounts-add-sso todo parent= after=[accounts-store-users]",
		"4 accounts-callback todo parent=accounts-add-sso after=[]",
		"5 accounts-logout todo parent=accounts-add-sso after=[accounts-callback]",
	})
	testkit.Same(t, "the dry run's items", planned.Items, imported.Items)
	testkit.Same(t, "ready", imported.Ready, 1)
	testkit.Same(t, "the skipped line", imported.Skipped[0].Line, 6)
}

func TestARepeatCreatesOnlyWhatIsNewWhereverThePagesHaveMoved(t *testing.T) {
	r := boardRepo(t)
	_, err := importText(t, r, "p.md", "- [ ] First\n- [ ] Second\n")
	testkit.Must(t, err)
	r.OK("mv", "p-first", "renamed")
	r.Commit("Import")

	again, err := importText(t, r, "p.md", "- [ ] First\n- [ ] Second\n- [ ] Third (after First)\n")
	testkit.Must(t, err)
	testkit.Same(t, "unchanged", again.Unchanged, []string{"renamed", "p-second"})
	testkit.Same(t, "created", again.Created, []string{"p-third"})
	testkit.Same(t, "its blockers", again.Items[0].BlockedBy, []string{"renamed"})
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "?? tasks/p-third.md")
}

func TestARenumberedTaskIsFoundByItsTitle(t *testing.T) {
	r := boardRepo(t)
	first, err := importText(t, r, "p.md", "- [ ] T1 Parse\n- [ ] T2 Print\n")
	testkit.Must(t, err)
	again, err := importText(t, r, "p.md", "- [ ] T1 Read\n- [ ] T2 Parse\n- [ ] T3 Print\n")
	testkit.Must(t, err)
	testkit.Same(t, "unchanged", again.Unchanged, first.Created)
	if len(again.Items) != 1 || again.Items[0].Title != "Read" {
		t.Errorf("want only Read to be created: %+v", again.Items)
	}
}

func TestThePrefixComesFromTheSource(t *testing.T) {
	r := boardRepo(t)
	for _, c := range []struct{ file, text, want string }{
		{"docs/billing.md", "- [ ] Charge\n", "billing"},
		{"specs/search/tasks.md", "- [ ] Index\n", "search"},
		{"-", "# Exports\n- [ ] Write\n", "exports"},
		{"tasks.json", `{"tasks": [{"id": 1, "title": "Plan"}]}`, "tm"},
		{"-", `[{"number": 7, "title": "Crash"}]`, "gh"},
	} {
		imported, err := importText(t, r, c.file, c.text)
		testkit.Must(t, err)
		testkit.Same(t, "the prefix of "+c.text, imported.Prefix, c.want)
	}
}

func TestARefusedPlanWritesNothing(t *testing.T) {
	r := boardRepo(t)
	_, err := importText(t, r, "accounts.md", accounts)
	testkit.Must(t, err)
	r.Commit("Import")
	for _, c := range []struct {
		text string
		want api.Reason
	}{
		{"", api.ReasonBadPlan},
		{"# Only prose\n", api.ReasonBadPlan},
		{`{"tasks": [`, api.ReasonBadPlan},
		{"- [ ] Caf\xe9\n", api.ReasonBadPlan},
		{"- [ ] T1 Fine\n- [ ] T2 Hen (after T3)\n- [ ] T3 Egg (after T2)\n", api.ReasonCycle},
		{strings.Repeat("- [ ] Task\n", 10_001), api.ReasonTooLarge},
		{accounts, api.ReasonAmbiguousPlan},
	} {
		_, err := importText(t, r, "copy.md", c.text)
		worktest.Refused(t, err, c.want)
	}
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "")
}

func TestAnUnknownBlockerIsListedAndHoldsItsTaskBack(t *testing.T) {
	imported, err := importText(t, boardRepo(t), "p.md", "- [ ] T1 Free\n- [ ] T2 Held (after T9)\n")
	testkit.Must(t, err)
	testkit.Same(t, "created", len(imported.Created), 2)
	testkit.Same(t, "ready", imported.Ready, 1)
	testkit.Same(t, "listed", slices.ContainsFunc(imported.Skipped, func(skip plan.Skip) bool { return skip.Line == 2 }), true)
}
