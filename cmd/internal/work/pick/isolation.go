package pick

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore/pages"
)

func (p *pass) decideIsolation(spot workplace) {
	h := spot.holder
	iso := &api.Isolation{Mode: "worktree", Branch: h.Branch, Others: []string{}, ExpectedFiles: []string{}, Conflicts: []api.Conflict{}}
	for _, record := range p.view.Ledger.Records() {
		taken := slices.ContainsFunc(p.taken, func(c *backlog.Choice) bool { return p.view.Records[c.Index] == record })
		if !taken && record.Excludes(p.view.Caller, p.view.Now) && record.Lease.Worktree == h.Worktree && record.Lease.Clone == h.Clone {
			iso.Others = append(iso.Others, record.Lease.Actor)
		}
	}
	slices.Sort(iso.Others)
	iso.Others = slices.Compact(iso.Others)
	for _, chosen := range p.taken {
		chosen.Drift = backlog.DriftOf(p.view, chosen.Index, chosen.Plan, p.view.Content(chosen.Index))
		if chosen.Drift.CriteriaChanged {
			p.result.Warnings.Add(api.ReasonCriteriaChanged, "the acceptance criteria of "+chosen.Drift.ID+" changed after it was planned, so the plan may not cover them")
		}
		iso.ExpectedFiles = append(iso.ExpectedFiles, backlog.ExpectedFiles(&p.view.Page(chosen.Index).Item)...)
		iso.Conflicts = append(iso.Conflicts, chosen.Drift.Conflicts...)
		p.warnIfNoTask(chosen.Index)
		if h.Worktree == p.ws.Repo.Root {
			p.warnIfBehind(chosen.Index)
		}
	}
	switch {
	case spot.former != nil:
		iso.Reason = "resumed from " + spot.former.Actor
	case spot.create:
		iso.Reason = "a new worktree from " + p.view.Target.Ref
	case h.Linked && len(iso.Others) == 0:
		iso.Reason = "nobody else has a claim in this worktree"
	case len(iso.Conflicts) == 0:
		iso.Mode = "shared"
		iso.Reason = "no live claim overlaps it"
	default:
		first := iso.Conflicts[0]
		iso.Reason = "it overlaps " + first.Actor + "'s work in " + plain.Some(first.Files, 2) + ", so work on it in a worktree of your own"
		p.result.Warnings.Add(api.ReasonConflictRisk, iso.Reason)
	}
	p.result.Isolation = iso
	if spot.create || spot.former != nil {
		p.result.Worktree = h.Worktree
	}
}

// warnIfNoTask points out a page with no status among pages that state one, which
// is often a note or a log.
func (p *pass) warnIfNoTask(i int) {
	page := p.view.Page(i)
	stated := 0
	if page.Item.StatusText != "" || page.Item.BaseSHA != "" {
		return
	}
	for other := range p.view.Listing.Pages {
		if p.view.Page(other).Item.StatusText != "" {
			stated++
		}
	}
	if 2*stated > len(p.view.Listing.Pages) {
		p.result.Warnings.Add(api.ReasonNoStatus, page.Path+" states no status, unlike most pages here; if it is no task, run "+
			api.Run("set", page.Item.ID, "status=cancelled").String())
	}
}

// warnIfBehind says what this branch lacks that work on item i needs.
func (p *pass) warnIfBehind(i int) {
	update := "; merge or rebase onto " + p.view.Target.Ref + " first"
	var lacking []string
	for _, blocker := range p.view.Graph.Prerequisites(i) {
		page := p.view.Page(blocker)
		if page.Source == pages.Same || page.Source == pages.Here || !p.view.Graph.Finished(blocker) {
			continue
		}
		if own, err := p.ws.Board.Get(p.view.Ctx, page.Path); err != nil || !progress.StateOf(own.Page, true).Finished() {
			lacking = append(lacking, page.Item.ID)
		}
	}
	if len(lacking) > 0 {
		p.result.Warnings.Add(api.ReasonBranchBehind, "this branch lacks the merged work of "+plain.Some(lacking, 3)+update)
	} else if outside := backlog.OutsideSparse(p.view, i); outside != nil {
		p.result.Warnings.Add(outside.Reason, outside.Message+"; "+outside.Hint.String())
	} else if p.view.Page(i).Missing {
		p.result.Warnings.Add(api.ReasonPageBehind, "this branch lacks "+p.view.Page(i).Path+update)
	}
}
