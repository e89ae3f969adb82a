package land

import (
	"os"
	"path/filepath"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/queue"
)

func TestLandingsDoNotWaitForTheClearingUp(t *testing.T) {
	r := worktest.Planned(t, "a", "b")
	ws := worktest.Open(t, r, testkit.Person)
	stuck, err := folder(ws).TryLock(clearLockName)
	testkit.Must(t, err)
	clearer := NewClearer(t.Context(), ws.Options, false)
	for _, id := range []string{"a", "b"} {
		r.Actor("agent:"+id).OK("next", id, "--worktree")
		tree := r.In(filepath.Join(ws.WorktreeFolder(), "agent-"+id+"-"+id)).Actor("agent:" + id)
		tree.Write(id+".txt", "code\n")
		tree.OK("done", id)
		tree.Commit("Do " + id)

		result, err := Land(t.Context(), worktest.Open(t, r, testkit.Person), Request{NoCheck: true, Clearer: clearer})
		testkit.Must(t, err)
		testkit.Same(t, "the items", len(result.Items), 1)
		testkit.Same(t, "the outcome", result.Items[0].Outcome, queue.Landed)
	}
	testkit.Same(t, "the leftovers", len(leftovers(ws).All()), 2)

	stuck.Unlock()
	testkit.Same(t, "the warnings", len(clearer.Finish(ws)), 0)
	left, err := os.ReadDir(ws.WorktreeFolder())
	testkit.Must(t, err)
	testkit.Same(t, "what is left", len(left)+len(leftovers(ws).All()), 0)
	testkit.Same(t, "the branches", r.Git("branch", "--list", "agent/*"), "")
}
