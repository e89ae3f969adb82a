package worktree

import (
	"context"
	"os"

	"pullwork/cmd/internal/work/workspace"
)

// Discard removes a worktree that was just made and that nobody has worked in,
// whatever its set-up left there. Its branch stays.
func Discard(ctx context.Context, ws *workspace.Workspace, worktree string) error {
	if err := os.RemoveAll(worktree); err != nil {
		return err
	}
	return ws.Repo.RemoveWorktree(ctx, worktree, "")
}
