package backlog

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// BlockerElsewhere returns the id of an item that an agent in another clone has under way, and that wanted work waits on.
// It is "" if there is none.
func BlockerElsewhere(v *View) string {
	var underWay []int
	for _, i := range v.Recorded() {
		agent := v.Records[i].AgentUnderWay(v.Now)
		if agent != nil && v.WS.InOtherClone(*agent) {
			underWay = append(underWay, i)
		}
	}
	if len(underWay) == 0 {
		return ""
	}
	for waiter := range v.Listing.Pages {
		if v.State(waiter).Reason != selection.AwaitsBlocker {
			continue
		}
		for _, i := range v.Graph.Awaited(waiter) {
			if slices.Contains(underWay, i) {
				return v.ID(i)
			}
		}
	}
	return ""
}

// FetchOthersWork fetches the target, unless that was done within ttl, and the branches on which other clones
// have worked. Call it once the leases have been learnt, since a record goes only when the target shows its work.
func FetchOthersWork(ctx context.Context, ws *workspace.Workspace, ttl time.Duration) error {
	v, err := ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return err
	}
	var branches []string
	for _, record := range v.Ledger.Records() {
		places := record.Places(v.Now)
		if record.Lease != nil {
			places = append(places, record.Lease.Holder)
		}
		if record.Merge != nil {
			places = append(places, record.Merge.Holder)
		}
		for _, h := range places {
			if ws.InOtherClone(h) && v.Inspector.OwnBranch(h) && !slices.Contains(branches, h.Branch) {
				branches = append(branches, h.Branch)
			}
		}
	}
	if err := ws.Repo.Fetch(ctx, v.Target, v.Now, ttl); err != nil {
		return err
	}
	return ws.Repo.FetchBranches(ctx, v.Target.Remote, branches)
}
