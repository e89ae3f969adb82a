package landing

import (
	"context"

	"pullwork/gitstore/internal/objects"
)

// TreeOf returns the tree of a commit.
func (w Worktree) TreeOf(ctx context.Context, commit string) (string, error) {
	if tree, ok := objects.SessionOf(ctx).Tree(commit); ok {
		return tree, nil
	}
	return w.git("rev-parse", "--verify", "--end-of-options", commit+"^{tree}").Line(ctx)
}
