package worktree_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
)

func TestPruneBranchesLeavesTheOthers(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("a")
	r.Page("b")
	r.Commit("Start")
	for _, id := range []string{"a", "b"} {
		r.OK("next", id, "--worktree", "--actor", "agent:x")
		r.OK("release", id, "--actor", "agent:x")
	}
	r.Isolate()
	ws, err := workspace.Open(workspace.Options{Dir: r.Dir})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	pruned, err := worktree.PruneBranches(t.Context(), ws, "agent/agent-x/b", "main")
	if err != nil || len(pruned.Removed) != 1 || len(pruned.Kept) != 0 {
		t.Fatalf("got %+v, %v", pruned, err)
	}
	if got := r.Git("branch", "--format=%(refname:short)"); got != "agent/agent-x/a\nmain" {
		t.Errorf("the branches are %q", got)
	}
}
