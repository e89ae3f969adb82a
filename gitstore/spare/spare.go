// Package spare hands a linked worktree on from one branch to the next, which costs
// only the files that differ.
//
// [Remember] notes the untracked files of a worktree that has just been prepared.
// [Vacate] later brings it back to those, so the next branch finds nothing of the last.
package spare

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/litter"
)

// errAltered means that a worktree cannot be brought back to what was remembered.
var errAltered = errors.New("the worktree is no longer as it was prepared")

// Vacate takes the worktree at root off its branch, whose tip is commit. It deletes every
// untracked file that was not remembered, so ask leftover.Check first. It fails, and
// changes nothing, if a remembered file has changed or the worktree has settings of its own.
func Vacate(ctx context.Context, root, commit string) error {
	gitDir, err := git.DirOf(ctx, root)
	if err != nil {
		return err
	}
	kept, err := readInventory(gitDir)
	if err != nil || hasOwnSettings(gitDir) || !kept.intact(root) {
		return errAltered
	}
	if !litter.Read(ctx, root).Intact(ctx) {
		return errAltered
	}
	files, err := git.Cmd{Dir: root, Args: []string{"ls-files", "-z", "-v", "--cached", "--others", "--directory"}}.Fields(ctx)
	if err != nil {
		return err
	}
	var untracked []string
	for _, file := range files {
		if tag, name, _ := strings.Cut(file, " "); tag == "?" {
			untracked = append(untracked, name)
		} else if tag != "H" || name == ".gitmodules" {
			return errAltered // git would overlook edits to that file, or leave submodules behind
		}
	}
	if err := errors.Join(kept.removeOthers(root, untracked), removeNotes(gitDir)); err != nil {
		return err
	}
	if _, err := (git.Cmd{Dir: root, Args: []string{"update-ref", "--no-deref", "HEAD", commit, commit}}).Output(ctx); err != nil {
		return err
	}
	return forgetHistory(ctx, root)
}

// Occupy puts the worktree at root on a new branch from start, tracking nothing. It may
// use the network, for a partial clone's blobs or a filter's.
func Occupy(ctx context.Context, root, branch, start string) error {
	_, err := git.Cmd{
		Dir: root, Args: []string{"checkout", "--quiet", "--no-track", "--no-recurse-submodules", "-b", branch, start, "--"},
		Env: []string{git.UsualPathspecs}, Network: true,
	}.Output(ctx)
	if err != nil {
		return err
	}
	if !litter.Read(ctx, root).Intact(ctx) {
		return errAltered // start has changed a file that the set-up deleted
	}
	return forgetHistory(ctx, root)
}

// hasOwnSettings reports whether git would treat the worktree unlike a new one.
func hasOwnSettings(gitDir string) bool {
	refs, _ := fs.Glob(os.DirFS(gitDir), "refs/*/*") // most have none
	return len(refs) > 0 || slices.ContainsFunc([]string{"config.worktree", "info", "modules"}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(gitDir, name))
		return err == nil
	})
}

// removeNotes deletes what git's commands leave for later ones, such as ORIG_HEAD and SQUASH_MSG.
func removeNotes(gitDir string) error {
	entries, err := os.ReadDir(gitDir)
	for _, entry := range entries {
		if name := entry.Name(); name != "HEAD" && name == strings.ToUpper(name) {
			err = errors.Join(err, os.Remove(filepath.Join(gitDir, name)))
		}
	}
	return err
}

// forgetHistory empties the reflog, by which `git checkout -` would go back.
func forgetHistory(ctx context.Context, root string) error {
	_, err := git.Cmd{Dir: root, Args: []string{"reflog", "expire", "--expire=all", "HEAD"}}.Output(ctx)
	if git.Exited(err, 255) {
		return nil // it has none
	}
	return err
}
