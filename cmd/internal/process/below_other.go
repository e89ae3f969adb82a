//go:build unix && !linux

package process

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func ownProgram() (string, error) { return os.Executable() }

// adoptOrphans does nothing: on this system only the process group holds a command together.
func adoptOrphans() {}

// signalBelow signals the guard's group, so SIGKILL ends the guard too.
func signalBelow(sig syscall.Signal) { _ = unix.Kill(0, sig) }

// signalDescendants does nothing: those that can be found are in the command's group.
func signalDescendants(int, syscall.Signal) {}

// Suspended reports whether a signal, as of Ctrl-Z, has stopped a process.
func Suspended(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output() // one that has gone is not suspended
	return strings.HasPrefix(strings.TrimSpace(string(state)), "T")
}

// KillMarked does nothing: this system does not show other processes' environments.
func KillMarked(string) {}
