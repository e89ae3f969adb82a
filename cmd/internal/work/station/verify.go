package station

import (
	"context"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/checkout"
)

// VerifyKind is the kind of the log of a page's command.
const VerifyKind = "verify"

// A Verification is one command that an item's page asks for.
type Verification struct{ ID, Line string }

// verify runs the order's verifications. It returns the first that fails, or else zero. Each item's commands
// find what the set-up and the check made, and no file that another item's have added.
func (s *Station) verify(ctx context.Context, order Order, job worktree.Job) (worktree.Ran, error) {
	start, err := s.bookmark(order)
	if err != nil {
		return worktree.Ran{}, s.unusable(err)
	}
	env := job.Env
	for at, command := range order.Verify {
		if at > 0 && command.ID != order.Verify[at-1].ID {
			if err := start.Rewind(ctx); err != nil {
				return worktree.Ran{}, s.unusable(err)
			}
		}
		job.Env = append(slices.Clip(env), "KIWI_ITEM="+command.ID)
		ran, err := worktree.RunLogged(ctx, s.ws, job, VerifyKind, command.Line)
		if err != nil || ran.Failure != "" {
			ran.Failure = "command `" + plain.Clip(plain.Line(secret.Hide(command.Line)), 300) + "` of " + command.ID + " " + ran.Failure
			return ran, err
		}
	}
	return worktree.Ran{}, nil
}

// bookmark is zero unless the order verifies several items.
func (s *Station) bookmark(order Order) (checkout.Bookmark, error) {
	ofAnother := func(v Verification) bool { return v.ID != order.Verify[0].ID }
	if !slices.ContainsFunc(order.Verify, ofAnother) {
		return checkout.Bookmark{}, nil
	}
	return s.checkout.Bookmark(s.caches())
}
