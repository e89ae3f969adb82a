package progress

import (
	"maps"
	"path"
	"slices"

	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/githooks"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// HasPage reports whether some holder's copy of the board may have a record's page.
func (in *Inspector) HasPage(r *selection.Record) bool {
	leases := slices.Clip(r.Left)
	if r.Lease != nil {
		leases = append(leases, *r.Lease)
	}
	if aside := r.WorkPutAside(); aside != nil {
		leases = append(leases, selection.Lease{Holder: *aside})
	}
	return slices.ContainsFunc(leases, func(lease selection.Lease) bool {
		at := in.Locate(lease.Holder)
		inWorktree := at.Worktree.Path != "" && board.Exists(at.Worktree.Path, r.Path)
		if at.lost || inWorktree {
			return true
		}
		return at.Commit != "" && in.StatusAt(r, at.Commit) != selection.Deleted
	})
}

// stillOpenElsewhere reports whether a page that a holder's copy lacks was only
// renamed there, to a name that gives it another id, and is unfinished.
func (in *Inspector) stillOpenElsewhere(r *selection.Record, own pageState, fork string) bool {
	old, found, err := in.copies.PageAt(in.ctx, fork, r.Path, r.ID)
	if err != nil || !found {
		return false
	}
	// What cannot be listed shows no rename.
	commits, _ := githooks.CommitsOf(in.ws.Repo).In(in.ctx, fork+".."+own.commit)
	touched, _ := githooks.CommitsOf(in.ws.Repo).Touched(in.ctx, commits)
	changed := slices.Concat(slices.Collect(maps.Values(touched))...)
	if own.worktree != "" {
		dirty, _ := in.ws.Repo.Dirty(in.ctx, own.worktree, in.ws.Board.Dir())
		changed = slices.Concat(changed, dirty)
	}
	return slices.ContainsFunc(changed, func(name string) bool {
		if !in.ws.Board.IsPage(name) {
			return false
		}
		page, found := in.pageIn(own, name)
		if !found || StateOf(page, found).Delivered() || !samePage(&old, &page) {
			return false
		}
		_, existed, err := in.copies.PageAt(in.ctx, fork, name, page.Item.ID)
		return err == nil && !existed
	})
}

// pageIn returns the page at a path in a holder's copy of the board.
func (in *Inspector) pageIn(own pageState, name string) (pages.Page, bool) {
	if own.worktree != "" {
		return in.copies.FindPage(in.ctx, own.worktree, name, "")
	}
	page, found, err := in.copies.PageAt(in.ctx, own.commit, name, "")
	return page, found && err == nil
}

// samePage reports whether two files are one page, by its title or its plan.
func samePage(a, b *pages.Page) bool {
	untitled := func(page *pages.Page) bool { return page.Item.Title == path.Base(board.StemOf(page.Path)) }
	return a.Item.Title == b.Item.Title || untitled(a) && untitled(b) || samePlan(&a.Item, &b.Item)
}

func samePlan(a, b *markdown.Item) bool {
	sameTime := !a.PlannedAt.IsZero() && a.PlannedAt.Equal(b.PlannedAt)
	return sameTime && a.BaseSHA == b.BaseSHA && slices.Equal(a.Scope, b.Scope)
}
