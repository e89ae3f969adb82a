package gitstore

import (
	"os"
	"path/filepath"
	"testing"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/gittest"
)

func TestARetiredWorktreeIsForgottenAtOnceAndDeletedLater(t *testing.T) {
	t.Parallel()
	g := seededRepo(t)
	r := openWorktree(t, g)
	dir := gittest.At(t, gittest.TempDir(t))
	path := dir.Path("a b")
	succeeds(t, r.AddWorktree(t.Context(), path, "first", "main"))
	succeeds(t, r.RetireWorktree(t.Context(), path))
	succeeds(t, r.AddWorktree(t.Context(), path, "second", "main"))
	succeeds(t, r.RemoveWorktree(t.Context(), path, "first"))
	if left, _ := filepath.Glob(dir.Path("*")); len(left) != 1 || len(r.trash().All()) != 1 {
		t.Fatalf("the files to delete are in %q", left)
	}

	// Another process finishes the job, as after a kill. Rows that lead to no trash delete nothing.
	dir.Write("mine/file", "")
	succeeds(t, r.trash().Put(dir.Path("mine"), path))
	succeeds(t, r.trash().Put(dir.Path(trashPrefix+"never-renamed"), path))
	failed := openWorktree(t, g).EmptyTrash(t.Context())
	if left, _ := os.ReadDir(dir.Dir); len(failed) > 0 || len(left) != 1 || !disk.Exists(dir.Path("mine/file")) {
		t.Errorf("%v are left, with the failures %v", left, failed)
	}
	if rows := r.trash().All(); len(rows) > 0 {
		t.Errorf("the trash still has %v", rows)
	}
}

func TestNoWorktreeIsRetiredThatGitWouldKeep(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(tree *gittest.Repo){
		"an untracked file": func(tree *gittest.Repo) { tree.Write("new", "") },
		"an edit":           func(tree *gittest.Repo) { tree.Write("work", "edited") },
		"a lock":            func(tree *gittest.Repo) { tree.Git("worktree", "lock", ".") },
		"a submodule's own commit": func(tree *gittest.Repo) {
			tree.Git("init", "-q", "inner")
			tree.Git("-C", "inner", "commit", "--allow-empty", "-m", "Only here")
			tree.Git("add", "inner")
			tree.Git("commit", "-m", "Link")
		},
	} {
		r := openWorktree(t, seededRepo(t))
		tree := gittest.At(t, filepath.Join(gittest.TempDir(t), "tree"))
		succeeds(t, r.AddWorktree(t.Context(), tree.Dir, "topic", "main"))
		tree.Commit("work", "work", "")
		spoil(tree)
		if r.RetireWorktree(t.Context(), tree.Dir) == nil || tree.Git("branch", "--show-current") != "topic" {
			t.Errorf("a worktree with %s was retired", name)
		}
	}
}
