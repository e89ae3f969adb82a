package queue

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// obstacle says why the work has to be left as it is, or is nil.
func (w *Work) obstacle(v *backlog.View) *Entry { return w.obstacleWith(v, w.unsupported()) }

// obstacleWith is obstacle, given why the work has to wait for what is beneath it. That may be nil.
func (w *Work) obstacleWith(v *backlog.View, beneath *Entry) *Entry {
	if e := cmp.Or(w.stillAtWork(v), w.closedOnBoard(v), w.unvouched(v), w.outOfReach(v)); e != nil {
		return e
	}
	return cmp.Or(beneath, w.carriesOthers(v), w.undone(v), w.split(v), w.startedEarly(v), w.needsNaming(v), w.heldElsewhere(v))
}

// stillAtWork finds a command, a lease or unfinished work that may yet change the branch.
func (w *Work) stillAtWork(v *backlog.View) *Entry {
	for _, it := range w.Items {
		if v.Inspector.Running(it.Record) {
			return Waits(api.ReasonRunning, "the command of "+it.Merge.Actor+" has not ended yet", "")
		}
	}
	for _, record := range v.Ledger.Records() {
		if record.Lease.Live(v.Now) {
			onBranch := record.Item != "" && w.sharesBranch(v, record.Lease.Holder)
			if onBranch || w.Has(record) {
				return Waits(api.ReasonLeased, "somebody is still working on its branch: "+api.DescribeLease(record, v.Now), "")
			}
		}
		aside := record.WorkPutAside()
		if aside != nil && !w.Has(record) && w.sharesBranch(v, *aside) {
			return Waits(api.ReasonReturned, "its branch has unfinished work on "+record.ID+" too", "see %s", api.Run("show", record.ID))
		}
	}
	return nil
}

// unvouched finds an item whose text no reviewer may be given, so that the work cannot be judged.
func (w *Work) unvouched(v *backlog.View) *Entry {
	for _, it := range w.Items {
		i, listed := v.IndexOfRecord(it.Record)
		if !listed {
			continue
		}
		if outage := backlog.Outage(v, i); outage != nil {
			e := Waits(outage.Reason, v.Page(i).Unvouched.Why, "%s", outage.Hint)
			e.Outage = outage
			return e
		}
		if refusal := backlog.Unvouched(v, i); refusal != nil {
			return Waits(refusal.Reason, "nobody with write access has approved the text of "+it.Record.ID+": "+refusal.Message, "%s", refusal.Hint)
		}
	}
	return nil
}

// outOfReach finds work that is on no branch which this clone could merge.
func (w *Work) outOfReach(v *backlog.View) *Entry {
	first := w.Items[0]
	h := w.Holder
	id := first.Record.ID
	switch {
	case v.WS.InOtherClone(h) && !w.pushed(v):
		return w.notPushed(v)
	case h.Branch == "" && h.Linked:
		return Waits(api.ReasonNoBranch, "it was finished in "+h.Worktree+" on a detached HEAD",
			"there, run `git switch -c BRANCH`, and then %s again", api.Run("done", id).Set("actor", h.Actor))
	case !v.Inspector.OwnBranch(h):
		return Waits(api.ReasonNoBranch, "it was finished in "+h.Worktree+" on no branch of its own", "commit it there, or merge it yourself")
	case w.Tip == "":
		return Waits(api.ReasonBranchGone, "its branch "+h.Branch+" has gone", "restore the branch, or have it done again with %s", api.Run("reopen", id))
	}
	return nil
}

// predatesReturn reports whether this clone's copy of the branch has nothing since the work came back.
func (w *Work) predatesReturn(v *backlog.View) bool {
	back := w.Items[0].Record.Return
	if back == nil || back.Commit == "" {
		return false
	}
	old, _ := v.WS.Repo.Reaches(v.Ctx, back.Commit, w.Tip) // this clone may never have had that commit
	return old || back.Commit == w.Tip
}

// committed reports whether the branch has the finish, as far as its pages can tell.
func (w *Work) committed(v *backlog.View) bool {
	return v.Listing.Ignored || !slices.ContainsFunc(w.Items, func(it Item) bool {
		status := v.Inspector.StatusAt(it.Record, w.Tip)
		return !status.Delivered() && status != selection.Deleted
	})
}

