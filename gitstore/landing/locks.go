package landing

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
)

const (
	// clockLag is how far a file's time may be behind the clock.
	clockLag = 50 * time.Millisecond
	// lockedWithin is how soon after its start git takes its locks.
	lockedWithin = 10 * time.Second
	// abandonedAfter is how long a lock has to lie untouched before it is taken for a dead git's.
	abandonedAfter = 2 * time.Second
)

// dropLocks removes the lock files of the move's git, if that was killed. Git does not say whose a lock
// is, so this goes by when it was made. seenKilled is set if git has only just been seen to die.
func (m *move) dropLocks(ctx context.Context, repo *gitstore.Repo, seenKilled bool) {
	gitDir, err := git.DirOf(ctx, string(m.Worktree))
	if err != nil {
		return
	}
	index := filepath.Join(gitDir, "index.lock")
	branch := filepath.Join(repo.CommonDir, filepath.FromSlash(branchPrefix+string(m.Branch))+".lock")
	for _, lock := range []string{index, branch, filepath.Join(gitDir, "HEAD.lock"), filepath.Join(gitDir, "ORIG_HEAD.lock")} {
		info, err := os.Lstat(lock)
		if err != nil || info.ModTime().Before(m.At.Add(-clockLag)) {
			continue
		}
		// A commit that waits for its editor has a whole index there. While git writes files, that lock is empty.
		mayBeOthers := info.ModTime().After(m.At.Add(lockedWithin)) || lock == index && info.Size() > 0
		if mayBeOthers && !seenKilled {
			continue
		}
		time.Sleep(min(time.Until(info.ModTime().Add(abandonedAfter)), abandonedAfter))
		if now, err := os.Lstat(lock); err == nil && now.ModTime().Equal(info.ModTime()) {
			_ = os.Remove(lock) // git names one that stays
		}
	}
}
