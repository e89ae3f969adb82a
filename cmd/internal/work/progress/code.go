package progress

import (
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// codeOfPage says whether the target has the code of work whose page it shows. The page
// proves nothing, since anybody may have edited it there.
func (in *Inspector) codeOfPage(r *selection.Record, merge selection.Merge) selection.Code {
	h := merge.Holder
	detached := h.Branch == "" && h.Linked
	noCodeIsWanted := merge.Status == selection.Cancelled || merge.Status == selection.Deleted
	if noCodeIsWanted || !in.OwnBranch(h) && !detached {
		return selection.CodePresent
	}
	trail := trail{in, r}
	place := in.Locate(h)
	tip := in.Tip(h)
	if detached {
		tip = place.Worktree.Head
	}
	// A pushed copy of the branch may be older than what was squashed into the target.
	switch {
	case tip != "" && in.ws.InOtherClone(h):
		return presentIf(trail.hasCommitted(merge, tip) || trail.closedByItsWork(merge.Tip))
	case place.Pushed:
		return presentIf(trail.hasCommitted(merge, tip) || trail.closedWithCode(merge.Tip))
	case tip != "":
		return presentIf(trail.hasCommitted(merge, tip) && !in.leftUncommitted(r, h, place.Worktree, tip))
	case in.ws.InOtherClone(h):
		if trail.closedByItsWork(merge.Tip) || trail.closedWithCode(merge.Tip) && trail.changedSample(merge) {
			return selection.CodePresent
		}
		return selection.CodeElsewhere
	case trail.closedWithCode(merge.Tip):
		return selection.CodePresent
	}
	return selection.CodeDropped
}

// contains reports whether the target has all that a commit has, by a merge, a rebase or a squash.
func (in *Inspector) contains(commit string) bool {
	return in.WorkAt(Place{Commit: commit}) == ""
}

func (in *Inspector) git() landing.Worktree { return landing.Worktree(in.ws.Repo.Root) }

// leftUncommitted reports whether h's worktree has code that is in no commit. Once the
// finish itself is committed, what else lies there is no part of the work.
func (in *Inspector) leftUncommitted(r *selection.Record, h selection.Holder, tree gitstore.Worktree, tip string) bool {
	isHolders := tree.Path != "" && !tree.Main && tree.Branch == h.Branch
	if !isHolders || in.StatusAt(r, tip).Delivered() {
		return false
	}
	dirty, err := in.ws.Repo.Dirty(in.ctx, tree.Path)
	return err != nil || len(slices.DeleteFunc(dirty, in.ws.Board.IsPage)) > 0
}