// carriesOthers finds a change to what somebody else holds, and the work of another item
// that may not land, as on a branch that was made from that item's.
func (w *Work) carriesOthers(v *backlog.View) *Entry {
	for _, record := range v.Ledger.Records() {
		_, changed := slices.BinarySearch(w.Files, record.Path)
		if !changed || w.Has(record) || w.isOn(record) {
			continue
		}
		merge := v.Unlanded(record)
		needsNaming := merge != nil && !w.Named && (!merge.LandsByItself() || record.Submission.Held != nil)
		held := needsNaming || record.WorkPutAside() != nil
		if record.Excludes(w.Holder.Actor, v.Now) {
			return Waits(api.ReasonClaimed, "it changes a file that somebody else has claimed: "+api.DescribeLease(record, v.Now), "")
		}
		if held && v.Inspector.StatusAt(record, w.Tip).Delivered() {
			return Waits(api.ReasonReturned, "its branch has the work on "+record.ID+" too, which may not land yet", "see %s", api.Run("show", record.ID))
		}
	}
	return nil
}

// undone finds work that was built on what an undo has taken back since.
func (w *Work) undone(v *backlog.View) *Entry {
	held, err := backlog.HeldByUndo(v, backlog.Finished{IDs: w.IDs(), Tip: w.Tip, Files: w.Files, Named: w.Named})
	if err != nil {
		return Waits(api.ReasonUndoneWork, "git cannot tell whether it builds on undone work: "+err.Error(), "run %s again", api.Run("land"))
	} else if held == nil {
		return nil
	}
	e := Waits(held.Reason, held.Message, "%s", held.Hint)
	if held.Reason == api.ReasonUndoneWork {
		e.Mend = new(api.Run("reject", held.ID).Set("feedback", "TEXT"))
	}
	return e
}

// needsNaming finds work that lands only when a person asks for it by name.
func (w *Work) needsNaming(v *backlog.View) *Entry {
	if w.Named || w.Pull() != nil {
		return nil
	}
	for _, it := range w.Items {
		id := it.Record.ID
		if it.Merge.LandsByItself() && !w.changesCommands(v) {
			continue
		}
		ask := api.Advise("land it with %s, or return it with %s", backlog.LandCommand(v.Ctx, v.WS, id), api.Run("reject", id).Set("feedback", "TEXT"))
		switch {
		case it.Merge.Status.InReview():
			return Waits(api.ReasonReview, "it is in review, on "+w.Holder.Branch, "%s", ask)
		case selection.IsPerson(it.Merge.Actor):
			return Waits(api.ReasonPerson, "it is the work of "+it.Merge.Actor+", and a person's work lands only when you name it", "land it with %s", backlog.LandCommand(v.Ctx, v.WS, id))
		case !it.Merge.LandsByItself():
			return Waits(api.ReasonReview, it.Merge.Actor+" left "+id+" "+string(it.Merge.Status)+", not done", "%s", ask)
		default:
			return Waits(api.ReasonChangesCheck, "it changes settings in "+config.Path+" that decide which commands run or where work lands", "%s", ask)
		}
	}
	return nil
}

// changesCommands reports whether the branch changes what the config runs, or where it sends
// work. It is true too where git cannot tell.
func (w *Work) changesCommands(v *backlog.View) bool {
	if !slices.Contains(w.Files, config.Path) {
		return false
	}
	fork, forkErr := v.Inspector.Fork(w.Stacked(), w.Tip)
	before, _, beforeErr := v.WS.History.File(v.Ctx, fork, config.Path)
	after, _, afterErr := v.WS.History.File(v.Ctx, w.Tip, config.Path)
	return cmp.Or(forkErr, beforeErr, afterErr) != nil || !config.SameFleet(before, after)
}

// overlapsConflict holds back work that would give another conflict to an item which is resolving one.
func (w *Work) overlapsConflict(v *backlog.View) *Entry {
	if w.hadConflict() {
		return nil
	}
	for _, record := range v.Ledger.Records() {
		resolving := record.Conflicted() && record.Lease.Live(v.Now) && v.Inspector.Running(record)
		if !resolving {
			continue
		}
		shared := selection.Intersect(v.Inspector.Committed(record, record.Return.Holder), w.Files)
		if len(shared) > 0 {
			return Waits(api.ReasonOverlap, record.ID+" is resolving a conflict, and shares "+plain.Some(shared, 2), "")
		}
	}
	return nil
}
