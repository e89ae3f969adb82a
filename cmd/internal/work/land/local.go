package land

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
)

// A localClone brings this clone up to date with what lands: its own target branch, the
// worktree that has that checked out, and the branches that are no longer needed.
// It loses no uncommitted edit.
type localClone struct {
	ctx context.Context //nolint:containedctx // it lasts as long as the round's view
	ws  *workspace.Workspace
	// target is as the round found it.
	target  gitstore.Target
	results *queue.Results
	// index is that of the target's worktree, once it has been read.
	index *landing.Index
}

// errPruned keeps a branch from being moved to a commit whose files git has dropped.
var errPruned = errors.New("git lacks a part of the commit that was to land; run `git fsck`")

// advance moves the local branch, which only ever goes forwards.
func (c *localClone) advance(from, to string) error {
	if landing.Incomplete(c.ctx, c.ws.Repo, to, from) {
		return errPruned
	}
	if from != "" {
		forwards, err := c.ws.Repo.Reaches(c.ctx, to, from)
		if err != nil {
			return err
		}
		if !forwards {
			return queue.ErrRaced
		}
	}
	carried, err := c.editsToCarry(from, to)
	if err != nil {
		return err
	}
	ctx := context.WithoutCancel(c.ctx)
	for _, edit := range carried {
		err = errors.Join(err, edit.Apply(ctx))
	}
	if err == nil {
		err = landing.Advance(ctx, c.ws.Repo, c.target.Branch, from, to)
	}
	if err != nil {
		for _, edit := range carried {
			err = errors.Join(err, edit.Undo(ctx))
		}
	}
	if errors.Is(err, landing.ErrMoved) {
		return queue.ErrRaced
	}
	return notFollowed(err)
}

// CatchUp brings the local branch level with a commit of its upstream, or warns.
func (c *localClone) CatchUp(commit string) {
	local, err := c.ws.Repo.BranchTip(c.ctx, c.target.Branch)
	if err == nil && local != "" && local != commit {
		err = c.advance(local, commit)
	}
	if err == nil {
		return
	}
	if failure := api.AsError(err); failure.Reason == api.ReasonDiskFull || failure.Reason == api.ReasonWorktreeFailed {
		c.results.Warn(api.ReasonNotCaughtUp, "your own "+c.target.Branch+" stays behind "+c.target.Remote+", since "+failure.Message+"; fix that, then run `git pull`")
	} else {
		c.results.Warn(api.ReasonNotCaughtUp, "your own "+c.target.Branch+" has commits or edits in the way, so it stays behind "+c.target.Remote+"; run `git pull`")
	}
}

// blockedIn says which files a link would overwrite in where, the worktree that has the target.
// It is nil if there are none. changed are the link's files, and edited the worktree's.
func (c *localClone) blockedIn(where string, l link, changed, edited []string) *queue.Entry {
	if where == "" {
		return nil
	}
	ignored, _ := landing.Worktree(where).Ignored(c.ctx, c.indexOf(where).Untracked(changed)) // git still refuses to overwrite them
	if len(ignored) > 0 {
		e := queue.Waits(api.ReasonTargetDirty, "it commits "+plain.Some(ignored, 3)+", which would overwrite an ignored file of the same name in "+where,
			"if that file must not be committed, run %s; otherwise move your copy away, then run %s", api.Run("reject", l.IDs()[0]).Set("feedback", "TEXT"), api.Run("land"))
		e.Files = ignored
		return e
	}
	return c.editsInTheWay(where, l.commit, "changes", changed, edited)
}

// editsInTheWay says which edits in where a commit would overwrite, and is nil if there are none.
// verb is what the message says that the commit does to them.
func (c *localClone) editsInTheWay(where, commit, verb string, changed, edited []string) *queue.Entry {
	if hidden := c.hiddenEdits(where, changed); len(hidden) > 0 {
		marks := c.index.Marks(hidden[0])
		var unhide []string
		for _, mark := range marks {
			unhide = append(unhide, "git -C "+plain.Arg(where)+" update-index --no-"+mark+" -- "+plain.Arg(hidden[0]))
		}
		e := queue.Waits(api.ReasonTargetDirty, "it "+verb+" "+plain.Some(hidden, 3)+", which you have edited in "+where+" ("+marks[0]+" hides that edit from `git status`)",
			"show the edit with `%s`, commit or stash it, then run %s", api.Text(strings.Join(unhide, " && ")), api.Run("land"))
		e.Files = hidden
		return e
	}
	_, clashing := c.carry(where, c.target.SHA, commit, alsoChanged(edited, changed))
	if len(clashing) > 0 {
		e := queue.Waits(api.ReasonTargetDirty, "it "+verb+" "+plain.Some(clashing, 3)+", which has uncommitted edits in "+where,
			"commit or stash those edits, then run %s", api.Run("land"))
		e.Files = clashing
		return e
	}
	return nil
}

