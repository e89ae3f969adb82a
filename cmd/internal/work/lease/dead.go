package lease

import (
	"context"
	"os"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/selection"
)

// RecoverDead gives up what the jobs of runs that were killed in this clone still
// hold, and ends whatever they started. It waits for commands that are still ending.
func RecoverDead(ctx context.Context, ws *workspace.Workspace) error {
	return recoverDead(ctx, ws, func(slots.Attempt) bool { return true })
}

// RecoverOne is [RecoverDead] for one attempt. The leases of the others stay as a person saw them.
func RecoverOne(ctx context.Context, ws *workspace.Workspace, dead slots.Attempt) error {
	return recoverDead(ctx, ws, func(a slots.Attempt) bool { return a.Slot == dead.Slot })
}

func recoverDead(ctx context.Context, ws *workspace.Workspace, wanted func(slots.Attempt) bool) error {
	for {
		ending, err := slots.EachDead(ws.Repo, wanted, func(a slots.Attempt) error { return recoverAttempt(ctx, ws, a) })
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

func recoverAttempt(ctx context.Context, ws *workspace.Workspace, a slots.Attempt) error {
	process.KillMarked(a.Mark)
	if _, err := Obey(ctx, ws, a); err != nil {
		return err
	}
	if !a.Begun() { // so far only the claims remote may have the claim
		if err := ws.LearnLeases(ctx); err != nil {
			return err
		}
	}
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{Actor: a.Actor})
	if err != nil {
		return err
	}
	for _, record := range ledger.Records() {
		if finish := record.Merge; finish != nil && slices.Contains(a.Items, record.Item) {
			worktree.Unlock(ws, a.Worktree, finish.Branch)                   // it may have been killed as it committed
			if v, err := backlog.ReadEvenWithoutBoard(ctx, ws); err == nil { // otherwise a landing does it
				sweep(v, finish.Holder, record)
			}
		}
		if !heldFor(ws, a, record) {
			continue
		}
		h := record.Lease.Holder
		worktree.Unlock(ws, a.Worktree, h.Branch)
		if err := leaveUnfinished(ctx, ws, a, h); err != nil {
			return err
		}
		keeper := Keep(ws, api.ClaimOf(record))
		conclusion, err := keeper.Conclude(ctx, ws, Exit{Note: "its run was killed", RunEnded: selection.RunKilled})
		keeper.Close()
		if err != nil {
			return err
		}
		if conclusion.Outcome == Freed && h.Linked {
			_, _ = worktree.PruneBranches(ctx, ws, h.Branch) // what is kept, prune finds again
		}
	}
	return nil
}

// LeftByKilledRun returns the attempt of a killed run whose lease a record still has, or nil.
func LeftByKilledRun(ws *workspace.Workspace, record *selection.Record, attempts []slots.Attempt) *slots.Attempt {
	for _, a := range attempts {
		if heldFor(ws, a, record) && !a.RunLives(ws.Repo) {
			return &a
		}
	}
	return nil
}

// HeldForLiveRun reports whether a record has the lease of an agent that a live run of this clone has begun.
func HeldForLiveRun(ws *workspace.Workspace, record *selection.Record, attempts []slots.Attempt) bool {
	return slices.ContainsFunc(attempts, func(a slots.Attempt) bool {
		return a.Begun() && heldFor(ws, a, record) && a.RunLives(ws.Repo)
	})
}

// heldFor reports whether a record has the very lease that an attempt was given. One that is in doubt is left to lapse.
func heldFor(ws *workspace.Workspace, a slots.Attempt, record *selection.Record) bool {
	return a.WasGiven(ws.Repo, record) && !ws.InOtherClone(record.Lease.Holder)
}

// leaveUnfinished deals with a worktree that the job had not finished making. It is removed
// only if it has no file at all. Whatever else is in it may be somebody's work.
func leaveUnfinished(ctx context.Context, ws *workspace.Workspace, a slots.Attempt, h selection.Holder) error {
	if !h.Linked || h.Worktree != a.Worktree {
		return nil
	}
	if a.Unprepared {
		return worktree.MarkUnprepared(ws, h.Worktree)
	}
	files, _ := os.ReadDir(h.Worktree) // one that has gone needs nothing
	if !a.Begun() && len(files) == 1 && files[0].Name() == ".git" {
		return worktree.Discard(ctx, ws, h.Worktree)
	}
	return nil
}
