package stack

import (
	"context"
	"errors"
	"fmt"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// errStuck means that a branch's worktree cannot follow it.
var errStuck = errors.New("the work that it was built on has changed, and its branch cannot be moved")

// replay makes the commits of a branch anew on a floor, without some others or, if copied, without its copies of them.
func replay(v *backlog.View, tip, floor string, without []string, copied bool) (commit string, conflicts []string, err error) {
	graft := landing.Graft{Tip: tip, Onto: floor, Without: without, Copied: copied, At: v.WS.Now()}
	return gitOf(v).Replay(v.Ctx, graft, progress.PageMerger(v.Ctx, v.WS))
}

// moveBranch puts a finished branch, and its worktree, at the commit that has its work on the next
// footing. The record is written first, and is right for the branch at either commit.
func moveBranch(v *backlog.View, w *queue.Work, current, next selection.Footing, step selection.Rebuild) error {
	seen := w.Stacked()
	key := backlog.KeyOf(seen)
	err := v.WS.Leases.Update(v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if record.Revision != seen.Revision {
			return queue.ErrRaced
		}
		record.Restack(current, next, step)
		return nil
	})
	if err != nil {
		return err
	}
	err = landing.Advance(context.WithoutCancel(v.Ctx), v.WS.Repo, w.Holder.Branch, step.From, step.To)
	switch {
	case errors.Is(err, landing.ErrMoved):
		return queue.ErrRaced
	case errors.Is(err, landing.ErrInTheWay), errors.Is(err, landing.ErrNotWritten):
		return fmt.Errorf("%w: %w", errStuck, err)
	}
	return err
}
