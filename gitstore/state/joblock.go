package state

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A Lock says that some long job lives. The system frees it when its process dies.
type Lock struct {
	file *flock.Flock
	// Guard is a second file, for the job's commands to keep locked, shared. The
	// lock counts as held until they too have ended.
	Guard string
}

// lockFiles makes a lock's files past the umask. They are never removed: a waiter
// would lock the unlinked file while a newcomer locks a new one.
func (f Folder) lockFiles(name string) (own, guard string, err error) {
	own = filepath.Join(f.Path, name+".lock")
	guard = filepath.Join(f.Path, name+".guard")
	if err := f.Make(); err != nil {
		return "", "", err
	}
	for _, path := range []string{own, guard} {
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = errors.Join(file.Chmod(f.dir.FileMode()), file.Close()) // taking the lock says what is wrong
		}
	}
	return own, guard, nil
}

// TryLock returns nil if the lock is held.
func (f Folder) TryLock(name string) (*Lock, error) {
	own, guard, err := f.lockFiles(name)
	if err != nil {
		return nil, err
	}
	lock := &Lock{flock.New(own), guard}
	commands := flock.New(guard)
	defer commands.Close()
	taken, err := lock.file.TryLock()
	if taken {
		taken, err = commands.TryLock()
	}
	if !taken {
		lock.Unlock()
		return nil, failure(own, err)
	}
	return lock, nil
}

// Lock waits for as long as it takes. It calls waiting once if it has to wait.
func (f Folder) Lock(ctx context.Context, name string, waiting func()) (*Lock, error) {
	for tries := 0; ; tries++ {
		if lock, err := f.TryLock(name); lock != nil || err != nil {
			return lock, err
		} else if tries == 2 { // before that, somebody may only have been looking
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Queue waits a short while for those who are ahead at name, and returns the way to leave.
// It only thins out a race, so the caller goes on whatever happens.
func (f Folder) Queue(ctx context.Context, name string) (leave func()) {
	own, _, err := f.lockFiles(name)
	if err != nil {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	lock := &Lock{file: flock.New(own)}
	_, _ = lock.file.TryLockContext(ctx, 5*time.Millisecond)
	return lock.Unlock
}

// Held reports whether the job that has the lock, or some command of it, lives.
func (f Folder) Held(name string) bool {
	return f.locked(name+".lock", true) || f.locked(name+".guard", false)
}

// Orphaned reports whether a job that was just found to hold its lock has died, so that only
// its commands did. They may have ended since.
func (f Folder) Orphaned(name string) bool { return !f.locked(name+".lock", true) }

// locked tries a file's lock, shared if that is enough to tell, so as not to be
// taken for its holder by others who look.
func (f Folder) locked(file string, shared bool) bool {
	lock := flock.New(filepath.Join(f.Path, file), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	try := lock.TryLock
	if shared {
		try = lock.TryRLock
	}
	free, err := try()
	return err == nil && !free
}

// Unlock frees the lock.
func (l *Lock) Unlock() { _ = l.file.Unlock() } // closing the file frees it whatever is reported
