package lease

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/selection"
)

// A Conclusion is what became of a supervised item.
type Conclusion struct {
	Outcome Outcome
	// Lacks says what the branch of finished work does not have, if anything.
	Lacks string
}

// An Exit is how a supervised process ended.
type Exit struct {
	// Note is what an unfinished item is given up with.
	Note string
	// Worked says that the process made commits and succeeded.
	Worked bool
	// RunEnded is set if the process ended with its run.
	RunEnded selection.RunEnd
}

// Conclude ends the lease of a process that has ended, unless the process did so
// itself, and says what became of the item. Call it after a last Check.
func (k *Keeper) Conclude(ctx context.Context, ws *workspace.Workspace, exit Exit) (Conclusion, error) {
	released, err := k.release(ctx, ws, exit)
	if err != nil {
		return Conclusion{}, err
	}
	v, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return Conclusion{}, err
	}
	record := v.Ledger.Open(k.key)
	st := v.StateOf(record)
	question := record.OpenQuestion()
	i, listed := v.IndexOfRecord(record)
	switch {
	case record.Lost.Of(k.actor) != nil:
		return Conclusion{Outcome: Taken}, nil
	case question != nil && question.Holder.Actor == k.actor:
		return Conclusion{Outcome: Asked}, nil
	case st.Awaiting != nil && st.Awaiting.Actor == k.actor:
		conclusion := Conclusion{Outcome: AwaitingMerge}
		if v.Inspector.OwnBranch(st.Awaiting.Holder) {
			conclusion.Lacks, _ = v.Inspector.Uncommitted(record, st.Awaiting.Holder) // a landing looks again
			sweep(v, st.Awaiting.Holder, record)
		}
		return conclusion, nil
	case !listed && v.Inspector.HasPage(record): // only its branch has the page, under a name that it gave it
	case st.Phase == selection.PhaseClosed, st.Phase == selection.PhaseInReview:
		return Conclusion{Outcome: Finished}, nil
	case st.Reason == selection.AwaitsBlocker && !v.BuiltOnBlockers(i), listed && backlog.BlockerLandedMeanwhile(v, i):
		return Conclusion{Outcome: Blocked}, nil
	}
	givenUp := record.Lease != nil && record.Lease.GivenUp && record.Lease.Actor == k.actor
	if givenUp || released == GivenUp {
		return Conclusion{Outcome: GivenUp}, nil
	}
	return Conclusion{Outcome: Freed}, nil
}

// sweep takes the set-up's changes out of finished work, before other work is built on it.
func sweep(v *backlog.View, h selection.Holder, record *selection.Record) {
	var warnings api.Warnings
	_, _ = worktree.Sweep(v, h, []*selection.Record{record}, &warnings) // a landing tries again, and says what is wrong
	for _, w := range warnings {
		v.WS.Announce("warning", w.Message)
	}
}

// ConcludeAll ends each lease on an item that an actor whose process has ended took in this clone
// since some time. It leaves those of another run's job, which may have the same name.
func ConcludeAll(ctx context.Context, ws *workspace.Workspace, actor string, since time.Time, note string) error {
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{Actor: actor})
	if err != nil {
		return err
	}
	for _, record := range ledger.Records() {
		holdsItem := record.Item != "" && record.HeldBy(actor)
		if !holdsItem || ws.InOtherClone(record.Lease.Holder) || record.Lease.ClaimedAt.Before(since) {
			continue
		}
		if slices.ContainsFunc(slots.Attempts(ws.Repo), func(a slots.Attempt) bool { return slices.Contains(a.Items, record.Item) }) {
			continue
		}
		keeper := Keep(ws, api.ClaimOf(record))
		_, err := keeper.release(ctx, ws, Exit{Note: note})
		keeper.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// release ends the lease if it still stands, and says how. Otherwise it returns "".
func (k *Keeper) release(ctx context.Context, ws *workspace.Workspace, exit Exit) (Outcome, error) {
	ledger, err := ws.Leases.Read(ctx, k.key.Query())
	if err != nil {
		return "", err
	}
	seen := ledger.Open(k.key)
	if !seen.HeldBy(k.actor) {
		return "", nil
	}
	end, err := examine(ctx, ws, seen, seen.Lease.Holder, stop{interrupted: true, worked: exit.Worked})
	if err != nil {
		return "", err
	}
	end.supervised = true
	if end.outcome == AwaitingMerge {
		exit.Note = ""
	}
	if end.outcome == Freed {
		unstart(ctx, ws, seen)
	}
	return end.outcome, ws.Leases.Update(ctx, k.key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(k.key)
		if !record.HeldBy(k.actor) {
			return nil
		}
		if err := end.apply(ledger, record, exit.Note, ws); err != nil {
			return err
		}
		if end.outcome == GivenUp {
			record.PutDownToRun(exit.RunEnded)
		}
		return nil
	})
}

// unstart takes back the status in_progress of a page that git ignores, once the command that
// worked on it has left nothing. Otherwise the item would look held for ever.
func unstart(ctx context.Context, ws *workspace.Workspace, record *selection.Record) {
	if record.Item == "" || ws.Board.Copies(ctx) != nil || ws.Mirror() != nil {
		return
	}
	page, err := board.Find(ctx, ws.Board, record.Path, record.ID)
	if progress.StateOf(page, err == nil) != selection.InProgress {
		return
	}
	if _, err := ws.Board.Update(ctx, page.Path, board.Precondition{}, board.SetStatus(selection.Todo)); err != nil {
		ws.Notice(api.ReasonStatus, record.ID+" is free, but its page still says in_progress: "+api.AsError(err).Error())
	}
}
