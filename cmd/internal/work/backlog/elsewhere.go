package backlog

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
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
		if there, i, err := v.follow(record); there != nil || err != nil {
			return there, i, err
		}
	}
	return nil, 0, err
}

// WhereHeld returns the view in which the caller changes item i, and its index there.
func (v *View) WhereHeld(i int) (*View, int, error) {
	if there, i, err := v.follow(v.Records[i]); there != nil || err != nil {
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
		return listed || r.Item == "" || !r.HeldBy(v.Caller) || name != "" && r.Item != v.WS.Board.Key(name) && !slices.Contains(paths, r.Path)
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// follow opens the worktree in which the caller holds record, unless that is this one
// or is in another clone.
func (v *View) follow(record *selection.Record) (*View, int, error) {
	place := v.otherPlace(record)
	switch {
	case place == "":
		return nil, 0, nil
	case v.WS.InOtherClone(record.Lease.Holder):
		return nil, 0, v.checkBranchCame(record, place)
	case v.WS.Repo.Linked() && v.Inspector.RunningIn(record, v.WS.Repo.Root):
		return nil, 0, nil // whatever was committed elsewhere meanwhile, this is what its run will land
	case v.movedHere(record):
		return nil, 0, nil
	case v.inferred:
		return nil, 0, v.Doubt(record)
	}
	if closed(place) {
		return nil, 0, api.Fail(api.Refused, api.ReasonOtherWorktree, "you hold "+record.ID+" in "+place+", which this user may not read",
			"do this as the user who owns that worktree")
	}
	ws, err := v.WS.At(place)
	if err != nil {
		return nil, 0, err
	}
	there, err := ReadAt(v.Ctx, ws, v.Ledger, v.Target)
	if err != nil {
		return nil, 0, err
	}
	i, listed := there.ItemOf[record]
	if !listed {
		return nil, 0, api.Fail(api.Refused, api.ReasonOtherWorktree, "you hold "+record.ID+" in "+place+", which lacks its page",
			"commit the page and merge it there, or give the item back with %s", api.Run("release", record.ID))
	}
	return there, i, nil
}

// checkBranchCame refuses a named actor's change to an item whose branch is in another
// clone, unless this worktree has that branch or its pushed work. The change would
// move the lease here, away from the code.
func (v *View) checkBranchCame(record *selection.Record, place string) error {
	theirs := record.Lease.Branch
	if v.inferred || theirs == "" || theirs == v.Target.Branch || v.WS.Board.Copies(v.Ctx) == nil {
		return nil
	}
	branch, head, err := v.WS.Repo.Head(v.Ctx)
	if err != nil || branch == theirs {
		return err
	}
	if pushed := v.WS.Repo.PushedTip(v.Ctx, theirs); pushed != "" {
		if lacking, err := v.WS.Repo.Unmerged(v.Ctx, pushed, head); err == nil && !lacking {
			return nil
		}
	}
	return api.Fail(api.Refused, api.ReasonOtherWorktree, "you hold "+record.ID+" in "+place+", whose branch "+theirs+" is not checked out here",
		"do this there, or push that branch and check it out here; to go on here without its work, run %s first", api.Run("claim", record.ID))
}

// otherPlace names where the caller holds record, if that is not this worktree.
func (v *View) otherPlace(record *selection.Record) string {
	if record == nil || !record.HeldBy(v.Caller) {
		return ""
	}
	h := record.Lease.Holder
	if v.WS.InOtherClone(h) {
		return h.Worktree + " on " + h.Host
	}
	if there := v.Inspector.Locate(h).Worktree.Path; there == "" && h.Linked && closed(h.Worktree) {
		return h.Worktree
	} else if there != v.WS.Repo.Root {
		return there
	}
	return ""
}

// closed reports whether a worktree is there, but not for this user to read.
func closed(worktree string) bool {
	_, err := os.ReadFile(filepath.Join(worktree, ".git"))
	return errors.Is(err, fs.ErrPermission)
}

// movedHere reports whether the holder claimed in one worktree and then went to work
// in this one. It has not if that one was made for it, or this one is for other work.
func (v *View) movedHere(record *selection.Record) bool {
	root := v.WS.Repo.Root
	there := v.Inspector.Locate(record.Lease.Holder)
	inUse := slices.ContainsFunc(v.Ledger.Records(), func(other *selection.Record) bool {
		l := other.Lease
		return l.Live(v.Now) && l.Worktree == root && (l.Group == "" || l.Group != record.Lease.Group) &&
			(v.inferred || l.Actor != v.Caller || workspace.BoundActor(root) != "")
	})
	if !v.WS.Repo.Linked() || inUse || there.Worktree.Path == "" || workspace.BoundActor(there.Worktree.Path) != "" {
		return false
	}
	branch, head, err := v.WS.Repo.Head(v.Ctx)
	if err != nil {
		return false
	}
	here := progress.Place{Worktree: gitstore.Worktree{Path: root, Branch: branch, Head: head}, Branch: branch, Commit: head}
	workHere := v.Inspector.WorkAt(here) != ""
	workThere := v.Inspector.WorkAt(there) != ""
	if there.Worktree.Main && !v.inferred {
		return workHere || !workThere
	}
	return workHere && !workThere
}

// Doubt returns a refusal if the lease on record, though in the caller's name, may be
// another agent's: the name was inferred, and the lease is held somewhere else. Such
// a caller is never advised to finish the item or to give it back.
func (v *View) Doubt(record *selection.Record) *api.Error {
	if !v.inferred {
		return nil
	}
	place := v.otherPlace(record)
	if place == "" {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonOtherWorktree, record.ID+" is held in "+place+", by you or by another agent that is also taken for "+v.Caller,
		"if that is you, go on in that worktree; if not, take other work under a name of your own, with %s", api.Run("").Set("actor", "agent:NAME"))
}

// CheckFinishHere refuses to finish item i on the target's own branch while the
// caller's work on it is on another, as when that one's worktree is gone. It also
// refuses an inferred actor whose lease is in another clone.
func (v *View) CheckFinishHere(i int) error {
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
	if h.Branch == "" || h.Branch == v.Target.Branch || v.WS.InOtherClone(h) || v.Listing.Ignored {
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
