//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

const programName = "git"

// detach puts git in a session of its own. That leaves ssh no /dev/tty to
// prompt on, and makes git and its children one group to signal.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// SIGTERM lets git remove its lock files. If git ignores it, os/exec
	// kills it after WaitDelay.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
