package pick

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// candidates are the ready items, and those that only an excusable status holds back.
func (p *pass) candidates(passes func(*pages.Page) bool) []int {
	var items []int
	for i := range p.view.Listing.Pages {
		offered := p.view.Graph.Ready(i)
		if !offered && (p.req.BypassBoard != "" || p.view.Records[i] != nil) {
			st := p.view.State(i)
			offered = backlog.StatusExcused(p.view, i, st, p.view.Records[i].Returned() != nil ||
				st.Class == selection.Reclaimable && !st.Overdue && backlog.OverrideFor(p.view, i, p.req).Reclaim, p.req)
		}
		// A held item is never taken, and stays in so that the pass can say why.
		if offered && passes(p.view.Page(i)) && (!p.leftOut(i) || p.view.State(i).Class == selection.Held) {
			items = append(items, i)
		}
	}
	return items
}

// leftOut reports whether a run has asked not to be offered item i, as it now stands.
func (p *pass) leftOut(i int) bool {
	return !p.req.Job.Allow(p.view.ID(i), p.view.Records[i].Returned(), p.view.Target.SHA)
}

// crowdedTie is the size from which a run of equal candidates is spread out
// before any race has been lost.
const crowdedTie = 8

// spread gives the caller its own order within each run of at least least
// candidates that only their ids tell apart. It does so only with a claims
// remote, where each lost race costs a push, or after a race lost on GitHub.
func (p *pass) spread(ranked []selection.Candidate, least int) {
	if p.ws.Remote != nil || p.ws.Mirror() != nil && len(p.conflicts) > 0 {
		p.view.Graph.Spread(ranked, least, p.holder.Actor+" "+p.holder.Clone)
	}
}

// namedItems returns the items that the request is about, or nil for any.
func (p *pass) namedItems() ([]int, error) {
	var items []int
	for _, name := range p.req.Items {
		i, err := p.view.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(items, i) {
			items = append(items, i)
		}
	}
	if p.req.Resume {
		return p.resumable(items)
	}
	return items, nil
}

// resumable returns those of named, or of all items, whose lease is this worktree's.
func (p *pass) resumable(named []int) ([]int, error) {
	var items []int
	for _, i := range p.view.Recorded() {
		lease := p.view.Records[i].Lease
		here := lease != nil && !lease.GivenUp && p.view.State(i).Awaiting == nil && p.view.Inspector.Locate(lease.Holder).Worktree.Path == p.ws.Repo.Root
		if here && (named == nil && !p.view.Graph.Finished(i) || slices.Contains(named, i)) {
			items = append(items, i)
		}
	}
	if len(items) == 0 || len(items) < len(named) {
		return nil, api.Fail(api.Refused, api.ReasonNothingToResume, "this worktree has no such lease to resume", "take new work with %s", api.Run(""))
	}
	first := p.view.Records[items[0]].Lease
	for _, i := range items {
		lease := p.view.Records[i].Lease
		// The main worktree is everybody's, so being there proves nothing.
		if !p.ws.Repo.Linked() && lease.Live(p.view.Now) && lease.Actor != p.view.Caller && (named == nil || p.req.Reason == "") {
			return nil, api.Fail(api.Refused, api.Reason(selection.Held), api.DescribeLease(p.view.Records[i], p.view.Now)+", in the main worktree",
				"if that was you, run `git pull-work next %s %s %s TEXT`", api.Text(plain.Arg(p.view.ID(i))), api.Flag("resume"), api.Flag("reason"))
		}
		if named == nil && lease.Actor != first.Actor {
			return nil, api.Fail(api.Refused, api.ReasonAmbiguousResume, "several actors left leases here: "+plain.Some(p.view.IDs(items), 5),
				"name yours: %s", api.Run("next", "ITEM").With("resume"))
		}
	}
	return items, nil
}
