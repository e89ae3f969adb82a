package doctor

import (
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// soundRepo has a config and one page.
func soundRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("a")
	r.Commit("Plan")
	return r
}

func diagnose(t *testing.T, r *testkit.Repo, repair bool) *Diagnosis {
	t.Helper()
	r.Isolate()
	d, err := Diagnose(t.Context(), workspace.Options{Dir: r.Dir}, repair)
	testkit.Must(t, err)
	return d
}

func finding(t *testing.T, d *Diagnosis, reason api.Reason) Finding {
	t.Helper()
	at := slices.IndexFunc(d.Findings, func(f Finding) bool { return f.Reason == reason })
	if at < 0 {
		t.Fatalf("no finding %s in %+v", reason, d.Findings)
	}
	return d.Findings[at]
}

func TestAdviceAloneIsNoFailure(t *testing.T) {
	d := diagnose(t, soundRepo(t), false)
	testkit.Same(t, "severity", finding(t, d, api.ReasonHooksInactive).Severity, Advisory)
	testkit.Same(t, "the failure", d.Error, nil)
	testkit.Same(t, "skipped", d.Skipped, nil)
}

func TestAFaultOfAPageIsNamedWithAFixAndNotRepaired(t *testing.T) {
	for reason, c := range map[api.Reason]struct{ id, frontMatter string }{
		api.ReasonPageUnreadable: {"b", "status: ["},
		api.ReasonDuplicateID:    {"0/a", "status: todo"},
		api.ReasonCycle:          {"b", "blocked_by: [b]"},
		"unknown_blocker":        {"b", "blocked_by: [nowhere]"},
		"unknown_status":         {"b", "status: pondering"},
	} {
		t.Run(string(reason), func(t *testing.T) {
			r := soundRepo(t)
			path := r.Page(c.id, c.frontMatter)
			r.Commit("Break")
			found := finding(t, diagnose(t, r, true), reason)
			testkit.Same(t, "check", found.Check, "board")
			testkit.Same(t, "path", found.Path, path)
			testkit.Same(t, "has a fix", found.Fix != "", true)
			testkit.Same(t, "repaired", found.Repaired, false)
			testkit.Same(t, "changes", r.Git("status", "--porcelain"), "")
		})
	}
}

func TestDamagedStateIsSetAsideOnlyOnRequestAndNotLost(t *testing.T) {
	r := soundRepo(t)
	const damaged = ".git/kiwi/claims/torn.json"
	r.Write(damaged, "torn")

	d := diagnose(t, r, false)
	testkit.Same(t, "repairable", finding(t, d, api.ReasonStateDamaged).Repairable, true)
	worktest.Refused(t, d.Error, api.ReasonUnhealthy)
	testkit.Same(t, "offers the repair", d.Hint.Names("repair"), true)
	testkit.Same(t, "the file", r.Read(damaged), "torn")

	d = diagnose(t, r, true)
	found := finding(t, d, api.ReasonStateDamaged)
	testkit.Same(t, "repaired", found.Repaired, true)
	testkit.Same(t, "the failure", d.Error, nil)
	testkit.Same(t, "what was set aside", r.Read(strings.TrimPrefix(found.Fix, "moved it to ")), "torn")
	testkit.Same(t, "the failure afterwards", diagnose(t, r, false).Error, nil)
}

func TestStateOfANewerReleaseIsLeftAlone(t *testing.T) {
	r := soundRepo(t)
	const newer = ".git/kiwi/claims/lease-a.json"
	r.Write(newer, `{"version": 99}`)
	found := finding(t, diagnose(t, r, true), api.ReasonStateNewer)
	testkit.Same(t, "repairable", found.Repairable, false)
	testkit.Same(t, "the file", r.Read(newer), `{"version": 99}`)
}

func TestABrokenConfigSkipsOnlyWhatDependsOnIt(t *testing.T) {
	r := soundRepo(t)
	r.Config("wip_limt: 2")
	d := diagnose(t, r, false)
	testkit.Same(t, "severity", finding(t, d, api.ReasonBadConfig).Severity, Blocking)
	testkit.Same(t, "checked", d.Checked, []string{"config", "state", "hooks", "repository"})
	testkit.Same(t, "skipped", d.Skipped, []string{"board", "leases"})
}

func initialize(t *testing.T, r *testkit.Repo, req InitRequest) *Initialized {
	t.Helper()
	r.Isolate()
	ws, err := workspace.Open(workspace.Options{Dir: r.Dir, SettingUp: true})
	testkit.Must(t, err)
	defer ws.Close()
	made, err := Init(t.Context(), ws, req)
	testkit.Must(t, err)
	return made
}

func TestInitLeavesNothingToFindAndOverwritesNothing(t *testing.T) {
	r := testkit.NewRepo(t)
	made := initialize(t, r, InitRequest{Hooks: true})
	testkit.Same(t, "board", made.Board, "tasks")
	r.Commit("Set up")
	testkit.Same(t, "findings", diagnose(t, r, false).Findings, nil)

	r.Config("wip_limit: 7")
	testkit.Same(t, "created again", initialize(t, r, InitRequest{}).Created, nil)
	testkit.Same(t, "the config", r.Read(made.Config), "wip_limit: 7\n")
}

func TestInitSaysWhatItFound(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Page("a")
	r.Page("b", "status: pondering")
	r.Page("c", "priority: 1", "blocked_by: [a]")
	r.Write("TODO.md", "- [ ] Something else\n- [x] Long done\n")
	r.Commit("Plan")

	made := initialize(t, r, InitRequest{})
	testkit.Same(t, "pages", made.Pages, 3)
	testkit.Same(t, "ready", made.Ready, 1)
	testkit.Same(t, "without a status", made.WithoutStatus, 1)
	testkit.Same(t, "unmapped", made.UnmappedStatuses, []string{"pondering"})
	testkit.Same(t, "hooks", made.HooksInstalled, false)
	if len(made.Importable) != 1 || made.Importable[0].Path != "TODO.md" {
		t.Errorf("want TODO.md to be importable: %+v", made.Importable)
	}
}
