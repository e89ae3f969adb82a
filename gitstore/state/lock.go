package state

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"pullwork/gitstore/internal/disk"
)

// lockWait is far longer than any change takes, so it runs out only when the
// lock's owner is stopped or stuck.
const lockWait = 15 * time.Second

// lockQueues has, for each lock file, a channel that is full while a goroutine
// of this process has the lock or waits for it in the kernel. Such a wait cannot
// be cancelled, so without the queue a server behind a stopped process would
// lose a thread and a descriptor to every request that timed out.
var lockQueues sync.Map

// Lock takes the named flock in the state folder, waiting at most wait.
//
// A lock file is never removed: a waiter would lock the unlinked file while a
// newcomer locks a new one.
func (d Dir) Lock(ctx context.Context, name string, wait time.Duration) (unlock func(), err error) {
	folder, err := d.Make()
	if err != nil {
		return nil, err
	}
	locks, wait := disk.LockPolicy(wait)
	if !locks {
		return func() {}, nil
	}
	path := filepath.Join(folder, name)
	timeout := time.NewTimer(wait)
	defer timeout.Stop()
	timedOut := func() error { return &Error{Path: path, Err: fmt.Errorf("%w after %s", ErrLockTimeout, wait)} }

	stored, _ := lockQueues.LoadOrStore(path, make(chan struct{}, 1))
	queue := stored.(chan struct{})
	select {
	case queue <- struct{}{}:
	default: // a free lock is taken even once ctx has ended
		select {
		case queue <- struct{}{}:
		case <-timeout.C:
			return nil, timedOut()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if !disk.Exists(path) {
		createLockFile(path, d.FileMode())
	}
	file := flock.New(path, flock.SetPermissions(0o666))
	unlock = sync.OnceFunc(func() {
		_ = file.Unlock() // closing the file frees the lock whatever is reported
		<-queue
	})
	if taken, err := file.TryLock(); err != nil {
		unlock()
		return nil, ErrorAt(path, err)
	} else if taken {
		return unlock, nil
	}

	// Waiting in the kernel, not polling, hands the lock on without a gap.
	result := make(chan error, 1)
	go func() { result <- file.Lock() }()
	select {
	case err := <-result:
		if err != nil {
			unlock()
			return nil, ErrorAt(path, err)
		}
		return unlock, nil
	case <-timeout.C:
		err = timedOut()
	case <-ctx.Done():
		err = ctx.Err()
	}
	go func(unlock func()) { <-result; unlock() }(unlock)
	return nil, err
}

// createLockFile gets past the umask, which could shut the repository's other
// users out for good. If it fails, taking the lock says why.
func createLockFile(path string, mode fs.FileMode) {
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
		_ = file.Chmod(mode)
		_ = file.Close()
	}
}

// LeaseLock is the name of the lock that covers the leases and the journal.
const LeaseLock = "lock"

// LockLeases keeps the tool's other processes from changing the leases and the
// journal until unlock is called.
func (d Dir) LockLeases(ctx context.Context) (unlock func(), err error) {
	return d.Lock(ctx, LeaseLock, lockWait)
}

// LockPages keeps the tool's other processes from writing pages until unlock is
// called. Leases may be changed while it is held, but it must not be taken while
// changing them.
func (d Dir) LockPages(ctx context.Context) (unlock func(), err error) {
	return d.Lock(ctx, "pages.lock", lockWait)
}

// LockVerdict makes a landing's last step and a rejection take turns, so that neither acts on
// what it read before the other. Leases and pages may be changed while it is held.
func (d Dir) LockVerdict(ctx context.Context) (unlock func(), err error) {
	return d.Lock(ctx, "verdict.lock", lockWait)
}