// hiddenEdits returns those of some files that are edited under skip-worktree or assume-unchanged.
// If git cannot tell it returns none, since the move looks again and then stops.
func (c *localClone) hiddenEdits(where string, files []string) []string {
	hidden, _ := c.indexOf(where).HiddenEdits(c.ctx, files)
	return hidden
}

// indexOf reads the index of the target's worktree, once. It is empty if git cannot read it.
func (c *localClone) indexOf(where string) *landing.Index {
	if c.index == nil {
		c.index, _ = landing.Worktree(where).Index(c.ctx) // the move reads it again, and then stops
	}
	return c.index
}

// edits returns the worktree that would have to follow the target, and its uncommitted files.
func (c *localClone) edits() (where string, files []string, err error) {
	tree, err := landing.WorktreeOn(c.ctx, c.ws.Repo, c.target.Branch)
	if err != nil || tree == "" {
		return "", nil, notFollowed(err)
	}
	files, err = c.ws.Repo.Dirty(c.ctx, string(tree))
	if err != nil {
		return "", nil, err
	}
	ours, err := tree.HalfMoved(c.ctx, c.ws.Repo) // a dry run has not put those back
	files = slices.DeleteFunc(files, func(path string) bool { return slices.Contains(ours, path) })
	return string(tree), files, err
}

// alsoChanged returns the edited files that are among changed, which is sorted.
func alsoChanged(edited, changed []string) []string {
	return slices.DeleteFunc(slices.Clone(edited), func(path string) bool {
		_, found := slices.BinarySearch(changed, path)
		return !found
	})
}

// carry divides the edited files that a landing changes into the edits that can stay, and the rest.
func (c *localClone) carry(where, from, to string, files []string) (carried []landing.Edit, left []string) {
	for _, path := range files {
		edit := landing.Worktree(where).Adopt(c.ctx, from, to, path)
		if edit == nil && c.ws.Board.IsPage(path) {
			edit = landing.Worktree(where).Carry(c.ctx, from, to, path, progress.PageMerger(c.ctx, c.ws))
		}
		if edit == nil {
			left = append(left, path)
		} else {
			carried = append(carried, edit)
		}
	}
	return carried, left
}

// notFollowed adds a reason and a hint to git's refusal or failure to write files.
func notFollowed(err error) error {
	switch {
	case landing.NoRoom(err):
		message := err.Error()
		if !errors.Is(err, landing.ErrDiskFull) {
			message = landing.ErrDiskFull.Error() + ": " + message
		}
		return api.Fail(api.Unverified, api.ReasonDiskFull, message, "free some space, then run %s; nothing is lost", api.Run("land"))
	case errors.Is(err, landing.ErrNotWritten):
		return api.Fail(api.Unverified, api.ReasonWorktreeFailed, err.Error(), "fix what git reports, then run %s; nothing is lost", api.Run("land"))
	case errors.Is(err, landing.ErrInTheWay):
		return api.Fail(api.Unverified, api.ReasonTargetDirty, err.Error(), "finish the git operation, or commit or move away the files that are in the way, then run %s", api.Run("land"))
	}
	return err
}

// editsToCarry are those to files that a move changes, such as a person's note on a page.
func (c *localClone) editsToCarry(from, to string) ([]landing.Edit, error) {
	where, edited, err := c.edits()
	if err != nil || from == "" || len(edited) == 0 {
		return nil, err
	}
	changed, err := landing.Worktree(c.ws.Repo.Root).Changed(c.ctx, from, to)
	carried, _ := c.carry(where, from, to, alsoChanged(edited, changed)) // git refuses what is left
	return carried, err
}
