package kanban

import (
	"context"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
)

const (
	// commitPatience bounds the wait for hooks, and hookOutput what is shown of their refusal.
	commitPatience = 45 * time.Second
	hookOutput     = 600
)

// A CommitRequest names pages to commit.
type CommitRequest struct {
	Item string `json:"item,omitempty" jsonschema:"an id or a path; by default every uncommitted page"`
	Tag  string `json:"tag,omitempty" jsonschema:"the tag of uncommitted, to commit only if these are still the pages"`
}

// Committed are the pages of a commit. There are none if nothing had changed.
type Committed struct {
	Paths []string `json:"paths"`
	// Warnings name the pages that were left out, since others hold them.
	Warnings api.Warnings `json:"warnings"`
}

// Commit commits uncommitted pages to the target, and nothing else. It leaves out those that
// others hold. Git's hooks judge it as the caller's.
func Commit(ctx context.Context, ws *workspace.Workspace, req CommitRequest) (*Committed, error) {
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	changed, err := uncommittedPages(v)
	if err != nil {
		return nil, api.Fail(api.Refused, api.ReasonCommitFailed, "cannot tell which pages have changed: "+plain.Line(err.Error()), "fix what `git status` reports, and try again")
	}
	if req.Item != "" {
		i, err := v.Find(req.Item)
		if err != nil {
			return nil, err
		}
		changed = changed.only(v.Page(i).Path)
	}
	described := changed.describe(v)
	if described == nil {
		return &Committed{[]string{}, api.Warnings{}}, nil
	}
	if req.Tag != "" && req.Tag != described.Tag {
		return nil, api.Fail(api.Refused, api.ReasonConflict, "the uncommitted pages are no longer those that were shown", "look at them again; nothing was committed")
	}
	free := changed.where(isFree)
	held := changed.where(isHeld).pages
	paths := free.paths()
	if len(paths) == 0 {
		return nil, heldFailure(held[0])
	}
	byHand := api.Advise("commit it yourself with `%s`", api.Text(described.Command))
	if !onTarget(v) {
		return nil, api.Fail(api.Refused, api.ReasonNotOnTarget, v.Target.Branch+" is not checked out in "+ws.Repo.Root, "%s", byHand)
	}
	if err := checkVerifyKept(v, free.pages); err != nil {
		refusal := *api.AsError(err)
		refusal.Hint = api.Advise("read the change, then %s", byHand)
		return nil, &refusal
	}
	limited, cancel := context.WithTimeout(ctx, commitPatience)
	defer cancel()
	err = landing.Worktree(ws.Repo.Root).CommitOnly(limited, commitMessage(v, paths), ws.Board.Dir(), paths, []string{"KIWI_ACTOR=" + v.Caller})
	if err != nil {
		if refusal := claimedMeanwhile(ctx, ws, paths); refusal != nil {
			return nil, refusal
		}
		return nil, api.Fail(api.Refused, api.ReasonCommitFailed, plain.Text(plain.Clip(err.Error(), hookOutput)), "fix that, or %s", byHand)
	}
	committed := &Committed{paths, api.Warnings{}}
	for _, page := range held {
		committed.Warnings.Add(api.ReasonClaimed, "left out "+page.Path+", which "+page.HeldBy+" holds; commit it once that lease has ended")
	}
	return committed, nil
}

func heldFailure(page UncommittedPage) *api.Error {
	return api.Fail(api.Refused, api.ReasonClaimed, page.HeldBy+" holds "+page.Path+", so nothing was committed",
		"commit that page once the lease has ended; others can be committed without it")
}

// claimedMeanwhile explains a failed commit by a lease that was taken just before it, or returns nil.
func claimedMeanwhile(ctx context.Context, ws *workspace.Workspace, paths []string) *api.Error {
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil
	}
	for _, path := range paths {
		if holder := otherHolder(v, path); holder != "" {
			return heldFailure(UncommittedPage{Path: path, HeldBy: holder})
		}
	}
	return nil
}
