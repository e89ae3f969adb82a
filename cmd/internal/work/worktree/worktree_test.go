package worktree_test

import (
	"os"
	"path/filepath"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/selection"
)

// A site is a repository with some items.
type site struct {
	t *testing.T
	r *testkit.Repo
}

func newSite(t *testing.T, ids ...string) site {
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	for _, id := range ids {
		r.Page(id)
	}
	r.Commit("Plan")
	r.Isolate()
	return site{t, r}
}

func (s site) open(r *testkit.Repo, actor string) *workspace.Workspace {
	s.t.Helper()
	ws, err := workspace.Open(workspace.Options{Dir: r.Dir, Actor: actor})
	testkit.Must(s.t, err)
	s.t.Cleanup(ws.Close)
	return ws
}

// make plans and makes an actor's place for an item, which it may take over. It claims nothing.
func (s site) make(actor, id string, req worktree.Request) (*worktree.Plan, *testkit.Repo) {
	s.t.Helper()
	ws := s.open(s.r, actor)
	v, i, err := backlog.ReadItem(s.t.Context(), ws, id)
	testkit.Must(s.t, err)
	chosen, skip := backlog.Consider(v, selection.Candidate{Index: i}, &api.NextRequest{Items: []string{id}, Force: true, Reason: "a test"})
	if skip != nil {
		s.t.Fatal(skip.Message)
	}
	req.Holder, err = ws.Holder(s.t.Context())
	testkit.Must(s.t, err)
	plan, err := worktree.Choose(v, []*backlog.Choice{chosen}, req)
	testkit.Must(s.t, err)
	testkit.Must(s.t, plan.Make(v, id, &api.Warnings{}))
	return plan, s.r.In(plan.Holder.Worktree)
}

// start has agent:x hold an item in a new worktree.
func (s site) start(id string) *testkit.Repo {
	s.t.Helper()
	_, tree := s.make("agent:x", id, worktree.Request{New: true})
	_, err := lease.Claim(s.t.Context(), s.open(tree, "agent:x"), id, "")
	testkit.Must(s.t, err)
	return tree
}

func TestWorkStaysWhereTheCallerIsUnlessAWorktreeIsAskedFor(t *testing.T) {
	s := newSite(t, "a")
	plan, tree := s.make("agent:x", "a", worktree.Request{})
	if plan.Create || tree.Dir != s.r.Dir || workspace.BoundActor(tree.Dir) != "" {
		t.Errorf("the plan is %+v", plan)
	}
}

func TestANewWorktreeAvoidsNamesInUseAndIsBoundToItsHolder(t *testing.T) {
	s := newSite(t, "a")
	s.r.Git("branch", "agent/agent-x/a")
	plan, tree := s.make("agent:x", "a", worktree.Request{New: true})
	if got := tree.Git("branch", "--show-current"); got != "agent/agent-x/a-2" {
		t.Errorf("the branch is %s", got)
	}
	if got := workspace.BoundActor(tree.Dir); got != "agent:x" {
		t.Errorf("it works for %q", got)
	}
	if !plan.NeedsSetUp(t.Context(), s.open(s.r, "")) {
		t.Error("it needs no set-up")
	}
}

func TestWorkIsResumedWhereItWasLeft(t *testing.T) {
	s := newSite(t, "a")
	old := s.start("a")
	old.Write("code", "half")
	tip := old.Commit("Begin")

	plan, tree := s.make("agent:y", "a", worktree.Request{New: true})
	if plan.Create || tree.Dir != old.Dir || workspace.BoundActor(tree.Dir) != "agent:y" {
		t.Errorf("with the worktree there, the plan is %+v", plan)
	}
	ws := s.open(s.r, "")
	if plan.NeedsSetUp(t.Context(), ws) {
		t.Error("it is set up again")
	}
	testkit.Must(t, worktree.MarkUnprepared(ws, tree.Dir))
	if !plan.NeedsSetUp(t.Context(), ws) {
		t.Error("a set-up that was cut short is not run again")
	}

	s.r.Git("worktree", "remove", "--force", old.Dir)
	plan, tree = s.make("agent:y", "a", worktree.Request{})
	if plan.Holder.Branch != "agent/agent-x/a" || tree.Git("rev-parse", "HEAD") != tip {
		t.Errorf("with only the branch left, the plan is %+v", plan)
	}
}

func TestAJobsWorktreeServesItsNextItemOnceTheLastHasLanded(t *testing.T) {
	s := newSite(t, "a", "b", "c")
	job := worktree.Request{New: true, Slot: 1}
	first, tree := s.make("agent:x", "a", job)
	ws := s.open(s.r, "")
	testkit.Must(t, worktree.SetUp(t.Context(), ws, worktree.Job{Worktree: tree.Dir, Item: "a"}))
	_, err := worktree.RecycleLanded(t.Context(), ws, map[string]string{first.Holder.Branch: tree.Git("rev-parse", "HEAD")})
	testkit.Must(t, err)

	other, _ := s.make("agent:y", "b", worktree.Request{New: true, Slot: 2})
	if other.Spare || filepath.Base(other.Holder.Worktree) != "job-2-1" {
		t.Errorf("another job got %+v", other)
	}
	next, _ := s.make("agent:x", "c", job)
	if !next.Spare || next.Holder.Worktree != tree.Dir || next.NeedsSetUp(t.Context(), ws) {
		t.Errorf("the same job got %+v", next)
	}
}

