package land

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

func waits(reason api.Reason, message, hint string, parts ...api.Part) *Entry {
	return &Entry{Outcome: Waiting, Reason: reason, Message: message, Hint: api.Advise(hint, parts...)}
}

// obstacle says why the work has to be left as it is, or is nil.
func (w *work) obstacle(v *backlog.View) *Entry {
	if e := cmp.Or(w.stillAtWork(v), w.closedOnBoard(v), w.outOfReach(v)); e != nil {
		return e
	}
	return cmp.Or(w.carriesOthers(v), w.split(v), w.needsNaming(v))
}

func (w *work) stillAtWork(v *backlog.View) *Entry {
	for _, it := range w.items {
		if v.Inspector.Running(it.record) {
			return waits(api.ReasonRunning, "the command of "+it.merge.Actor+" has not ended yet", "")
		}
	}
	for _, record := range v.Ledger.Records() {
		switch aside := record.WorkPutAside(); {
		case record.Lease.Live(v.Now) && (w.has(record) || record.Item != "" && v.Inspector.OwnBranch(w.holder) && backlog.SameBranch(record.Lease.Holder, w.holder)):
			return waits(api.ReasonLeased, "its branch is still at work: "+api.DescribeLease(record, v.Now), "")
		case aside != nil && !w.has(record) && v.Inspector.OwnBranch(w.holder) && backlog.SameBranch(*aside, w.holder):
			return waits(api.ReasonReturned, "its branch has unfinished work on "+record.ID+" too", "see %s", api.Run("show", record.ID))
		}
	}
	return nil
}

func (w *work) outOfReach(v *backlog.View) *Entry {
	first := w.items[0]
	h := w.holder
	id := first.record.ID
	foreign := v.WS.InOtherClone(h)
	switch {
	case foreign && (w.tip == "" || w.predatesReturn(v) || !w.committed(v)):
		return waits(api.ReasonNotPushed, "it was finished on "+h.Host+", and has not been pushed",
			"there, run %s, or push %s", api.Run("land").With("push"), api.Text(plain.Arg(cmp.Or(h.Branch, "its branch"))))
	case h.Branch == "" && h.Linked:
		return waits(api.ReasonNoBranch, "it was finished in "+h.Worktree+" on a detached HEAD",
			"there, run `git switch -c BRANCH`, and then %s again", api.Run("done", id).Set("actor", h.Actor))
	case !v.Inspector.OwnBranch(h):
		return waits(api.ReasonNoBranch, "it was finished in "+h.Worktree+" on no branch of its own", "commit it there, or merge it yourself")
	case w.tip == "":
		return waits(api.ReasonBranchGone, "its branch "+h.Branch+" has gone", "restore the branch, or have it done again with %s", api.Run("reopen", id))
	}
	return nil
}

// predatesReturn reports whether this clone's copy of the branch has nothing since the work came back.
func (w *work) predatesReturn(v *backlog.View) bool {
	back := w.items[0].record.Return
	if back == nil || back.Commit == "" {
		return false
	}
	old, _ := v.WS.Repo.Reaches(v.Ctx, back.Commit, w.tip) // this clone may never have had that commit
	return old || back.Commit == w.tip
}

// committed reports whether the branch has the finish, as far as its pages can tell.
func (w *work) committed(v *backlog.View) bool {
	return v.Listing.Ignored || !slices.ContainsFunc(w.items, func(it item) bool {
		status := v.Inspector.StatusAt(it.record, w.tip)
		return !status.Delivered() && status != selection.Deleted
	})
}

// carriesOthers finds a change to what somebody else holds, and the work of another item
// that may not land, as on a branch that was made from that item's.
func (w *work) carriesOthers(v *backlog.View) *Entry {
	for _, record := range v.Ledger.Records() {
		if _, changed := slices.BinarySearch(w.files, record.Path); !changed || w.has(record) {
			continue
		}
		merge := v.Unlanded(record)
		held := record.WorkPutAside() != nil || merge != nil && !w.named && !merge.LandsByItself()
		if record.Excludes(w.holder.Actor, v.Now) {
			return waits(api.ReasonClaimed, "it changes what another holds: "+api.DescribeLease(record, v.Now), "")
		} else if held && v.Inspector.StatusAt(record, w.tip).Delivered() {
			return waits(api.ReasonReturned, "its branch has the work on "+record.ID+" too, which may not land yet", "see %s", api.Run("show", record.ID))
		}
	}
	return nil
}

// needsNaming finds work that a person has to ask for.
func (w *work) needsNaming(v *backlog.View) *Entry {
	for _, it := range w.items {
		id := it.record.ID
		if w.named || w.pull() != nil || it.merge.LandsByItself() && !w.changesCommands(v) {
			continue
		}
		ask := api.Advise("land it with %s, or return it with %s", Command(v.Ctx, v.WS, id), api.Run("reject", id).Set("feedback", "TEXT"))
		switch {
		case it.merge.Status.InReview():
			return waits(api.ReasonReview, "it is in review, on "+w.holder.Branch, "%s", ask)
		case selection.IsPerson(it.merge.Actor):
			return waits(api.ReasonPerson, id+" is the work of "+it.merge.Actor, "land it with %s", Command(v.Ctx, v.WS, id))
		case !it.merge.LandsByItself():
			return waits(api.ReasonReview, it.merge.Actor+" left "+id+" "+string(it.merge.Status)+", not done", "%s", ask)
		default:
			return waits(api.ReasonChangesCheck, "it changes what is run, or where work goes, in "+config.Path, "%s", ask)
		}
	}
	return nil
}

func (w *work) changesCommands(v *backlog.View) bool {
	if !slices.Contains(w.files, config.Path) {
		return false
	}
	fork, forkErr := v.WS.Repo.MergeBase(v.Ctx, w.tip, v.Target.SHA)
	before, _, beforeErr := v.WS.History.File(v.Ctx, fork, config.Path)
	after, _, afterErr := v.WS.History.File(v.Ctx, w.tip, config.Path)
	return cmp.Or(forkErr, beforeErr, afterErr) != nil || !config.SameFleet(before, after)
}

// behindRedo keeps work from giving another conflict to an item that is resolving one.
func (w *work) behindRedo(v *backlog.View) *Entry {
	for _, record := range v.Ledger.Records() {
		if w.redone() || !record.Conflicted() || !record.Lease.Live(v.Now) || !v.Inspector.Running(record) {
			continue
		}
		if shared := selection.Intersect(v.Inspector.Committed(record.Return.Holder), w.files); len(shared) > 0 {
			return waits(api.ReasonOverlap, record.ID+" is resolving a conflict, and shares "+plain.Some(shared, 2), "")
		}
	}
	return nil
}
