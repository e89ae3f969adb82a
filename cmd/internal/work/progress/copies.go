package progress

import (
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// Delivered returns the work that awaits a merge if the holder made its copy of
// the page finished, in review or deleted. The page of returned
// work has been finished before, so it says nothing.
func (in *Inspector) Delivered(r *selection.Record, h selection.Holder, at Place) (finish selection.Merge, delivered bool) {
	if r.WorkPutAside() != nil {
		return finish, false
	}
	return in.DeliveredAgain(r, h, at)
}

// DeliveredAgain is Delivered for a caller that has other signs that the holder is done.
func (in *Inspector) DeliveredAgain(r *selection.Record, h selection.Holder, at Place) (finish selection.Merge, delivered bool) {
	if r.Item == "" || in.copies == nil || in.target.SHA == "" {
		return finish, false
	}
	var copies []pageState
	if at.Worktree.Path != "" {
		copies = append(copies, pageState{at.Worktree.Head, at.Worktree.Path, StateOf(in.workingPage(r, at.Worktree.Path))})
	}
	if at.Commit != "" && at.Commit != at.Worktree.Head {
		copies = append(copies, pageState{at.Commit, "", in.StatusAt(r, at.Commit)})
	}
	for _, own := range copies {
		deleted := own.status == selection.Deleted
		if !own.status.Delivered() && !deleted {
			continue
		}
		fork, err := in.ws.Repo.MergeBase(in.ctx, own.commit, in.target.SHA)
		inherited := selection.Deleted
		if err == nil && fork != "" {
			inherited = in.StatusAt(r, fork)
		}
		if deleted && inherited != selection.Deleted && in.stillOpenElsewhere(r, own, fork) {
			continue
		}
		// A copy that is only as old as its branch says nothing of its holder.
		if own.status != inherited || !deleted && own.status == in.StatusAt(r, in.target.SHA) {
			return selection.Merge{Holder: h, Status: own.status, Tip: fork, OnTarget: inherited != selection.Deleted}, true
		}
	}
	return finish, false
}

// A workingFile names a record's page in a worktree.
type workingFile struct{ worktree, path string }

// workingPage reads a record's page in a worktree, once.
func (in *Inspector) workingPage(r *selection.Record, worktree string) (_ pages.Page, found bool) {
	file := workingFile{worktree, r.Path}
	page, read := in.working[file]
	if !read {
		if own, found := in.copies.FindPage(in.ctx, worktree, r.Path, r.ID); found {
			page = &own
		}
		in.working[file] = page
	}
	if page == nil {
		return pages.Page{}, false
	}
	return *page, true
}

// AddedBlockers returns the blockers that h gave an item in its own copy of the page,
// committed or not, and that are not among known.
func (in *Inspector) AddedBlockers(r *selection.Record, h selection.Holder, known []string) []string {
	if in.copies == nil || !in.OwnBranch(h) {
		return nil
	}
	tip := in.Tip(h)
	if tip == "" {
		return nil
	}
	var own pages.Page // one that cannot be read has no blockers
	if tree := in.Locate(h).Worktree; tree.Path != "" && tree.Branch == h.Branch {
		own, _ = in.workingPage(r, tree.Path)
	} else {
		own, _, _ = in.copies.PageAt(in.ctx, tip, r.Path, r.ID)
	}
	added := plain.Without(own.Item.BlockedBy, known)
	if len(added) == 0 {
		return nil
	}
	// A blocker that the branch only inherited has since been taken away on the target.
	fork, err := in.ws.Repo.MergeBase(in.ctx, tip, in.target.SHA)
	if err != nil || fork == "" {
		return nil
	}
	inherited, _, _ := in.copies.PageAt(in.ctx, fork, r.Path, r.ID)
	return plain.Without(added, inherited.Item.BlockedBy)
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
