package pick

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// candidates are the items that pass the filter and that the request may be offered.
// withheld has, by their ids, those that only a run's terms keep out.
func candidates(v *backlog.View, req *api.NextRequest, passes func(*pages.Page) bool) (items []int, withheld map[string]selection.ReturnReason) {
	withheld = map[string]selection.ReturnReason{}
	for i := range v.Listing.Pages {
		if !readyFor(v, i, req) || !passes(v.Page(i)) {
			continue
		}
		if v.FollowUps[i] > 0 && !req.Job.AllowFollowUp(v.ID(i)) {
			continue
		}
		// A run may ask not to be offered an item. A held one is never taken, and stays
		// in so that the pass can say why.
		back := v.Records[i].Returned()
		switch {
		case req.Job.Allow(v.ID(i), back, v.Target.SHA), v.State(i).Class == selection.Held:
			items = append(items, i)
		case back != nil:
			withheld[v.ID(i)] = back.Reason
		case v.State(i).Awaiting == nil:
			withheld[v.ID(i)] = ""
		}
	}
	return items, withheld
}

// readyFor reports whether item i is ready, or is held back only by a status that does not
// count for the request: it bypasses the board, or would continue work that has begun.
func readyFor(v *backlog.View, i int, req *api.NextRequest) bool {
	if v.Graph.Ready(i) {
		return true
	}
	record := v.Records[i]
	if req.BypassBoard == "" && record == nil {
		return false
	}
	st := v.State(i)
	reclaimable := st.Class == selection.Reclaimable && !st.Overdue
	continues := record.Returned() != nil || reclaimable && backlog.OverrideFor(v, i, req).Reclaim
	return backlog.ReadyButForStatus(v, i, st, continues, req)
}

// namedItems returns the items that the request is about, or nil for any.
func namedItems(v *backlog.View, req *api.NextRequest) ([]int, error) {
	var items []int
	for _, name := range req.Items {
		i, err := v.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(items, i) {
			items = append(items, i)
		}
	}
	if req.Resume {
		return resumable(v, items, req.Reason)
	}
	return items, nil
}

// resumable returns those of named, or of all unfinished items, whose lease is this worktree's.
func resumable(v *backlog.View, named []int, reason string) ([]int, error) {
	var items []int
	for _, i := range v.Recorded() {
		wanted := slices.Contains(named, i) || named == nil && !v.Graph.Finished(i)
		if leasedHere(v, i) && wanted {
			items = append(items, i)
		}
	}
	if len(items) == 0 || len(items) < len(named) {
		return nil, api.Fail(api.Refused, api.ReasonNothingToResume, "this worktree has no such lease to resume", "take new work with %s", api.Run(""))
	}
	first := v.Records[items[0]].Lease
	explained := named != nil && reason != ""
	for _, i := range items {
		held := v.Records[i].Lease
		anothers := held.Live(v.Now) && held.Actor != v.Caller
		// The main worktree is everybody's, so being there proves nothing.
		if anothers && !v.WS.Repo.Linked() && !explained {
			return nil, api.Fail(api.Refused, api.Reason(selection.Held), api.DescribeLease(v.Records[i], v.Now)+", in the main worktree",
				"if that was you, run `git pull-work next %s %s %s TEXT`", api.Text(plain.Arg(v.ID(i))), api.Flag("resume"), api.Flag("reason"))
		}
		if named == nil && held.Actor != first.Actor {
			return nil, api.Fail(api.Refused, api.ReasonAmbiguousResume, "several actors left leases here: "+plain.Some(v.IDs(items), 5),
				"name yours: %s", api.Run("next", "ITEM").With("resume"))
		}
	}
	return items, nil
}

// leasedHere reports whether item i has a lease, live or lapsed, for work that is under way in this worktree.
func leasedHere(v *backlog.View, i int) bool {
	held := v.Records[i].Lease
	if held == nil || held.GivenUp || v.State(i).Awaiting != nil {
		return false
	}
	return v.Inspector.Locate(held.Holder).Worktree.Path == v.WS.Repo.Root
}
