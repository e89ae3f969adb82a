package gitstore

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/leftover"
	"pullwork/gitstore/state"
)

// trashPrefix starts the name of a folder that was a worktree, and is only left to delete.
const trashPrefix = ".removed-"

// deletedAtOnce is how many such folders are deleted side by side.
const deletedAtOnce = 4

// trash has those folders by their paths, each with the path that it had. A row is written
// before its folder gets that name and dropped once it is gone, so a kill loses none.
func (r *Repo) trash() state.Table[string] {
	return state.Table[string]{Folder: r.State().Folder("trash")}
}

// RetireWorktree is [Repo.RemoveWorktree] for a caller that cannot wait. Git forgets the
// worktree and its path is free, but its files may stay until [Repo.EmptyTrash].
func (r *Repo) RetireWorktree(ctx context.Context, path string) error {
	_, err := r.retire(ctx, r.Abs(path))
	return err
}

// retire returns the folder that is left to delete, or "". Deleting takes most of the time, and
// is kept out of the turn so that no new worktree waits for it.
func (r *Repo) retire(ctx context.Context, path string) (trashed string, err error) {
	err = r.inTurn(ctx, "worktree", func() error {
		if r.plainlyRemovable(ctx, path) {
			trashed = r.moveToTrash(path)
		}
		if trashed == "" {
			return r.removeFolder(ctx, path)
		}
		// With the folder gone, this only drops git's record.
		err := runPatiently(context.WithoutCancel(ctx), r.Git("worktree", "remove", "--", path))
		if err != nil {
			err = errors.Join(err, os.Rename(trashed, path))
		}
		return err
	})
	return trashed, err
}

// plainlyRemovable reports whether a worktree passes every test of [Repo.removeFolder]. Any
// other is left to that, which says what is wrong.
func (r *Repo) plainlyRemovable(ctx context.Context, path string) bool {
	trees, _ := r.Worktrees(ctx) // without the list, git decides
	linked := slices.ContainsFunc(trees, func(w Worktree) bool { return w.Path == path && !w.Main && !w.Missing })
	if !linked || path == r.Root || r.WorktreeLocked(path) {
		return false
	}
	gitDir := gitDirAt(path)
	if gitDir == "" {
		return false
	}
	index, err := git.Cmd{Dir: path, Args: []string{"ls-files", "-z", "--stage"}}.Fields(ctx)
	if err != nil {
		return false
	}
	isSubmodule := func(entry string) bool { return strings.HasPrefix(entry, "160000 ") }
	if slices.ContainsFunc(index, isSubmodule) || disk.Exists(filepath.Join(gitDir, "modules")) {
		return leftover.Check(ctx, r.CommonDir, path) == nil
	}
	changed, err := status(ctx, git.Cmd{Dir: path}, nil)
	return err == nil && len(changed) == 0
}

// moveToTrash renames a folder where it is, since another place may be on another disk. It returns "" if it cannot.
func (r *Repo) moveToTrash(path string) string {
	trashed := filepath.Join(filepath.Dir(path), trashPrefix+rand.Text())
	if r.trash().Put(trashed, path) != nil || os.Rename(path, trashed) != nil {
		r.trash().Delete(trashed)
		return ""
	}
	return trashed
}

func (r *Repo) deleteTrashed(folder string) error {
	if strings.HasPrefix(filepath.Base(folder), trashPrefix) { // a damaged row deletes nothing
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
	}
	r.trash().Delete(folder)
	return nil
}

// EmptyTrash deletes the files of retired worktrees, and of those whose removal was killed. It
// returns the folders that are still there, each with the reason. The next call tries them again.
func (r *Repo) EmptyTrash(ctx context.Context) (left map[string]error) {
	folders := r.trash().All()
	if len(folders) == 0 {
		return nil
	}
	// Once it has had a turn, each of those has been renamed, or never will be.
	turnErr := r.inTurn(ctx, "worktree", func() error { return nil })
	left = map[string]error{}
	var mu sync.Mutex
	var deleting errgroup.Group
	deleting.SetLimit(deletedAtOnce)
	for folder := range folders {
		deleting.Go(func() error {
			err := turnErr
			if err == nil {
				err = r.deleteTrashed(folder)
			}
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				left[folder] = err
			}
			return nil
		})
	}
	_ = deleting.Wait() // none returns an error
	return left
}