func TestPruneKeepsWhateverMayBeSomebodysWork(t *testing.T) {
	s := newSite(t, "empty", "dirty", "unmerged", "leased")
	trees := map[string]*testkit.Repo{"leased": s.start("leased")}
	for _, id := range []string{"empty", "dirty", "unmerged"} {
		_, trees[id] = s.make("agent:x", id, worktree.Request{New: true})
	}
	trees["dirty"].Write("code", "half")
	trees["unmerged"].Write("code", "whole")
	trees["unmerged"].Commit("Work")
	trees["by hand"] = s.r.Worktree("mine")

	pruned, err := worktree.Prune(t.Context(), s.open(s.r, ""), false)
	testkit.Must(t, err)
	want := map[string]api.Reason{"dirty": api.ReasonDirty, "unmerged": api.ReasonUnmerged, "leased": api.ReasonLeased}
	if len(pruned.Removed) != 1 || len(pruned.Kept) != len(want) {
		t.Fatalf("got %+v", pruned)
	}
	for _, kept := range pruned.Kept {
		if kept.Reason != want[kept.ID] {
			t.Errorf("%s is kept as %s", kept.ID, kept.Reason)
		}
	}
	for name, tree := range trees {
		if _, err := os.Stat(tree.Dir); os.IsNotExist(err) != (name == "empty") {
			t.Errorf("the worktree %q: %v", name, err)
		}
	}
}

func TestPruneBranchesLeavesTheOthers(t *testing.T) {
	s := newSite(t, "a", "b")
	s.make("agent:x", "a", worktree.Request{New: true})
	s.make("agent:x", "b", worktree.Request{New: true})
	pruned, err := worktree.PruneBranches(t.Context(), s.open(s.r, ""), "agent/agent-x/b", "main")
	testkit.Must(t, err)
	if len(pruned.Removed) != 1 || len(pruned.Kept) != 0 {
		t.Fatalf("got %+v", pruned)
	}
	if got := s.r.Git("branch", "--format=%(refname:short)"); got != "agent/agent-x/a\nmain" {
		t.Errorf("the branches are %q", got)
	}
}

func TestASetUpIsOutdatedByAManifestOrAFileThatItNames(t *testing.T) {
	s := newSite(t, "a")
	for file, want := range map[string]bool{"main.go": false, "go.mod": true, "scripts/prepare.sh": true} {
		before := s.r.Git("rev-parse", "HEAD")
		s.r.Write(file, "changed")
		after := s.r.Commit("Change")
		if got := worktree.OutdatesSetUp(t.Context(), s.open(s.r, ""), "cd . && sh './scripts/prepare.sh'", before, after); got != want {
			t.Errorf("a change to %s gave %t", file, got)
		}
	}
}

func TestPruneKeepsACopyOfIgnoredSourceOrElseTheWorktree(t *testing.T) {
	s := newSite(t, "a")
	s.r.Write(".gitignore", "lib/\n")
	s.r.Commit("Ignore")
	_, tree := s.make("agent:x", "a", worktree.Request{New: true})
	tree.Write("lib/setup.py", "from the set-up\n")
	ws := s.open(s.r, "")
	testkit.Must(t, worktree.SetUp(t.Context(), ws, worktree.Job{Worktree: tree.Dir}))
	tree.Write("lib/util.py", "the only copy\n")
	told := ""
	ws.Options.Announce = func(label, text string) { told += label + ": " + text }

	s.r.Write(".git/kiwi/rescued", "in the way")
	pruned, err := worktree.Prune(t.Context(), ws, false)
	testkit.Must(t, err)
	if len(pruned.Kept) != 1 || pruned.Kept[0].Reason != api.ReasonNotVerified {
		t.Fatalf("with nowhere to copy to, got %+v", pruned)
	}

	testkit.Must(t, os.Remove(s.r.Path(".git/kiwi/rescued")))
	pruned, err = worktree.Prune(t.Context(), ws, false)
	testkit.Must(t, err)
	testkit.Same(t, "how many were removed", len(pruned.Removed), 1)
	folder := s.r.Path(".git/kiwi/rescued/a-" + s.r.Git("rev-parse", "--short=8", "HEAD"))
	testkit.Same(t, "the copy", s.r.In(folder).Read("lib/util.py"), "the only copy\n")
	testkit.Same(t, "what is told", told, "warning: git ignored lib/util.py in "+tree.Dir+"; a copy stays in "+folder+" for 30 days")
}
