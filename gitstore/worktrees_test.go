package gitstore

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/gittest"
)

func TestWorktreeLifeCycle(t *testing.T) {
	t.Parallel()
	g := seededRepo(t).Clone("--filter=blob:none", "--no-checkout")
	r := openWorktree(t, g)
	ctx := t.Context()
	dir := gittest.At(t, gittest.TempDir(t))
	first := gittest.At(t, dir.Path("a b/first"))
	second := gittest.At(t, dir.Path("second"))
	succeeds(t, r.AddWorktree(ctx, first.Dir, "topic", "origin/main"))
	if status := first.Git("status", "--short", "--branch"); status != "## topic" {
		t.Errorf("a new worktree's status is %q", status)
	}
	tip := first.Commit("work", "work", "")
	succeeds(t, os.RemoveAll(first.Dir))
	list, err := r.Worktrees(ctx)
	succeeds(t, err)
	if diff := cmp.Diff([]Worktree{
		{Path: g.Dir, Branch: "main", Head: g.Git("rev-parse", "HEAD"), Main: true},
		{Path: first.Dir, Branch: "topic", Head: tip, Missing: true},
	}, list); diff != "" {
		t.Error(diff)
	}

	succeeds(t, r.AddWorktree(ctx, second.Dir, "topic", ""))
	second.Write("untracked", "")
	g.Git("config", "status.showUntrackedFiles", "no")
	if r.RemoveWorktree(ctx, second.Dir, "topic") == nil || !disk.Exists(second.Path("work")) {
		t.Fatal("a worktree with an untracked file was removed")
	}
	succeeds(t, os.Remove(second.Path("untracked")))
	succeeds(t, openWorktree(t, second).RemoveWorktree(ctx, second.Dir, "topic"))
	succeeds(t, r.RemoveWorktree(ctx, second.Dir, "topic"))
	if disk.Exists(second.Dir) || g.Git("branch") != "* main" {
		t.Error("the worktree or its branch is still there")
	}
}

func TestAFailedWorktreeLeavesNothingAndTakesNothing(t *testing.T) {
	t.Parallel()
	g := seededRepo(t)
	dir := gittest.At(t, gittest.TempDir(t))
	g.Git("branch", "old")
	dir.Write("taken/file", "")
	g.Write(".git/hooks/post-checkout", "#!/bin/sh\nexit 1\n")
	succeeds(t, os.Chmod(g.Path(".git/hooks/post-checkout"), 0o755))
	state := func() string { return g.Git("branch") + g.Git("worktree", "list") }
	r := openWorktree(t, g)
	before := state()
	for name, args := range map[string][3]string{
		"the path is taken":        {"taken", "new", "main"},
		"the branch exists":        {"deep/er", "old", "main"},
		"the branch is absent":     {"deep/er", "new", ""},
		"the branch is in use":     {"deep/er", "main", ""},
		"the start is absent":      {"deep/er", "new", "absent"},
		"the name is an option":    {"deep/er", "-f", "main"},
		"the hook fails":           {"deep/er", "new", "main"},
		"the hook fails on resume": {"deep/er", "old", ""},
	} {
		err := r.AddWorktree(t.Context(), dir.Path(args[0]), args[1], args[2])
		if err == nil || state() != before || disk.Exists(dir.Path("deep")) || !disk.Exists(dir.Path("taken/file")) {
			t.Errorf("%s: got %v, and left\n%s", name, err, state())
		}
	}
}

func TestDirty(t *testing.T) {
	t.Parallel()
	g := seededRepo(t)
	r := openWorktree(t, g)
	w := g.Worktree("topic")
	w.Git("mv", "other", "moved")
	w.Write("sub/dir/file", "changed")
	w.Write("[s]ub/new é", "")
	for under, want := range map[string][]string{
		".": {"[s]ub/new é", "moved", "other", "sub/dir/file"}, "[s]ub": {"[s]ub/new é"}, "absent": nil,
	} {
		if got, err := r.Dirty(t.Context(), w.Dir, under); err != nil || !cmp.Equal(got, want) {
			t.Errorf("under %s: got %q, %v", under, got, err)
		}
	}
	if got, err := r.Dirty(t.Context(), g.Path("sub")); err == nil {
		t.Errorf("a folder that is no worktree gave %q", got)
	}
}

func TestIgnored(t *testing.T) {
	t.Parallel()
	g := seededRepo(t)
	g.Write(".gitignore", "tasks/\nsub/\n*.tmp\n")
	for path, want := range map[string]bool{"tasks/": true, "tasks/a.md": true, "a b.tmp": true, "sub/": false, "other": false} {
		if got, err := openWorktree(t, g).Ignores(t.Context(), path); got != want || err != nil {
			t.Errorf("Ignored(%q) = %v, %v", path, got, err)
		}
	}
}

func TestUnmerged(t *testing.T) {
	t.Parallel()
	for name, land := range map[string][][]string{
		"merge":  {{"merge", "--no-ff", "topic"}},
		"squash": {{"merge", "--squash", "topic"}, {"commit", "-m", "squashed"}},
		"rebase": {{"cherry-pick", "main..topic"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := gittest.New(t)
			g.Commit("base", "a", "1\n2\n3\n4\n5\n6\n", "b", "1\n")
			r := openWorktree(t, g)
			topic := g.Worktree("topic")
			check := func(when string, want bool) {
				t.Helper()
				before := g.Git("count-objects")
				if got, err := r.Unmerged(t.Context(), "topic", "main"); got != want || err != nil {
					t.Errorf("%s: got %v, %v", when, got, err)
				}
				if g.Git("count-objects") != before {
					t.Errorf("%s: objects were written", when)
				}
			}
			check("with no commits", false)
			topic.Commit("one", "a", "one\n2\n3\n4\n5\n6\n")
			topic.Commit("two", "b", "two\n")
			check("before the target moved", true)
			g.Commit("conflict", "a", "1\n2\n3\n4\n5\nsix\n", "b", "other\n")
			g.Commit("conflict still", "b", "another\n")
			g.Commit("conflict gone", "b", "1\n")
			check("before landing", true)
			for _, args := range land {
				g.Git(args...)
			}
			check("after landing", false)
			g.Commit("rewrite", "a", "new\n", "b", "new\n")
			check("after the same lines changed again", false)
			topic.Commit("three", "b", "three\n")
			check("after more work", true)
		})
	}
}
