//go:build unix

package state

import (
	"os"

	"golang.org/x/sys/unix"
)

// ShareGuard locks the guard through a file that a child process can inherit, or returns
// nil if it cannot. If the job dies before it calls release, the child keeps the lock.
func (l *Lock) ShareGuard() (file *os.File, release func()) {
	file, err := os.Open(l.Guard)
	if err != nil {
		return nil, func() {}
	}
	_ = unix.Flock(int(file.Fd()), unix.LOCK_SH) // without it, a successor only starts sooner
	return file, func() {
		_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
		_ = file.Close()
	}
}
