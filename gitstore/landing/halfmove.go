package landing

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

// TakeBackMoves puts back the files of each worktree in which an [Advance] was cut short, as by
// a kill. A file that has been edited since is left alone. Its errors are those of Advance.
func TakeBackMoves(ctx context.Context, repo *gitstore.Repo) error {
	if len(moves(repo).All()) == 0 {
		return nil
	}
	ctx, done, err := takeTurn(ctx, repo)
	if err != nil {
		return err
	}
	defer done()
	for _, m := range moves(repo).All() {
		err = errors.Join(err, Worktree(m.Worktree).takeBackEarlier(ctx, repo))
	}
	return err
}

// HalfMoved returns the paths that [TakeBackMoves] would put back here. It changes nothing.
func (w Worktree) HalfMoved(ctx context.Context, repo *gitstore.Repo) ([]string, error) {
	m, found := moves(repo).Get(w.key())
	if !found {
		return nil, nil
	}
	left, err := m.survey(ctx, false)
	return slices.Concat(left.written, left.removed, left.staged), err
}

func (w Worktree) takeBackEarlier(ctx context.Context, repo *gitstore.Repo) error {
	m, found := moves(repo).Get(w.key())
	if !found {
		return nil
	}
	if _, err := os.Lstat(w.file(".git")); disk.IsAbsent(err) {
		moves(repo).Delete(w.key())
		return nil
	}
	m.dropLocks(ctx, repo, false)
	if err := m.takeBack(ctx, repo, false); err != nil {
		return w.explain(repo, fmt.Errorf("cannot put back the files that an earlier landing had begun on: %w", err))
	}
	return nil
}

// takeBack makes the worktree as it was before the move, and forgets that. After a failure
// it can be called again.
func (m *move) takeBack(ctx context.Context, repo *gitstore.Repo, justNow bool) error {
	w := Worktree(m.Worktree)
	left, err := m.survey(ctx, justNow)
	if err != nil {
		return err
	}
	// These go first, since the rest needs room.
	for _, file := range left.written {
		if err := w.remove(file); err != nil {
			return err
		}
	}
	if len(left.staged) > 0 {
		cmd := w.git("reset", "--quiet", "--no-refresh", "--pathspec-from-file=-", "--pathspec-file-nul")
		cmd.Stdin = strings.NewReader(strings.Join(left.staged, "\x00"))
		if _, err := cmd.Output(ctx); err != nil {
			return err
		}
	}
	if err := w.checkOut(ctx, m.missing(slices.Concat(left.written, left.removed))); err != nil {
		return err
	}
	moves(repo).Delete(w.key())
	return nil
}

// remove takes a file away, with the folders that it leaves empty.
func (w Worktree) remove(file string) error {
	if err := disk.Remove(w.file(file)); err != nil {
		return err
	}
	for folder := path.Dir(file); folder != "." && os.Remove(w.file(folder)) == nil; {
		folder = path.Dir(folder)
	}
	return nil
}

// missing returns those of some paths that had a file before the move, and have room for it now.
func (m *move) missing(paths []string) (files []string) {
	slices.Sort(paths)
	for _, f := range m.Files {
		file := string(f.Path)
		if _, listed := slices.BinarySearch(paths, file); !listed || f.Before == (stamp{}) {
			continue
		}
		if _, free := Worktree(m.Worktree).stampOf(file); free {
			files = append(files, file)
		}
	}
	return files
}

// checkOut writes absent files from the index. It writes all that it can, and none in part.
func (w Worktree) checkOut(ctx context.Context, files []string) (failure error) {
	run := func(files ...string) error {
		cmd := w.git("checkout-index", "--quiet", "--ignore-skip-worktree-bits", "-z", "--stdin")
		cmd.Stdin = strings.NewReader(strings.Join(files, "\x00"))
		cmd.Network = true // as for a filter
		cmd.Env = []string{git.UsualPathspecs}
		_, err := cmd.Output(ctx)
		return err
	}
	if len(files) == 0 || run(files...) == nil {
		return nil
	}
	for _, file := range files {
		_ = disk.Remove(w.file(file)) // git says so if it stays
		if err := run(file); err != nil {
			_ = disk.Remove(w.file(file)) // the next survey knows it for a part
			failure = err
		}
	}
	return failure
}
