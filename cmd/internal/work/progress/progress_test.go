package progress

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/selection"
)

func boardRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Page("a")
	r.Write("old.go", "package old\n")
	r.Commit("Plan")
	return r
}

func inspect(t *testing.T, r *testkit.Repo) *Inspector {
	t.Helper()
	ws := worktest.Open(t, r, testkit.Person)
	tip, err := ws.Target(t.Context())
	testkit.Must(t, err)
	return Inspect(t.Context(), ws, tip)
}

func holderIn(tree *testkit.Repo) selection.Holder {
	return selection.Holder{Actor: "agent:a", Branch: "work", Worktree: tree.Dir, Linked: true}
}

func TestWorkIsMergedOnlyWhenTheTargetHasItsPageAndItsCode(t *testing.T) {
	tick := func(r *testkit.Repo) {
		r.Page("a", "status: done")
		r.Commit("Tick")
	}
	squash := func(r *testkit.Repo) {
		r.Git("merge", "--squash", "work")
		r.Commit("Squash")
	}
	for name, c := range map[string]struct {
		then   func(r *testkit.Repo)
		merged bool
	}{
		"left alone": {func(*testkit.Repo) {}, false},
		"merged":     {func(r *testkit.Repo) { r.Git("merge", "--no-ff", "work") }, true},
		"squashed":   {squash, true},
		"squashed and rewritten": {func(r *testkit.Repo) {
			squash(r)
			r.Write("one.go", "package other\n")
			r.Commit("Rewrite")
		}, true},
		"ticked": {tick, false},
		"ticked with half of the code": {func(r *testkit.Repo) {
			r.Git("checkout", "work", "--", "one.go")
			tick(r)
		}, false},
		"deleted": {func(r *testkit.Repo) {
			r.Git("rm", "tasks/a.md")
			r.Page("b")
			r.Commit("Delete")
		}, false},
		"code without the page": {func(r *testkit.Repo) {
			r.Git("checkout", "work", "--", "one.go", "two.go")
			r.Commit("Copy")
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := boardRepo(t)
			tree := r.Worktree("work")
			tree.Write("one.go", "package one\n")
			tree.Commit("Begin")
			tree.Write("two.go", "package two\n")
			tree.Page("a", "status: done")
			tree.Commit("Finish")
			finish := selection.Merge{Holder: holderIn(tree), Status: selection.Done, Tip: r.Git("rev-parse", "HEAD"), OnTarget: true}
			record := &selection.Record{Item: "a", ID: "a", Path: "tasks/a.md", Merge: &finish}

			c.then(r)
			testkit.Same(t, "merged", inspect(t, r).Evidence(record, finish).Merged(), c.merged)
		})
	}
}

func TestAnythingThatTheTargetLacksIsWork(t *testing.T) {
	for name, c := range map[string]struct {
		do   func(tree *testkit.Repo)
		work bool
	}{
		"nothing":           {func(*testkit.Repo) {}, false},
		"an untracked file": {func(tree *testkit.Repo) { tree.Write("new.go", "") }, true},
		"an edit":           {func(tree *testkit.Repo) { tree.Write("old.go", "") }, true},
		"a commit": {func(tree *testkit.Repo) {
			tree.Write("new.go", "")
			tree.Commit("Add")
		}, true},
		"a commit whose worktree has gone": {func(tree *testkit.Repo) {
			tree.Write("new.go", "")
			tree.Commit("Add")
			tree.Git("worktree", "remove", ".")
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := boardRepo(t)
			tree := r.Worktree("work")
			c.do(tree)
			r.Write("later.go", "package later\n")
			r.Commit("Move on")
			in := inspect(t, r)
			testkit.Same(t, "has work", in.WorkAt(in.Locate(holderIn(tree))) != "", c.work)
		})
	}
}

func TestEditsToDifferentKeysOfAPageAreNoConflict(t *testing.T) {
	merge := PageMerger(t.Context(), worktest.Open(t, boardRepo(t), testkit.Person)).Merge
	page := func(status, priority string) []byte {
		return []byte(testkit.PageText("a", "status: "+status, "priority: "+priority))
	}
	base := page("todo", "3")
	testkit.Same(t, "different keys", merge("tasks/a.md", base, page("done", "3"), page("todo", "1")), page("done", "1"))
	testkit.Same(t, "one key", merge("tasks/a.md", base, page("todo", "2"), page("todo", "1")), nil)
	testkit.Same(t, "no page", merge("docs/a.md", base, page("done", "3"), page("todo", "1")), nil)
}
