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

// verify runs the order's verifications. It returns the first command that fails, or else zero. Each item's commands find what
// the set-up and the check made. If an earlier item's have changed or removed some of that, those two run again.
func (s *Station) verify(ctx context.Context, order Order, job worktree.Job) (worktree.Ran, error) {
	left := order.Verify
	for len(left) > 0 {
		ran, rest, err := s.verifyWhileIntact(ctx, order, job, left)
		if err != nil || len(rest) == 0 {
			return ran, err
		}
		left = rest
		again, err := s.build(ctx, order, &job)
		if err != nil || again.Failure != "" {
			return again.Ran, err
		}
	}
	return worktree.Ran{}, nil
}

// verifyWhileIntact stops at a failure, or before an item for which the checkout cannot be put back. It then returns the rest.
func (s *Station) verifyWhileIntact(ctx context.Context, order Order, job worktree.Job, commands []Verification) (worktree.Ran, []Verification, error) {
	start, err := s.bookmark(order, commands)
	if err != nil {
		return worktree.Ran{}, nil, s.unusable(err)
	}
	env := job.Env
	for at, command := range commands {
		if at > 0 && command.ID != commands[at-1].ID {
			exact, err := start.Rewind()
			if err != nil || !exact {
				return worktree.Ran{}, commands[at:], s.unusable(err)
			}
		}
		job.Env = append(slices.Clip(env), "KIWI_ITEM="+command.ID)
		ran, err := worktree.RunLogged(ctx, s.ws, job, VerifyKind, command.Line)
		if err != nil || ran.Failure != "" {
			ran.Failure = "command `" + plain.Clip(plain.Line(secret.Hide(command.Line)), 300) + "` of " + command.ID + " " + ran.Failure
			return ran, nil, err
		}
	}
	return worktree.Ran{}, nil, nil
}

// bookmark is zero unless the commands are those of several items.
func (s *Station) bookmark(order Order, commands []Verification) (checkout.Bookmark, error) {
	ofAnother := func(v Verification) bool { return v.ID != commands[0].ID }
	if !slices.ContainsFunc(commands, ofAnother) {
		return checkout.Bookmark{}, nil
	}
	keep := s.keep(order)
	keep.Tagged = true // most test runners write to theirs every time
	return s.checkout.Bookmark(keep)
}
