package pick

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// decideIsolation says whether the group can be worked on where it was claimed, or needs a
// worktree of its own. It gives each choice its Drift, and warns of what that shows.
func decideIsolation(v *backlog.View, group []*backlog.Choice, place *worktree.Plan, warnings *api.Warnings) *api.Isolation {
	h := place.Holder
	iso := &api.Isolation{Mode: "worktree", Branch: h.Branch, Others: othersAt(v, group, h), ExpectedFiles: []string{}, Conflicts: []api.Conflict{}}
	for _, chosen := range group {
		chosen.Drift = backlog.DriftOf(v, chosen.Index, chosen.Plan, v.Content(chosen.Index))
		if chosen.Drift.CriteriaChanged {
			warnings.Add(api.ReasonCriteriaChanged, "the acceptance criteria of "+chosen.Drift.ID+" changed after it was planned, so the plan may not cover them")
		}
		iso.ExpectedFiles = append(iso.ExpectedFiles, backlog.ExpectedFiles(&v.Page(chosen.Index).Item)...)
		iso.Conflicts = append(iso.Conflicts, chosen.Drift.Conflicts...)
		warnIfNoTask(v, chosen.Index, warnings)
		if h.Worktree == v.WS.Repo.Root {
			warnIfBehind(v, chosen.Index, warnings)
		}
	}
	switch {
	case place.Former != nil:
		iso.Reason = "resumed from " + place.Former.Actor
	case place.Create && v.StackedOn(group[0].Index) != nil:
		iso.Reason = "a new worktree on the finished work of " + plain.Some(v.IDs(v.StackedOn(group[0].Index)), 3)
	case place.Create:
		iso.Reason = "a new worktree from " + v.Target.Ref
	case h.Linked && len(iso.Others) == 0:
		iso.Reason = "nobody else has a claim in this worktree"
	case len(iso.Conflicts) == 0:
		iso.Mode = "shared"
		iso.Reason = "no live claim overlaps it"
	default:
		first := iso.Conflicts[0]
		iso.Reason = "it overlaps " + first.Actor + "'s work in " + plain.Some(first.Files, 2) + ", so work on it in a worktree of your own"
		warnings.Add(api.ReasonConflictRisk, iso.Reason)
	}
	return iso
}

// othersAt returns the other actors that hold something besides the group in h's worktree.
func othersAt(v *backlog.View, group []*backlog.Choice, h selection.Holder) []string {
	others := []string{}
	for _, record := range v.Ledger.Records() {
		if inGroup(v, group, record) || !record.Excludes(v.Caller, v.Now) {
			continue
		}
		if record.Lease.Worktree == h.Worktree && record.Lease.Clone == h.Clone {
			others = append(others, record.Lease.Actor)
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}

// warnIfNoTask points out a page with no status among pages that state one, which
// is often a note or a log.
func warnIfNoTask(v *backlog.View, i int, warnings *api.Warnings) {
	page := v.Page(i)
	if page.Item.StatusText != "" || page.Item.BaseSHA != "" {
		return
	}
	stated := 0
	for other := range v.Listing.Pages {
		if v.Page(other).Item.StatusText != "" {
			stated++
		}
	}
	if 2*stated > len(v.Listing.Pages) {
		warnings.Add(api.ReasonNoStatus, page.Path+" states no status, unlike most pages here; if it is not a task, run "+
			api.Run("set", page.Item.ID, "status=cancelled").String())
	}
}

// warnIfBehind says what this branch lacks that work on item i needs.
func warnIfBehind(v *backlog.View, i int, warnings *api.Warnings) {
	update := "; merge or rebase onto " + v.Target.Ref + " first"
	var lacking []string
	for _, blocker := range v.Graph.Prerequisites(i) {
		page := v.Page(blocker)
		if page.Source == pages.Same || page.Source == pages.Here || !v.Graph.Finished(blocker) {
			continue
		}
		if own, err := v.WS.Board.Get(v.Ctx, page.Path); err != nil || !progress.StateOf(own.Page, true).Finished() {
			lacking = append(lacking, page.Item.ID)
		}
	}
	if len(lacking) > 0 {
		warnings.Add(api.ReasonBranchBehind, "this branch lacks the merged work of "+plain.Some(lacking, 3)+update)
	} else if outside := backlog.OutsideSparse(v, i); outside != nil {
		warnings.Add(outside.Reason, outside.Message+"; "+outside.Hint.String())
	} else if v.Page(i).Missing {
		warnings.Add(api.ReasonPageBehind, "this branch lacks "+v.Page(i).Path+update)
	}
}
