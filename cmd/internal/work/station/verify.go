package station

import (
	"context"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/worktree"
)

// VerifyKind is the kind of the log of a page's command.
const VerifyKind = "verify"

// A Verification is one command that an item's page asks for.
type Verification struct{ ID, Line string }

// verify runs the order's verifications. It returns the first that fails, or else zero.
func (s *Station) verify(ctx context.Context, order Order, job worktree.Job) (worktree.Ran, error) {
	env := job.Env
	for _, command := range order.Verify {
		job.Env = append(slices.Clip(env), "KIWI_ITEM="+command.ID)
		ran, err := worktree.RunLogged(ctx, s.ws, job, VerifyKind, command.Line)
		if err != nil || ran.Failure != "" {
			ran.Failure = "command `" + plain.Clip(plain.Line(secret.Hide(command.Line)), 300) + "` of " + command.ID + " " + ran.Failure
			return ran, err
		}
	}
	return worktree.Ran{}, nil
}
