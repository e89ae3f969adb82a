package process

import (
	"errors"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// tryLoading has the kernel load a program, since only it knows which formats it has been taught. A traced
// process stops before its first instruction, and is killed there. Where tracing is forbidden, the error says so.
func tryLoading(file string, _ head) error {
	runtime.LockOSThread() // the tracer is a thread
	defer runtime.UnlockOSThread()
	// In the terminal's session, a signal could stop the child before it loads, while this thread waits for that.
	traced := &syscall.SysProcAttr{Ptrace: true, Setsid: true, Pdeathsig: unix.SIGKILL}
	pid, err := syscall.ForkExec(file, []string{file}, &syscall.ProcAttr{Sys: traced})
	if err != nil {
		return err
	}
	_ = unix.Kill(pid, unix.SIGKILL)
	for {
		var status unix.WaitStatus
		_, err := unix.Wait4(pid, &status, 0, nil)
		if !errors.Is(err, unix.EINTR) && !status.Stopped() {
			return nil
		}
	}
}
