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

// An ownLease is a lease of the caller's, which may be held in another worktree than the view's.
type ownLease struct {
	view   *View
	record *selection.Record
	// otherPlace names where it is held. It is "" if that is here, or if the caller has no such lease.
	otherPlace string
	// onlyReads is set if nothing is to be changed there, so that it does no harm if the lease is a namesake's.
	onlyReads bool
}

// findOwnLease looks for where the caller holds record, which may be nil.
func findOwnLease(v *View, record *selection.Record) ownLease {
	l := ownLease{view: v, record: record}
	if record == nil || !record.HeldBy(v.Caller) {
		return l
	}
	h := record.Lease.Holder
	if v.WS.InOtherClone(h) {
		l.otherPlace = h.Worktree + " on " + h.Host
		return l
	}
	there := v.Inspector.Locate(h).Worktree.Path
	if there == "" && h.Linked && forbidden(h.Worktree) {
		l.otherPlace = h.Worktree
	} else if there != v.WS.Repo.Root {
		l.otherPlace = there
	}
	return l
}

// follow opens the worktree in which the lease is held, unless that is this one or is in
// another clone. It returns the view from there, and the item's index in it.
func (l ownLease) follow() (*View, int, error) {
	v := l.view
	record := l.record
	place := l.otherPlace
	ws, err := l.open()
	if ws == nil {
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

// open returns the workspace that [ownLease.follow] reads, or nil if the item is changed in the view's own.
func (l ownLease) open() (*workspace.Workspace, error) {
	v := l.view
	record := l.record
	place := l.otherPlace
	switch {
	case place == "":
		return nil, nil
	case v.WS.InOtherClone(record.Lease.Holder):
		return nil, l.checkBranchCame()
	case v.WS.Repo.Linked() && v.Inspector.RunningIn(record, v.WS.Repo.Root):
		return nil, nil // whatever was committed elsewhere meanwhile, this is what its run will land
	case l.movedHere():
		return nil, nil
	case v.inferred && !l.onlyReads:
		return nil, v.Doubt(record)
	case forbidden(place):
		return nil, api.Fail(api.Refused, api.ReasonOtherWorktree, "you hold "+record.ID+" in "+place+", which this user may not read",
			"do this as the user who owns that worktree")
	}
	return v.WS.At(place)
}

// checkBranchCame refuses a named actor's change to an item whose branch is in another
// clone, unless this worktree has that branch or its pushed work. The change would
// move the lease here, away from the code.
func (l ownLease) checkBranchCame() error {
	v := l.view
	record := l.record
	theirs := record.Lease.Branch
	ownBranch := theirs != "" && theirs != v.Target.Branch
	if v.inferred || !ownBranch || v.WS.Board.Copies(v.Ctx) == nil {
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
	return api.Fail(api.Refused, api.ReasonOtherWorktree, "you hold "+record.ID+" in "+l.otherPlace+", whose branch "+theirs+" is not checked out here",
		"do this there, or push that branch and check it out here; to go on here without its work, run %s first", api.Run("claim", record.ID))
}

// forbidden reports whether a worktree is there, but not for this user to read.
func forbidden(worktree string) bool {
	_, err := os.ReadFile(filepath.Join(worktree, ".git"))
	return errors.Is(err, fs.ErrPermission)
}

// movedHere reports whether the holder claimed in one worktree and then went to work
// in this one. It has not if that one was made for it, or this one is for other work.
func (l ownLease) movedHere() bool {
	v := l.view
	root := v.WS.Repo.Root
	there := v.Inspector.Locate(l.record.Lease.Holder)
	mayHaveLeft := there.Worktree.Path != "" && workspace.BoundActor(there.Worktree.Path) == ""
	if !v.WS.Repo.Linked() || !mayHaveLeft || l.otherWorkIsHere() {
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

// otherWorkIsHere reports whether this worktree is in use under a live lease on something else.
func (l ownLease) otherWorkIsHere() bool {
	v := l.view
	root := v.WS.Repo.Root
	return slices.ContainsFunc(v.Ledger.Records(), func(other *selection.Record) bool {
		lease := other.Lease
		if !lease.Live(v.Now) || lease.Worktree != root {
			return false
		}
		sameGroup := lease.Group != "" && lease.Group == l.record.Lease.Group
		callersOwn := !v.inferred && lease.Actor == v.Caller && workspace.BoundActor(root) == ""
		return !sameGroup && !callersOwn
	})
}
