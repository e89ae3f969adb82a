package worktree

import (
	"os"
	"path/filepath"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// Unlock removes the lock on the index that a git which was killed has left in a worktree that
// a pass made. Call it only once all processes of the attempt there have ended.
func Unlock(ws *workspace.Workspace, path, branch string) {
	if made, _ := madeBranches(ws).Get(branch); made.Worktree == "" || made.Worktree != path {
		return
	}
	repo, err := gitstore.Open(path)
	if err != nil {
		return // it has gone
	}
	_ = os.Remove(filepath.Join(repo.GitDir(), "index.lock")) // there is seldom one
}
