package state_test

import (
	"os"
	"path/filepath"
	"testing"

	"pullwork/gitstore/state"
)

// Under Wine, which makes no symbolic links, this tests a system without them.
func TestOnlyLinksThatCanBeMadeCountAsBroken(t *testing.T) {
	root := t.TempDir()
	gitDir := filepath.Join(root, ".git")
	succeeds(t, os.Mkdir(gitDir, 0o777))
	worktree := state.In(gitDir).Worktree(root, gitDir)
	succeeds(t, worktree.Make())
	if broken := worktree.BrokenLinks(); len(broken) > 0 {
		t.Errorf("%q are broken, though all that can be done has been", broken)
	}

	want := 0
	if _, err := os.Lstat(filepath.Join(root, state.LinksFolder, state.ClaimsFolder)); err == nil {
		want = 2
	}
	succeeds(t, os.RemoveAll(filepath.Join(root, ".kiwi")))
	if broken := worktree.BrokenLinks(); len(broken) != want {
		t.Errorf("%q are broken once they are deleted, want %d", broken, want)
	}
	if left, _ := os.ReadDir(root); len(left) != 1 {
		t.Errorf("looking left %v", left)
	}
}
