package lease

import (
	"context"
	"os"
	"time"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// SettleDead gives up what the jobs of runs that were killed in this clone still
// hold, and ends whatever they started. It waits for commands that are still ending.
func SettleDead(ctx context.Context, ws *workspace.Workspace) error {
	for {
		ending, err := progress.EachDead(ws.Repo, func(a progress.Attempt) error { return settleDead(ctx, ws, a) })
		if !ending || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func settleDead(ctx context.Context, ws *workspace.Workspace, a progress.Attempt) error {
	process.KillMarked(a.Mark)
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{Actor: a.Actor})
	if err != nil {
		return err
	}
	for _, record := range ledger.Records() {
		if !record.HeldBy(a.Actor) || record.Item == "" || ws.InOtherClone(record.Lease.Holder) || record.Lease.ClaimedAt.Before(a.Since) {
			continue
		}
		h := record.Lease.Holder
		if files, _ := os.ReadDir(h.Worktree); h.Linked && (a.Unprepared && a.Worktree == h.Worktree || a.Mark == "" && len(files) == 1) {
			if err := Discard(ctx, ws, h.Worktree); err != nil { // it was half made, and no command had run in it
				return err
			}
		}
		keeper := Keep(ws, api.ClaimOf(record))
		settled, err := keeper.Settle(ctx, ws, "its run was killed", false)
		keeper.Close()
		if err != nil {
			return err
		}
		if settled.Outcome == Freed && h.Linked {
			_, _ = PruneBranches(ctx, ws, h.Branch) // what is kept, prune finds again
		}
	}
	return nil
}

// Discard removes a worktree that was just made and that nobody has worked in,
// whatever its set-up left there. Its branch stays.
func Discard(ctx context.Context, ws *workspace.Workspace, worktree string) error {
	if err := os.RemoveAll(worktree); err != nil {
		return err
	}
	return ws.Repo.RemoveWorktree(ctx, worktree, "")
}
