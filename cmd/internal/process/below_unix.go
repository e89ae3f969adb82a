//go:build unix

package process

import (
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"pullwork/cmd/internal/process/family"
)

const (
	// lookEvery is how often a guard that adopts no orphans notes its command's processes.
	lookEvery = 250 * time.Millisecond
	// killEvery is how long a kill gets to take effect, and mostKills how often it is tried.
	killEvery = 50 * time.Millisecond
	mostKills = 100
)

// below is all that a guard's command has started.
type below struct {
	// adopted is set if each of those stays a descendant of the guard.
	adopted bool
	mu      sync.Mutex
	family  family.Family
}

// watchBelow is called before the command starts.
func watchBelow() *below {
	b := &below{adopted: adoptOrphans(), family: family.Family{Root: os.Getpid()}}
	if !b.adopted {
		go func() {
			for range time.Tick(lookEvery) {
				b.look(nil)
			}
		}()
	}
	return b
}

func (b *below) look(marked func(pid int) bool) (members []int, listed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	all := listProcesses()
	return b.family.Members(all, marked), len(all) > 0
}

// members reports too whether the system has listed its processes.
func (b *below) members() (members []int, listed bool) {
	if b.adopted {
		return b.look(nil)
	}
	return b.look(hasMark(os.Getenv(markVariable)))
}

func (b *below) signal(signals ...syscall.Signal) {
	members, listed := b.members()
	if !listed {
		members = []int{0} // the guard's group, so SIGKILL ends the guard too
	}
	for _, sig := range signals {
		signalAll(members, sig)
	}
}

// end asks them all to end, and then makes them. It gives up on what it may not signal, such as another
// user's process. childless is closed once the guard has no child.
func (b *below) end(childless <-chan struct{}, grace time.Duration) {
	if b.endsWithin(childless, 5*time.Millisecond) {
		return
	}
	b.signal(unix.SIGTERM, unix.SIGCONT)
	patience := grace
	for range mostKills {
		if b.endsWithin(childless, patience) {
			return
		}
		b.signal(unix.SIGKILL)
		patience = killEvery
	}
}

func (b *below) endsWithin(childless <-chan struct{}, patience time.Duration) bool {
	late := time.After(patience)
	select {
	case <-childless:
	case <-late:
		return false
	}
	if b.adopted {
		return true
	}
	for {
		if members, _ := b.members(); len(members) == 0 {
			return true
		}
		select {
		case <-time.After(killEvery):
		case <-late:
			return false
		}
	}
}

// hasMark returns the test for a process with a mark in its environment.
func hasMark(mark string) func(pid int) bool {
	return func(pid int) bool { return mark != "" && slices.Contains(environOf(pid), markVariable+"="+mark) }
}

// signalAll spares this process, and reports whether it has reached another.
func signalAll(pids []int, sig syscall.Signal) (reached bool) {
	for _, pid := range pids {
		if pid != os.Getpid() && unix.Kill(pid, sig) == nil {
			reached = true
		}
	}
	return reached
}

// signalDetached reaches the command's processes outside its group too.
func (p *Process) signalDetached(sig syscall.Signal) {
	ours := family.Family{Root: p.pid}
	signalAll(ours.Members(listProcesses(), hasMark(p.mark)), sig)
}

// KillMarked kills what is left of a command whose guard was killed.
func KillMarked(mark string) {
	var left family.Family
	for range mostKills {
		if !signalAll(left.Members(listProcesses(), hasMark(mark)), unix.SIGKILL) {
			return
		}
	}
}
