package landing

import "context"

// TreeOf returns the tree of a commit.
func (w Worktree) TreeOf(ctx context.Context, commit string) (string, error) {
	return w.git("rev-parse", "--verify", "--end-of-options", commit+"^{tree}").Line(ctx)
}
