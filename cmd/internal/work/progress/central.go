package progress

import (
	"pullwork/gitstore"
	"pullwork/selection"
)

// codeOfCentralItem says whether the target has the code of an item that does not travel with it.
func (in *Inspector) codeOfCentralItem(merge selection.Merge) selection.Code {
	if !in.followsCode(merge.Holder) {
		return selection.CodePresent
	}
	at := in.Locate(merge.Holder)
	if !in.OwnBranch(merge.Holder) {
		return presentIf(in.committedOnTarget(merge, at))
	}
	if !merge.Linked && in.hasNewCommits(merge, at) {
		at.Worktree = gitstore.Worktree{} // what is still uncommitted there is anybody's
	}
	if at.lost {
		at = Place{Branch: merge.Branch, Commit: in.ws.Repo.PushedTip(in.ctx, merge.Branch)}
		if in.WorkAt(at) == "" && merge.Commit == "" {
			return selection.CodeElsewhere // it may not have been pushed yet
		}
	}
	pushedBefore := at.Worktree.Path == "" && in.ws.InOtherClone(merge.Holder) && in.WorkAt(at) == ""
	if at.Commit == "" || pushedBefore {
		at.Commit = merge.Commit
	}
	if in.WorkAt(at) != "" {
		return selection.CodeLacking
	}
	// A commit made while the worktree was examined shows in neither.
	tip, err := in.ws.Repo.BranchTip(in.ctx, merge.Branch)
	return presentIf(err == nil && (at.Worktree.Path == "" || tip == at.Commit))
}

func presentIf(present bool) selection.Code {
	if present {
		return selection.CodePresent
	}
	return selection.CodeLacking
}

// followsCode reports whether an item of a central board waits for the code that h wrote.
// In the main worktree it does so only on a board that other clones read too.
func (in *Inspector) followsCode(h selection.Holder) bool {
	if in.ws.Mirror() != nil {
		return h.Branch != "" && in.target.SHA != ""
	}
	return in.OwnBranch(h) && h.Linked
}

// hasNewCommits reports whether a place has commits that the target lacked at the finish.
func (in *Inspector) hasNewCommits(merge selection.Merge, at Place) bool {
	if merge.Tip == "" || at.Commit == "" {
		return false
	}
	old, err := in.ws.Repo.Reaches(in.ctx, merge.Tip, at.Commit)
	return !old && err == nil
}

// committedOnTarget reports whether the target has work that was done on the target's own branch. It waits for a commit
// while there are changes, and with a claims remote for the push.
func (in *Inspector) committedOnTarget(merge selection.Merge, at Place) bool {
	if merge.Tip == "" {
		return true // nothing says that there was any work
	} else if at.lost {
		return false // its own clone closes the item
	}
	if in.ws.Remote != nil && in.target.UpstreamSHA != "" && at.Commit != "" {
		if pushed, _ := in.ws.Repo.Reaches(in.ctx, in.target.UpstreamSHA, at.Commit); !pushed {
			return false
		}
	}
	return in.hasNewCommits(merge, at) || in.WorkAt(at) == ""
}
