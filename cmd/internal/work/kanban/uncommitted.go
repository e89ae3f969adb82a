package kanban

import (
	"bytes"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/pages"
	"pullwork/hooks"
	"pullwork/selection"
)

// Uncommitted are pages that were changed in this worktree and not committed, so that
// agents in other worktrees still see them as they were.
type Uncommitted struct {
	// Pages are the first of Total. Tag changes with the list of them all.
	Pages []UncommittedPage `json:"pages"`
	Total int               `json:"total"`
	Tag   string            `json:"tag"`
	// Held counts those that have to wait for another's lease to end.
	Held int `json:"held"`
	// Command commits the rest, and nothing else. It is empty if there is none.
	Command string `json:"command"`
	// Deleted is set if some of the pages are gone from this worktree alone.
	Deleted *Deleted `json:"deleted,omitempty"`
	// OnTarget is set if the target is checked out here, so that [Commit] can do the same.
	OnTarget bool `json:"on_target"`
}

// Deleted are uncommitted pages that the board no longer shows, though agents can still claim their items.
type Deleted struct {
	// Paths are the first of Total.
	Paths []string `json:"paths"`
	Total int      `json:"total"`
	// Restore is the command that brings them all back.
	Restore string `json:"restore"`
}

// An UncommittedPage is what a commit would do to one page.
type UncommittedPage struct {
	Path string `json:"path"`
	// Change is "added", "changed" or "removed".
	Change string `json:"change"`
	// StagedDiffers is set if the commit would replace another version that is staged.
	StagedDiffers bool `json:"staged_differs,omitempty"`
	// HeldBy is the other actor whose lease keeps the page out of a commit.
	HeldBy string `json:"held_by,omitempty"`
	// deleted is set if the page is removed, and no other has its id or has taken its place.
	deleted bool
}

// changedPages are the pages that differ from the last commit, in order.
type changedPages struct {
	pages []UncommittedPage
	// whole is set if nothing else has changed in the board's folder.
	whole bool
}

// uncommittedPages leaves out files that are no items, and pages in conflict. It asks
// git only if some page differs from the target's.
func uncommittedPages(v *backlog.View) (c changedPages, err error) {
	differs := v.Listing.LacksPages
	for i := range v.Listing.Pages {
		source := v.Page(i).Source
		differs = differs || source == pages.Here || source == pages.Both
	}
	if !differs || v.Listing.Ignored {
		return c, nil
	}
	leftOut := map[string]bool{}
	for i := range v.Listing.LeftOut {
		leftOut[v.Listing.LeftOut[i].Path] = true
	}
	changes, err := landing.Worktree(v.Listing.Root).Uncommitted(v.Ctx, v.WS.Board.Dir())
	if err != nil {
		return c, err
	}
	for _, change := range changes {
		if change.Unmerged || leftOut[change.Path] || !v.WS.Board.IsPage(change.Path) {
			continue
		}
		page := UncommittedPage{Path: change.Path, Change: "changed", StagedDiffers: change.StagedDiffers}
		if change.Removed {
			page.Change = "removed"
		} else if change.Added {
			page.Change = "added"
		}
		page.HeldBy = otherHolder(v, change.Path)
		c.pages = append(c.pages, page)
	}
	c.whole = len(c.pages) == len(changes)
	c.markDeleted(v)
	return c, nil
}

// otherHolder returns the actor for whose lease the hooks would refuse the caller's commit of a page, or "".
func otherHolder(v *backlog.View, path string) string {
	var record *selection.Record
	if i, listed := v.IndexOf(path); listed {
		record = v.Records[i]
	} else {
		record = v.Ledger.Find(gitstore.Key{Path: path})
	}
	if record == nil || !record.Excludes(v.Caller, v.Now) {
		return ""
	}
	caller, _ := v.WS.Holder(v.Ctx) // a caller with no name stands in for nobody
	if !(hooks.Guard{Actor: caller, Now: v.Now}).Bars(record) {
		return ""
	}
	return record.Lease.Actor
}

