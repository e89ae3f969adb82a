package backlog

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/selection"
)

// LeftWork is on the branch of somebody who no longer holds the item, and
// this worktree lacks it.
type LeftWork struct {
	selection.Holder
	// Finished is set if it only awaits its merge.
	Finished bool
	// What words the work, and where it is.
	What string
}

// LeftWork returns the work that another has left on item i: what is finished, or
// else the latest. It is nil if there is none.
func (v *View) LeftWork(i int) *LeftWork {
	var places []LeftWork
	if merge := v.State(i).Awaiting; merge != nil {
		places = append(places, LeftWork{Holder: merge.Holder, Finished: true})
	}
	for _, h := range v.Records[i].Places(v.Now) {
		places = append(places, LeftWork{Holder: h})
	}
	for _, place := range places {
		if !v.Inspector.OwnBranch(place.Holder) || place.Actor == v.Caller {
			continue
		}
		place.What = v.lackedHere(place.Holder)
		if place.What != "" {
			return &place
		}
	}
	return nil
}

// lackedHere words what h's branch or worktree has that neither the target nor this
// worktree does. An uncommitted edit of a page is no work.
func (v *View) lackedHere(h selection.Holder) string {
	at := v.Inspector.Locate(h)
	elsewhere := v.WS.InOtherClone(h)
	if elsewhere {
		at.Commit = v.WS.Repo.PushedTip(v.Ctx, h.Branch)
	}
	branch, head, _ := v.WS.Repo.Head(v.Ctx) // with no head, nothing counts as here
	switch {
	case branch == h.Branch:
		return ""
	case elsewhere && at.Commit == "":
		return "its work on " + h.Branch + ", on " + h.Host
	}
	if work := v.Inspector.WorkAt(progress.Place{Branch: h.Branch, Commit: at.Commit}); work != "" {
		if lacks, err := v.WS.Repo.Unmerged(v.Ctx, at.Commit, head); lacks || err != nil {
			return work
		}
	}
	if tree := at.Worktree; tree.Path != "" && !tree.Main && tree.Path != v.WS.Repo.Root {
		if dirty, err := v.WS.Repo.Dirty(v.Ctx, tree.Path); err != nil || len(slices.DeleteFunc(dirty, v.WS.Board.IsPage)) > 0 {
			return "uncommitted changes in " + tree.Path
		}
	}
	return ""
}

// CheckNoneLeft refuses to finish item i without the work that another has left,
// which would erase the only record of it. A holder on a branch of its own has done
// the work anew, and may.
func (v *View) CheckNoneLeft(i int) error {
	work := v.LeftWork(i)
	if work == nil {
		return nil
	}
	if branch, _, err := v.WS.Repo.Head(v.Ctx); err != nil || v.Records[i].HeldBy(v.Caller) && branch != v.Target.Branch {
		return err
	}
	way := api.Advise("finish it on that branch")
	if work.Finished {
		way = api.Advise("land it with %s", api.Run("land", v.ID(i)))
	}
	return api.Fail(api.Refused, api.ReasonLeftWork, work.Actor+" left "+work.What+", so here "+v.ID(i)+" would be finished without its code",
		"%s; if that work is not wanted, run %s first", way, api.Run("reopen", v.ID(i)))
}
