package backlog

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/selection"
)

// A holder's change belongs in the worktree that has its code: a page finished
// anywhere else lets dependents start without that. A named actor's change is made
// there. An inferred name may be several agents', so its change is refused.

// FindToChange is [View.FindOrCurrent] and then [View.WhereHeld]. It also finds an
// item whose page only its holder's worktree has.
func (v *View) FindToChange(name string) (*View, int, error) {
	i, err := v.FindOrCurrent(name)
	if err == nil {
		return v.WhereHeld(i)
	}
	if record := v.heldUnlisted(name); record != nil && api.AsError(err).Kind == api.NotFound {
		if there, i, err := findOwnLease(v, record).follow(); there != nil || err != nil {
			return there, i, err
		}
	}
	return nil, 0, err
}

// WhereHeld returns the view in which the caller changes item i, and its index there.
func (v *View) WhereHeld(i int) (*View, int, error) {
	if there, i, err := findOwnLease(v, v.Records[i]).follow(); there != nil || err != nil {
		return there, i, err
	}
	return v, i, nil
}

// CheckHeldHere is WhereHeld for a change that can only be made in this worktree.
func (v *View) CheckHeldHere(i int) error {
	there, _, err := v.WhereHeld(i)
	if err == nil && there.Listing.Root != v.Listing.Root {
		return api.Fail(api.Refused, api.ReasonOtherWorktree, "you hold "+v.ID(i)+" in "+there.Listing.Root, "do this in that worktree")
	}
	return err
}

// heldUnlisted returns the caller's one lease that name can mean, on a page that v lacks.
func (v *View) heldUnlisted(name string) *selection.Record {
	paths, _ := v.WS.Spellings(name) // name may be an id that is no path
	found := slices.DeleteFunc(v.Ledger.Records(), func(r *selection.Record) bool {
		_, listed := v.ItemOf[r]
		unlistedItem := r.Item != "" && !listed
		meant := name == "" || r.Item == v.WS.Board.Key(name) || slices.Contains(paths, r.Path)
		return !unlistedItem || !r.HeldBy(v.Caller) || !meant
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// Doubt returns a refusal if the lease on record, though in the caller's name, may be
// another agent's: the name was inferred, and the lease is held somewhere else. Such
// a caller is never advised to finish the item or to give it back.
func (v *View) Doubt(record *selection.Record) *api.Error {
	if !v.inferred {
		return nil
	}
	place := findOwnLease(v, record).otherPlace
	if place == "" {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonOtherWorktree, record.ID+" is held in "+place+", by you or by another agent that also goes by "+v.Caller,
		"if that is you, go on in that worktree; if not, take other work under a name of your own, with %s", api.Run("").Set("actor", "agent:NAME"))
}

// WorkOnOtherBranch returns the branch, other than this worktree's, on which item i has been finished or put aside. It is
// "" if there is none, or if the caller has taken the item since.
func (v *View) WorkOnOtherBranch(i int) string {
	record := v.Records[i]
	holder := v.WhoLeftWork(record)
	if holder == nil || record.HeldBy(v.Caller) || !v.Inspector.OwnBranch(*holder) {
		return ""
	}
	if here, _, _ := v.WS.Repo.Head(v.Ctx); here == holder.Branch { // with no head, it is another
		return ""
	}
	return holder.Branch
}

// CheckFinishHere refuses to finish item i on the target's own branch while the
// caller's work on it is on another, as when that one's worktree is gone. It also
// refuses an inferred actor whose lease is in another clone, and a branch that is older than the item's undo.
func (v *View) CheckFinishHere(i int) error {
	if err := v.checkHasUndo(i); err != nil {
		return err
	}
	var h selection.Holder
	advice := "finish it on that branch, and merge that"
	undo := api.Run("release", v.ID(i))
	if record := v.Records[i]; record != nil && record.HeldBy(v.Caller) {
		h = record.Lease.Holder
		if v.inferred && v.WS.InOtherClone(h) {
			return v.Doubt(record)
		}
	} else if merge := v.State(i).Awaiting; merge != nil && merge.Actor == v.Caller {
		h = merge.Holder
		advice = "it is finished on that branch, so merge that"
		undo = api.Run("reopen", v.ID(i))
	}
	ownBranch := h.Branch != "" && h.Branch != v.Target.Branch
	if !ownBranch || v.WS.InOtherClone(h) || v.Listing.Ignored {
		return nil
	}
	if branch, _, err := v.WS.Repo.Head(v.Ctx); err != nil || branch != v.Target.Branch {
		return err
	}
	at := v.Inspector.Locate(h)
	if work := v.Inspector.WorkAt(progress.Place{Branch: at.Branch, Commit: at.Commit}); work != "" {
		return api.Fail(api.Refused, api.ReasonOtherWorktree, v.ID(i)+" has "+work+", so on "+v.Target.Branch+" it would be finished without them",
			advice+"; if the work is not wanted, run %s first", undo)
	}
	return nil
}
