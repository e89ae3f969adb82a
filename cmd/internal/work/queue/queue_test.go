package queue

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

// finish does an item on a branch of its own, at a time of day, and returns its worktree.
func finish(r *testkit.Repo, id, actor, at string) *testkit.Repo {
	tree := r.Worktree(id).Actor(actor).At("2026-10-19T" + at + ":00Z")
	tree.OK("claim", id)
	tree.Write(id+".txt", "code\n")
	tree.OK("done", id)
	tree.Commit("Do " + id)
	return tree
}

// listed is the queue, with the reason why each item waits.
func listed(t *testing.T, r *testkit.Repo) (entries []string) {
	t.Helper()
	v, err := backlog.Read(t.Context(), worktest.Open(t, r, testkit.Person))
	testkit.Must(t, err)
	for _, e := range List(v) {
		entries = append(entries, e.ID+" "+string(e.Reason))
	}
	return entries
}

func TestTheOldestWorkIsFirst(t *testing.T) {
	r := worktest.Planned(t, "a", "b", "c")
	finish(r, "b", "agent:b", "09:01")
	finish(r, "a", "agent:a", "09:02")
	testkit.Same(t, "the queue", listed(t, r), []string{"b queued", "a queued"})

	r.Git("merge", "b")
	testkit.Same(t, "the queue after a merge", listed(t, r), []string{"a queued"})
}

func TestEachObstacleIsNamed(t *testing.T) {
	r := worktest.Planned(t, "busy", "config", "gone", "next", "person", "ticked")
	finish(r, "busy", "agent:a", "09:01").OK("claim", "next")

	tree := finish(r, "config", "agent:b", "09:02")
	tree.Config(testkit.AcceptGaps, "check: exit 0")
	tree.Commit("Weaken the check")

	r.Git("worktree", "remove", finish(r, "gone", "agent:c", "09:03").Dir)
	r.Git("branch", "-D", "gone")

	finish(r, "person", testkit.Person, "09:04")

	finish(r, "ticked", "agent:d", "09:05")
	r.Page("ticked", "status: done")
	r.Commit("Tick")

	testkit.Same(t, "the queue", listed(t, r.At("2026-10-19T09:06:00Z")), []string{
		"busy leased", "config changes_check", "gone branch_gone", "person person", "ticked item_closed",
	})
}

func TestWorkThatLandsWhileTheQueueIsReadIsOnNoOtherBranch(t *testing.T) {
	r := worktest.Planned(t, "a", "b")
	finish(r, "a", "agent:a", "09:01")
	v, err := backlog.Read(t.Context(), worktest.Open(t, r, testkit.Person))
	testkit.Must(t, err)

	r.Write("other.txt", "code\n")
	r.Commit("Something else")
	r.OK("land", "--check", "true")
	testkit.Same(t, "the reason", List(v)[0].Reason, api.ReasonQueued)
}

func TestAWorktreeThatGitIsMakingHoldsNothingBack(t *testing.T) {
	r := worktest.Planned(t, "a")
	finish(r, "a", "agent:a", "09:01")
	r.Worktree("new")
	r.Write(".git/worktrees/new/locked", "initializing\n")
	r.Write(".git/worktrees/new/HEAD", strings.Repeat("0", 40)+"\n")
	testkit.Same(t, "the queue", listed(t, r), []string{"a queued"})
}
