package backup

import (
	"context"
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
)

// Sync is [lease.Sync] for a clone that is about to go away. It also ends the leases of runs that were killed, and pushes all unlanded work.
func Sync(ctx context.Context, ws *workspace.Workspace) (*lease.Synced, error) {
	if ws.Remote == nil {
		return nil, lease.NoClaimsRemote()
	}
	synced, err := lease.Sync(ctx, ws)
	if err != nil {
		return nil, err
	}
	// Once a lease has ended another clone may take the item, so its work goes first.
	killed := &Result{}
	if items := itemsOfKilledRuns(ws); len(items) > 0 {
		killed, err = Push(ctx, ws, Request{Ending: items})
		if err != nil {
			return nil, err
		}
	}
	if err := lease.RecoverDead(ctx, ws); err != nil {
		return nil, err
	}
	rest, err := Push(ctx, ws, Request{Queued: true, Last: true})
	if err != nil {
		return nil, err
	}
	claims, err := lease.List(ctx, ws)
	if err != nil {
		return nil, err
	}
	synced.Claims = claims.Claims
	synced.Pushed = slices.Concat(killed.Branches, rest.Branches)
	synced.Warnings = append(synced.Warnings, rest.Warnings...)
	return synced, nil
}

// itemsOfKilledRuns returns the keys of the items that this clone's killed runs were at work on.
func itemsOfKilledRuns(ws *workspace.Workspace) (items []string) {
	for _, a := range slots.Attempts(ws.Repo) {
		if !a.RunLives(ws.Repo) {
			items = append(items, a.Items...)
		}
	}
	return items
}
