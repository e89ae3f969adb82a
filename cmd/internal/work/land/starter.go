package land

import (
	"context"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/selection"
)

// startedFromAnItem reports whether the caller is at work on an item, and so has no say in how work is judged.
// An agent's name alone is no sign of that, since people start runs from a coding agent's shell.
func startedFromAnItem(ctx context.Context, ws *workspace.Workspace) (bool, error) {
	if lease.Supervision(ctx, ws) != nil {
		return true, nil
	}
	binding, err := ws.Repo.WorktreeState().Binding()
	if err != nil || binding.Actor != "" {
		return true, err
	}
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return false, err
	}
	who, _ := ws.Identity(ctx) // a run needs no name
	isCaller := func(h selection.Holder) bool {
		inItsWorktree := h.Linked && h.Worktree == ws.Repo.Root
		return inItsWorktree || h.Actor == who.Actor && !selection.IsPerson(h.Actor)
	}
	finishedAny := false
	for _, record := range ledger.Records() {
		if record.Lease.Live(ws.Now()) && isCaller(record.Lease.Holder) {
			return true, nil
		}
		finishedAny = finishedAny || record.Merge != nil && isCaller(record.Merge.Holder)
	}
	if !finishedAny {
		return false, nil
	}
	// Only the board can tell whether that work has landed since.
	v, err := backlog.ReadWith(ctx, ws, ledger)
	if err != nil {
		return false, err
	}
	for _, record := range ledger.Records() {
		if merge := v.Unlanded(record); merge != nil && isCaller(merge.Holder) {
			return true, nil
		}
	}
	return false, nil
}
