package landing

import "context"

// ResetAll is [Checkout.Reset] that keeps nothing, not even what git ignores.
func (c Checkout) ResetAll(ctx context.Context, commit string) error {
	if err := c.Reset(ctx, commit, nil); err != nil {
		return err
	}
	return Worktree(c.Dir).whole(ctx, "clean", "--quiet", "--force", "--force", "-d", "-x")
}
