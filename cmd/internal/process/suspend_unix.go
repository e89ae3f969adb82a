//go:build unix

package process

import (
	"os"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"
)

var (
	// started has the commands that have not ended, as its keys.
	started sync.Map
	// starting is shared by those who start a command, so that none starts unseen as the rest are suspended.
	starting sync.RWMutex
)

// SuspendTogether has Ctrl-Z suspend every command along with this program, until done is called.
// The terminal does not do that, since each command has a process group of its own.
func SuspendTogether() (done func()) {
	if signal.Ignored(unix.SIGTSTP) {
		return func() {}
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGTSTP, unix.SIGCONT)
	go func() {
		for sig := range signals {
			if sig == unix.SIGTSTP && hasShellAbove() {
				suspendAll(signals)
			}
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// hasShellAbove reports whether this program is a job that a shell could continue. The system
// discards Ctrl-Z for the group that leads a session, as under `ssh -t HOST COMMAND`.
func hasShellAbove() bool {
	session, sessionErr := unix.Getsid(0)
	group, groupErr := unix.Getpgid(0)
	return sessionErr == nil && groupErr == nil && session != group
}

// suspendAll stops the commands and this program, and returns once all have been continued.
func suspendAll(signals <-chan os.Signal) {
	starting.Lock()
	defer starting.Unlock()
	for key := range started.Range {
		p := key.(*Process)
		p.suspend()
		defer p.resume()
	}
	for len(signals) > 0 {
		if <-signals == unix.SIGCONT {
			return // it was continued before it had stopped
		}
	}
	_ = unix.Kill(os.Getpid(), unix.SIGSTOP) // Go cannot give SIGTSTP its own effect back
	for sig := range signals {
		if sig == unix.SIGCONT {
			return
		}
	}
}

// suspend leaves the guard awake, so that it still ends the command if this program is killed.
func (p *Process) suspend() {
	p.Signal(unix.SIGSTOP)
	p.signalDetached(unix.SIGSTOP)
	_ = unix.Kill(p.pid, unix.SIGCONT) // it may have just ended
}

func (p *Process) resume() {
	select {
	case <-p.ended:
	default:
		p.signalDetached(unix.SIGCONT)
		p.Signal(unix.SIGCONT)
	}
}

// Wake continues a suspended process as a shell's `bg` does, with the rest of its job.
func Wake(pid int) error {
	group, err := unix.Getpgid(pid)
	if err != nil {
		return err
	}
	if group <= 1 { // these would name other processes than a group's
		return unix.Kill(pid, unix.SIGCONT)
	}
	return unix.Kill(-group, unix.SIGCONT)
}
