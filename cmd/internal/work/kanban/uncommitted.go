package kanban

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/pages"
)

const (
	// commitPatience bounds the wait for hooks, and hookOutput what is shown of their refusal.
	commitPatience = 45 * time.Second
	hookOutput     = 600
)

// Uncommitted are pages that were changed in this worktree and not committed, so that
// agents in other worktrees still see them as they were.
type Uncommitted struct {
	// Pages are the first of Total. Tag changes with the list of them all.
	Pages []UncommittedPage `json:"pages"`
	Total int               `json:"total"`
	Tag   string            `json:"tag"`
	// Command commits them, and nothing else.
	Command string `json:"command"`
	// OnTarget is set if the target is checked out here, so that [Commit] can do the same.
	OnTarget bool `json:"on_target"`
}

// An UncommittedPage is what a commit would do to one page.
type UncommittedPage struct {
	Path string `json:"path"`
	// Change is "added", "changed" or "removed".
	Change string `json:"change"`
	// StagedDiffers is set if the commit would replace another version that is staged.
	StagedDiffers bool `json:"staged_differs,omitempty"`
}

// changedPages are the pages that a commit may take, in order.
type changedPages struct {
	pages []UncommittedPage
	// whole is set if nothing else has changed in the board's folder.
	whole bool
}

// uncommittedPages leaves out files that are no items, and pages in conflict. It asks
// git only if some page differs from the target's.
func uncommittedPages(v *backlog.View) (c changedPages, err error) {
	differs := false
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
		page := UncommittedPage{change.Path, "changed", change.StagedDiffers}
		if change.Removed {
			page.Change = "removed"
		} else if change.Added {
			page.Change = "added"
		}
		c.pages = append(c.pages, page)
	}
	c.whole = len(c.pages) == len(changes)
	return c, nil
}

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
	const named, listed = 3, 200
	paths := c.paths()
	if len(paths) == 0 {
		return nil
	}
	names := plain.Arg(v.WS.Board.Dir())
	if len(paths) <= named || !c.whole {
		quoted := make([]string, len(paths))
		for at, path := range paths {
			quoted[at] = plain.Arg(path)
		}
		names = strings.Join(quoted, " ")
	}
	digest := sha256.Sum256(fmt.Append(nil, c.pages))
	return &Uncommitted{
		Total: len(paths), Pages: c.pages[:min(len(paths), listed)], Tag: hex.EncodeToString(digest[:8]), OnTarget: onTarget(v),
		Command: "git add -- " + names + " && git commit -m " + plain.Arg(commitMessage(v, paths)) + " -- " + names,
	}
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

// A CommitRequest names pages to commit.
type CommitRequest struct {
	Item string `json:"item,omitempty" jsonschema:"an id or a path; by default every uncommitted page"`
	Tag  string `json:"tag,omitempty" jsonschema:"the tag of uncommitted, to commit only if these are still the pages"`
}

// Committed are the pages of a commit. There are none if nothing had changed.
type Committed struct {
	Paths []string `json:"paths"`
}

// Commit commits uncommitted pages to the target, and nothing else. Git's hooks judge it as the caller's.
func Commit(ctx context.Context, ws *workspace.Workspace, req CommitRequest) (*Committed, error) {
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	changed, err := uncommittedPages(v)
	if err != nil {
		return nil, api.Fail(api.Refused, api.ReasonCommitFailed, "cannot tell which pages have changed: "+plain.Line(err.Error()), "mend what `git status` reports, and try again")
	}
	if req.Item != "" {
		i, err := v.Find(req.Item)
		if err != nil {
			return nil, err
		}
		changed = changed.only(v.Page(i).Path)
	}
	paths := changed.paths()
	described := changed.describe(v)
	if len(paths) == 0 {
		return &Committed{[]string{}}, nil
	}
	if req.Tag != "" && req.Tag != described.Tag {
		return nil, api.Fail(api.Refused, api.ReasonConflict, "the uncommitted pages are no longer those that were shown", "look at them again; nothing was committed")
	}
	byHand := api.Advise("commit it yourself with `%s`", api.Text(described.Command))
	if !onTarget(v) {
		return nil, api.Fail(api.Refused, api.ReasonNotOnTarget, v.Target.Branch+" is not checked out in "+ws.Repo.Root, "%s", byHand)
	}
	if err := checkVerifyKept(v, changed.pages); err != nil {
		refusal := *api.AsError(err)
		refusal.Hint = api.Advise("read the change, then %s", byHand)
		return nil, &refusal
	}
	ctx, cancel := context.WithTimeout(ctx, commitPatience)
	defer cancel()
	if err := landing.Worktree(ws.Repo.Root).CommitOnly(ctx, commitMessage(v, paths), ws.Board.Dir(), paths, []string{"KIWI_ACTOR=" + v.Caller}); err != nil {
		return nil, api.Fail(api.Refused, api.ReasonCommitFailed, plain.Text(plain.Clip(err.Error(), hookOutput)), "mend that, or %s", byHand)
	}
	return &Committed{paths}, nil
}
