//go:build unix

package process

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A terminal is this process's controlling one. Only the process group in its
// foreground may read it, and only that group gets Ctrl-C and Ctrl-Z.
type terminal struct {
	fd int
	// own is this process's group.
	own int
}

// openTerminal returns nil if there is none.
func openTerminal() *terminal {
	own, err := unix.Getpgid(0)
	if err != nil {
		return nil
	}
	fd, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	return &terminal{fd: fd, own: own}
}

// wantedBy reports whether a command with these files should start in the foreground. If not, it is put
// there when it first uses the terminal, so a pager further down a pipe keeps it.
func (t *terminal) wantedBy(files ...*os.File) bool {
	for _, file := range files {
		if file == nil || !term.IsTerminal(int(file.Fd())) {
			return false
		}
	}
	return t.foreground() == t.own
}

func (t *terminal) foreground() int {
	group, _ := unix.IoctlGetInt(t.fd, unix.TIOCGPGRP) // after a hang-up it is nobody's
	return group
}

// give puts a group in the foreground. From the background that needs SIGTTOU
// ignored, which the next command must not inherit.
func (t *terminal) give(group int) {
	signal.Ignore(unix.SIGTTOU)
	_ = unix.IoctlSetPointerInt(t.fd, unix.TIOCSPGRP, group) // fails only after a hang-up
	signal.Notify(make(chan os.Signal, 1), unix.SIGTTOU)
}

// followStop is called when a signal has stopped the command's group. Unless the
// command only wanted the terminal, this group stops too, so that the shell sees
// one job. It returns when the command is to go on, and reports whether that is
// in the foreground.
func (t *terminal) followStop(group int, sig syscall.Signal) bool {
	if wanted := sig == unix.SIGTTIN || sig == unix.SIGTTOU; !wanted || t.foreground() != t.own {
		continued := make(chan os.Signal, 1)
		signal.Notify(continued, unix.SIGCONT)
		defer signal.Stop(continued)
		stopOwnGroup(wanted)
		select {
		case <-continued:
		case <-time.After(time.Second): // with no shell above, nothing stops
		}
	}
	if t.foreground() == t.own {
		t.give(group)
	}
	return t.foreground() == group
}

// stopOwnGroup avoids SIGTSTP, which [SuspendTogether] might act on only after the job has been continued.
func stopOwnGroup(wantsTerminal bool) {
	switch {
	case wantsTerminal:
		_ = unix.Kill(0, unix.SIGTTIN)
	case hasShellAbove():
		_ = unix.Kill(0, unix.SIGSTOP)
	}
}

// close takes the terminal back if it was lent.
func (t *terminal) close(lent bool) {
	if lent {
		t.give(t.own)
	}
	_ = unix.Close(t.fd)
}
