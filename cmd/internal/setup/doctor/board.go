package doctor

import (
	"context"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/restructure"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// checkBoardAndLeases looks at the board even if the leases cannot be read, and
// the other way round.
func (d *checkup) checkBoardAndLeases(ctx context.Context) {
	ledger := &gitstore.Ledger{}
	leasesErr := error(nil)
	stateBroken := slices.ContainsFunc(d.result.Findings, func(f Finding) bool {
		return f.Check == "state" && f.Severity == Blocking && !f.Repaired
	})
	if !stateBroken {
		ledger, leasesErr = d.ws.Leases.Read(ctx, gitstore.Query{All: true})
		if leasesErr != nil {
			ledger = &gitstore.Ledger{}
		}
	}
	d.begin("board")
	if failure := restructure.Unfinished(ctx, d.ws); failure != nil {
		d.failed(failure)
	}
	if fetched, ok := d.ws.Board.(board.Fetched); ok && !d.ws.Options.Offline {
		fetched.Expire(ctx) // the copy would hide a token that no longer works
	}
	v, err := backlog.ReadWith(ctx, d.ws, ledger)
	if err != nil {
		d.failed(err)
	} else {
		d.checkBoard(v)
		d.checkAssumptions(ctx, v)
	}
	d.checkPlans(v)
	if stateBroken || v == nil && leasesErr == nil {
		d.result.Skipped = append(d.result.Skipped, "leases")
		return
	}
	d.begin("leases")
	if leasesErr != nil {
		d.failed(leasesErr)
		return
	}
	for _, notice := range d.ws.Notices() {
		d.find(Finding{Severity: Advisory, Reason: notice.Reason, Message: notice.Message, Fix: "run " + api.Run("sync").String() + " once the remote answers"})
	}
	for _, twice := range v.ClaimedTwice() {
		d.find(Finding{Severity: Advisory, Reason: twice.Reason, Message: twice.Message, Fix: "have one of them release it"})
	}
	for _, record := range ledger.Records() {
		if record.Lease != nil && record.Lease.Problem != "" {
			d.find(Finding{
				Severity: Blocking, Reason: api.ReasonLeaseUnreadable, Path: record.Path, Message: record.Path + ": " + record.Lease.Problem,
				Fix: "upgrade git pull-work, or replace the lease with `git pull-work next ITEM --force --reason TEXT`",
			})
		} else {
			d.checkLease(v, record)
		}
	}
}

func (d *checkup) checkBoard(v *backlog.View) {
	if v.Target.Diverged {
		d.find(Finding{
			Severity: Advisory, Reason: api.ReasonTargetDiverged, Message: v.Target.Branch + " has diverged from its upstream, so " + v.Target.Ref + " is the target",
			Fix: "on " + v.Target.Branch + ", run `git pull --rebase` and push",
		})
	}
	for _, problem := range v.Problems() {
		d.find(Finding{
			Severity: Blocking, Reason: api.ReasonPageUnreadable, Path: problem.Path,
			Message: api.At(problem.Path, problem.Line) + ": " + problem.Message, Fix: "correct the page by hand",
		})
	}
	cycles := cycleGroups(v)
	for i := range v.Listing.Pages {
		page := v.Page(i)
		if page.Problem != nil || page.Item.Archived {
			continue
		}
		report := func(why selection.WhyNot, message, fix string) {
			d.find(Finding{Severity: Blocking, Reason: api.Reason(why), Path: page.Path, Message: page.Path + ": " + message, Fix: fix})
		}
		whyNot := v.Graph.WhyNot(i)
		if slices.Contains(whyNot, selection.DuplicateID) {
			report(selection.DuplicateID, "another page has the id "+v.ID(i), "rename one of them, or give it an `id` of its own")
		}
		if slices.Contains(whyNot, selection.UnknownStatus) && page.Item.Status == "" {
			report(selection.UnknownStatus, "the status "+page.Item.StatusText+backlog.InIndex(page)+" is unknown", "correct it, or map it under `statuses` in the config")
		}
		if v.Graph.Finished(i) {
			continue
		}
		if unknown := v.Graph.UnknownBlockers(i); len(unknown) > 0 {
			f := Finding{
				Severity: Blocking, Reason: api.Reason(selection.UnknownBlocker), Path: page.Path,
				Message: page.Path + ": it waits on " + plain.Some(unknown, 5) + ", but there is no such item", Fix: "correct or remove that entry in the page",
			}
			if v.Status(i) == selection.Backlog {
				f.Severity = Advisory // a draft is not offered anyway
			}
			d.find(f)
		}
		if members := cycles[i]; members != nil {
			report(selection.Cycle, "these wait on each other in a cycle: "+plain.Some(v.IDs(members), 8), "remove one blocker or parent among them")
		}
		if _, found := v.Graph.Parent(i); !found && page.Item.Parent != "" {
			d.find(Finding{
				Severity: Advisory, Reason: api.ReasonUnknownParent, Path: page.Path,
				Message: page.Path + ": its parent " + page.Item.Parent + " is not an item", Fix: "correct or remove `parent` in the page",
			})
		}
	}
}

func (d *checkup) checkAssumptions(ctx context.Context, v *backlog.View) {
	var findings []Finding
	d.result.Assumed, findings = assumptions(ctx, v)
	for _, f := range findings {
		d.find(f)
	}
}

// cycleGroups groups the items that are in cycles with those that they touch, under
// the first of each group.
func cycleGroups(v *backlog.View) map[int][]int {
	left := map[int]bool{}
	for i := range v.Listing.Pages {
		left[i] = !v.Graph.Finished(i) && slices.Contains(v.Graph.WhyNot(i), selection.Cycle)
	}
	groups := map[int][]int{}
	for first := range v.Listing.Pages {
		if !left[first] {
			continue
		}
		left[first] = false
		group := []int{first}
		for next := 0; next < len(group); next++ {
			i := group[next]
			near := slices.Concat(v.Graph.Blockers(i), v.Graph.Dependents(i), v.Graph.Children(i))
			if parent, ok := v.Graph.Parent(i); ok {
				near = append(near, parent)
			}
			for _, other := range near {
				if left[other] {
					left[other] = false
					group = append(group, other)
				}
			}
		}
		groups[first] = group
	}
	return groups
}

// checkLease finds a lease whose file or worktree is gone, and work that was
// left behind. Only a lapsed lease that left nothing is safe to drop: a live
// one's holder may be about to put things back.
func (d *checkup) checkLease(v *backlog.View, record *selection.Record) {
	i, listed := v.ItemOf[record]
	if listed && !v.Graph.Finished(i) {
		if st := v.State(i); st.Class == selection.Reclaimable {
			d.find(Finding{
				Severity: Advisory, Reason: api.ReasonAbandonedWork, Path: record.Path, Message: v.ID(i) + ": " + st.Why,
				Fix: "resume it with " + api.Run("next", v.ID(i)).With("reclaim").String(),
			})
			return
		}
	}
	lease := record.Lease
	if lease == nil || d.ws.InOtherClone(lease.Holder) {
		return
	}
	place := v.Inspector.Locate(lease.Holder)
	var gone string
	switch {
	case lease.Linked && place.Worktree.Path == "" && !board.Exists(lease.Worktree, ".git"):
		gone = "its worktree " + lease.Worktree + " is gone"
	case !listed && !board.Exists(d.ws.Repo.Root, record.Path) && (place.Worktree.Path == "" || !board.Exists(place.Worktree.Path, record.Path)):
		gone = "the file is gone"
	default:
		return
	}
	f := Finding{
		Severity: Advisory, Reason: api.ReasonOrphanedLease, Path: record.Path, Message: api.DescribeLease(record, v.Now) + ", but " + gone,
		Fix: "if that work has stopped, run " + api.Run("release", record.Path).Set("actor", lease.Actor).String(),
	}
	if !v.Now.Before(lease.ExpiresAt.Add(d.ws.Config.Grace)) {
		trace := v.Inspector.Trace(record, *lease)
		// With its page gone from everywhere, work on the target is no item's any more.
		nothingLeft := trace.Work == "" || !listed && lease.Branch == v.Target.Branch
		st := v.StateOf(record)
		awaited := st.Awaiting != nil || st.Stranded != nil
		losesNothing := nothingLeft && !awaited
		f.Repairable = record.Item == "" || st.Over() || losesNothing
		if !f.Repairable && (awaited || lease.GivenUp) {
			return // finished or given up, it waits for nobody's release
		}
	}
	if f.Repairable {
		f.Fix = "run " + api.Run("doctor").With("repair").String() + " to drop it"
		if d.repair {
			d.dropLease(v, record, gone, &f)
		}
	}
	d.find(f)
}

func (d *checkup) dropLease(v *backlog.View, seen *selection.Record, why string, f *Finding) {
	key := backlog.KeyOf(seen)
	actor := d.repairer(v.Ctx)
	err := d.ws.Leases.Update(v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if record.Revision != seen.Revision {
			return lease.ErrChanged
		}
		ledger.Log(state.Event{
			At: v.Now, Event: "repaired", Actor: actor, Path: key.Path, ID: key.ID,
			Reason: "dropped the lapsed lease of " + record.Lease.Actor + ": " + why,
		})
		record.DropLease()
		return nil
	})
	f.Repaired = err == nil
	if f.Repaired {
		f.Fix = "dropped it"
	} else {
		f.Fix = "it could not be dropped (" + api.AsError(err).Error() + "); try again"
	}
}