// markDeleted tells the removed pages that are gone from those that have another name now,
// and from files that were no items.
func (c changedPages) markDeleted(v *backlog.View) {
	for at, page := range c.pages {
		if page.Change != "removed" {
			continue
		}
		was, found, err := v.WS.History.PageAt(v.Ctx, v.Target.SHA, page.Path, "")
		if err != nil || !found || was.Item.LeftOut != "" {
			continue
		}
		c.pages[at].deleted = len(v.Graph.WithID(was.Item.ID)) == 0 && !c.addsAgain(v, &was)
	}
}

// addsAgain reports whether an added page has the title or the text of one that is removed.
func (c changedPages) addsAgain(v *backlog.View, was *pages.Page) bool {
	text, _, _ := v.WS.History.File(v.Ctx, v.Target.SHA, was.Path) // without it, the title decides
	return slices.ContainsFunc(c.pages, func(page UncommittedPage) bool {
		if page.Change != "added" {
			return false
		}
		i, listed := v.IndexOf(page.Path)
		if !listed {
			return false
		}
		return v.Page(i).Item.Title == was.Item.Title || len(text) > 0 && bytes.Equal(v.Content(i), text)
	})
}

// where returns the pages that pass.
func (c changedPages) where(passes func(UncommittedPage) bool) changedPages {
	passed := slices.DeleteFunc(slices.Clone(c.pages), func(page UncommittedPage) bool { return !passes(page) })
	return changedPages{pages: passed, whole: c.whole && len(passed) == len(c.pages)}
}

func isFree(page UncommittedPage) bool    { return page.HeldBy == "" }
func isHeld(page UncommittedPage) bool    { return page.HeldBy != "" }
func isDeleted(page UncommittedPage) bool { return page.deleted }

func (c changedPages) only(path string) changedPages {
	at, found := slices.BinarySearchFunc(c.pages, path, func(page UncommittedPage, path string) int { return strings.Compare(page.Path, path) })
	if !found {
		return changedPages{}
	}
	return changedPages{pages: c.pages[at : at+1]}
}

func (c changedPages) paths() []string {
	paths := make([]string, len(c.pages))
	for at, page := range c.pages {
		paths[at] = page.Path
	}
	return paths
}

// describe is nil if there are no pages.
func (c changedPages) describe(v *backlog.View) *Uncommitted {
	const listed = 200
	total := len(c.pages)
	if total == 0 {
		return nil
	}
	free := c.where(isFree)
	described := &Uncommitted{
		Total: total, Pages: c.pages[:min(total, listed)], Tag: tagOf(c.pages), OnTarget: onTarget(v),
		Held: total - len(free.pages), Command: free.commitCommand(v),
	}
	if deleted := c.where(isDeleted).paths(); len(deleted) > 0 {
		described.Deleted = &Deleted{
			Paths: deleted[:min(len(deleted), listed)], Total: len(deleted), Restore: "git checkout HEAD -- " + arguments(deleted),
		}
	}
	return described
}

// commitCommand is empty if there are no pages.
func (c changedPages) commitCommand(v *backlog.View) string {
	const named = 3
	paths := c.paths()
	if len(paths) == 0 {
		return ""
	}
	commit := "git commit -m " + plain.Arg(commitMessage(v, paths)) + " -- "
	if folder := plain.Arg(v.WS.Board.Dir()); len(paths) > named && c.whole {
		return "git add -- " + folder + " && " + commit + folder
	}
	// Git refuses to add a removal that is staged already, and commits one without that.
	present := c.where(func(page UncommittedPage) bool { return page.Change != "removed" }).paths()
	if len(present) == 0 {
		return commit + arguments(paths)
	}
	return "git add -- " + arguments(present) + " && " + commit + arguments(paths)
}

func arguments(paths []string) string {
	quoted := make([]string, len(paths))
	for at, path := range paths {
		quoted[at] = plain.Arg(path)
	}
	return strings.Join(quoted, " ")
}

func commitMessage(v *backlog.View, paths []string) string {
	if i, listed := v.IndexOf(paths[0]); len(paths) == 1 && listed {
		return "Update " + v.ID(i)
	}
	return "Update the board"
}

func onTarget(v *backlog.View) bool {
	branch, _, err := v.WS.Repo.Head(v.Ctx)
	return err == nil && branch != "" && branch == v.Target.Branch
}
