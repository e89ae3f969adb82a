package progress

import (
	"slices"

	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// Delivered returns the work that awaits a merge if the holder made its copy of
// the page finished, in review or deleted, and otherwise nil. The page of returned
// work has been finished before, so it says nothing.
func (in *Inspector) Delivered(r *selection.Record, h selection.Holder, at Place) *selection.Merge {
	if r.WorkPutAside() != nil {
		return nil
	}
	return in.DeliveredAgain(r, h, at)
}

// DeliveredAgain is Delivered for a caller that has other signs that the holder is done.
func (in *Inspector) DeliveredAgain(r *selection.Record, h selection.Holder, at Place) *selection.Merge {
	if r.Item == "" || in.copies == nil || in.target.SHA == "" {
		return nil
	}
	var copies []pageState
	if at.Worktree.Path != "" {
		page, found := in.copies.FindPage(in.ctx, at.Worktree.Path, r.Path, r.ID)
		copies = append(copies, pageState{at.Worktree.Head, at.Worktree.Path, StateOf(page, found)})
	}
	if at.Commit != "" && at.Commit != at.Worktree.Head {
		copies = append(copies, pageState{at.Commit, "", in.StatusAt(r, at.Commit)})
	}
	for _, own := range copies {
		if !own.status.Delivered() && own.status != selection.Deleted {
			continue
		}
		fork, err := in.ws.Repo.MergeBase(in.ctx, own.commit, in.target.SHA)
		inherited := selection.Deleted
		if err == nil && fork != "" {
			inherited = in.StatusAt(r, fork)
		}
		if own.status == selection.Deleted && inherited != selection.Deleted && in.stillOpenElsewhere(r, own, fork) {
			continue
		}
		// A copy that is only as old as its branch says nothing of its holder.
		if own.status != inherited || own.status == in.StatusAt(r, in.target.SHA) && own.status != selection.Deleted {
			return &selection.Merge{Holder: h, Status: own.status, Tip: fork, OnTarget: inherited != selection.Deleted}
		}
	}
	return nil
}

// pageState is a page's status in a commit, or in a worktree on top of it.
type pageState struct {
	commit, worktree string
	status           selection.Status
}

// StateOf is the status of a page that was looked for: Deleted if it was not
// found, and "" if it cannot be read.
func StateOf(page pages.Page, found bool) selection.Status {
	switch {
	case !found:
		return selection.Deleted
	case page.Problem != nil:
		return ""
	default:
		return selection.Status(page.Item.Status)
	}
}

// StatusAt returns the status of a record's page in a commit: Deleted if the
// commit lacks the page, and "" if it cannot be read.
func (in *Inspector) StatusAt(r *selection.Record, commit string) selection.Status {
	if in.copies == nil {
		return selection.Deleted
	}
	if page := in.Seen(r); page != nil && commit == in.target.SHA {
		return StateOf(*page, true)
	}
	page, found, err := in.copies.PageAt(in.ctx, commit, r.Path, r.ID)
	if err != nil {
		return ""
	}
	return StateOf(page, found)
}

// Merged implements [selection.Inspector]. The upstream has to agree with the
// target, because a local branch that diverges makes the target step back to it.
func (in *Inspector) Merged(r *selection.Record, merge selection.Merge) bool {
	if in.copies == nil {
		// Other clones have their own copy of an ignored folder, which nothing updates.
		_, isFolder := in.ws.Board.(board.Files)
		return (in.ws.Remote == nil || !isFolder) && in.Landed(r, merge)
	}
	if in.Undone(r, merge) {
		return true // there is nothing left to wait for
	}
	upstream := in.target.UpstreamSHA
	return in.target.SHA != "" && in.shows(r, merge, in.target.SHA) && (upstream == "" || upstream == in.target.SHA || in.shows(r, merge, upstream))
}

// Landed reports whether the target has the work, pushed or not. The items of a
// central board do not travel with their code, so there the code itself is asked.
func (in *Inspector) Landed(r *selection.Record, merge selection.Merge) bool {
	if in.copies != nil {
		return in.target.SHA != "" && in.shows(r, merge, in.target.SHA)
	}
	if !in.followsCode(merge.Holder) {
		return true
	}
	at := in.Locate(merge.Holder)
	if !in.OwnBranch(merge.Holder) {
		return in.committedOnTarget(merge, at)
	}
	if !merge.Linked && in.hasNewCommits(merge, at) {
		at.Worktree = gitstore.Worktree{} // what is still uncommitted there is anybody's
	}
	if at.lost {
		at = Place{Branch: merge.Branch, Commit: in.ws.Repo.PushedTip(in.ctx, merge.Branch)}
		if in.WorkAt(at) == "" && merge.Commit == "" {
			return false // it may not have been pushed yet
		}
	}
	if at.Commit == "" || at.Worktree.Path == "" && in.ws.InOtherClone(merge.Holder) && in.WorkAt(at) == "" {
		at.Commit = merge.Commit
	}
	if in.WorkAt(at) != "" {
		return false
	}
	// A commit made while the worktree was examined shows in neither.
	tip, err := in.ws.Repo.BranchTip(in.ctx, merge.Branch)
	return err == nil && (at.Worktree.Path == "" || tip == at.Commit)
}

// followsCode reports whether an item of a central board waits for the code that h wrote.
// In the main worktree it does so only on a board that other clones read too.
func (in *Inspector) followsCode(h selection.Holder) bool {
	return in.OwnBranch(h) && h.Linked || in.ws.Mirror() != nil && h.Branch != "" && in.target.SHA != ""
}

// hasNewCommits reports whether a place has commits that the target lacked at the finish.
func (in *Inspector) hasNewCommits(merge selection.Merge, at Place) bool {
	if merge.Tip == "" || at.Commit == "" {
		return false
	}
	old, err := in.ws.Repo.Reaches(in.ctx, merge.Tip, at.Commit)
	return !old && err == nil
}

// committedOnTarget is Landed for work on the target's own branch. It waits for a commit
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

func (in *Inspector) shows(r *selection.Record, merge selection.Merge, commit string) bool {
	status := in.StatusAt(r, commit)
	moved := merge.Tip != "" && merge.Tip != commit
	if status == selection.Deleted {
		// A page that never reached the commit is absent too, so look for the deletion.
		if merge.OnTarget || merge.Tip == "" {
			last, err := in.copies.LastCommit(in.ctx, commit, r.Path)
			return err == nil && last != ""
		}
		if !moved {
			return false
		}
		touched, err := in.copies.Touched(in.ctx, merge.Tip, commit, r.Path)
		return err == nil && touched
	}
	if merge.SettledBy(status) {
		return true
	}
	if !moved {
		return false
	}
	// Work that was merged and then reopened on the target is no longer awaited.
	versions, err := in.copies.Versions(in.ctx, merge.Tip, commit, r.Path)
	return err == nil && slices.ContainsFunc(versions, func(item markdown.Item) bool {
		return merge.SettledBy(selection.Status(item.Status))
	})
}

// Awaited completes the record of work that h has just finished. It returns nil
// if the target shows the work already.
func (in *Inspector) Awaited(r *selection.Record, h selection.Holder, status selection.Status) *selection.Merge {
	merge := selection.Merge{Holder: h, Status: status, At: in.ws.Now(), Tip: in.target.SHA}
	if in.ws.Mirror() != nil && !in.OwnBranch(h) && r.Lease == nil && len(r.Left) == 0 && r.Merge == nil && r.WorkPutAside() == nil {
		return nil // nobody had claimed it, so no change here is its work
	}
	if in.target.SHA != "" && in.copies != nil {
		merge.OnTarget = in.StatusAt(r, in.target.SHA) != selection.Deleted
	}
	if in.copies == nil && in.followsCode(h) {
		merge.Commit = in.Unlanded(h)
	}
	if in.Merged(r, merge) {
		return nil
	}
	return &merge
}
