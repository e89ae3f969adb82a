package worktree

import (
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/gitlocks"
)

// Unlock removes the locks that a git which died has left in a worktree that a pass made, and on
// its branch. It returns their paths. Call it only once all processes of the attempt there have ended.
func Unlock(ws *workspace.Workspace, path, branch string) []string {
	if made, _ := madeBranches(ws).Get(branch); made.Worktree == "" || made.Worktree != path {
		return nil
	}
	repo, err := gitstore.Open(path)
	if err != nil {
		return nil // it has gone
	}
	return gitlocks.RemoveOwn(repo, branch)
}

// LocksInTheWay returns the locks that may stop git in a worktree, and that only a person may remove.
func LocksInTheWay(path, branch string) []string {
	repo, err := gitstore.Open(path)
	if err != nil {
		return nil // it has gone
	}
	return gitlocks.InTheWay(repo, branch)
}
