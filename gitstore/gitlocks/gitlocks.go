// Package gitlocks finds the lock files that a git which died has left behind. Git does not say
// whose a lock is, so the caller has to know that its own processes have ended.
package gitlocks

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore"
)

// abandonedAfter is how long a lock has to lie untouched before it is taken for a dead git's.
const abandonedAfter = time.Second

// A lock is a file, as it was found.
type lock struct {
	path string
	info fs.FileInfo
}

// RemoveOwn removes the abandoned locks that belong to a linked worktree and its branch alone, and returns
// their paths. It leaves one that a live process is seen to have, and all that other worktrees share.
func RemoveOwn(worktree *gitstore.Repo, branch string) (removed []string) {
	for _, l := range abandoned(own(worktree, branch)) {
		if !mayBeHeld(worktree, l.path) && os.Remove(l.path) == nil {
			removed = append(removed, l.path)
		}
	}
	return removed
}

// InTheWay returns the locks that have lain for a while, and may stop a commit or a stash in a worktree.
func InTheWay(worktree *gitstore.Repo, branch string) (paths []string) {
	candidates := own(worktree, branch)
	for _, name := range []string{"index", "packed-refs", "config", "shallow", "refs/stash", "reftable/tables.list"} {
		if name != "index" || !worktree.Linked() {
			candidates = append(candidates, filepath.Join(worktree.CommonDir, filepath.FromSlash(name)+".lock"))
		}
	}
	for _, l := range abandoned(candidates) {
		paths = append(paths, l.path)
	}
	return paths
}

// own lists the places of a linked worktree's own locks.
func own(worktree *gitstore.Repo, branch string) (paths []string) {
	if !worktree.Linked() {
		return nil
	}
	if branch != "" {
		ref := filepath.FromSlash("refs/heads/" + branch + ".lock")
		paths = append(paths, filepath.Join(worktree.CommonDir, ref), filepath.Join(worktree.CommonDir, "logs", ref))
	}
	_ = filepath.WalkDir(worktree.GitDir(), func(path string, entry fs.DirEntry, err error) error { // git names a lock that is missed
		switch {
		case err != nil:
		case entry.IsDir() && path != worktree.GitDir() && slices.Contains([]string{"kiwi", "objects", "lfs"}, entry.Name()):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".lock"):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// abandoned returns the files among paths that are there, and stay as they are for a while.
func abandoned(paths []string) (locks []lock) {
	var wait time.Duration
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			locks = append(locks, lock{path, info})
			wait = max(wait, time.Until(info.ModTime().Add(abandonedAfter)))
		}
	}
	time.Sleep(min(wait, abandonedAfter))
	return slices.DeleteFunc(locks, func(l lock) bool {
		now, err := os.Lstat(l.path)
		return err != nil || !os.SameFile(now, l.info) || !now.ModTime().Equal(l.info.ModTime())
	})
}
