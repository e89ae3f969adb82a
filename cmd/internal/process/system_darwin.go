package process

import (
	"os"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"

	"pullwork/cmd/internal/process/family"
)

// These are SSTOP and SZOMB in XNU's bsd/sys/proc.h.
const stopped, zombie = 4, 5

func ownProgram() (string, error) { return os.Executable() }

// adoptOrphans cannot: here an orphan always goes to launchd.
func adoptOrphans() bool { return false }

func listProcesses() (all []family.Process) {
	listed, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // a sandbox may forbid it
	for _, p := range listed {
		if p.Proc.P_stat != zombie {
			all = append(all, family.Process{PID: int(p.Proc.P_pid), Parent: int(p.Eproc.Ppid), Group: int(p.Eproc.Pgid), Began: p.Proc.P_starttime.Nano()})
		}
	}
	return all
}

// environOf is empty for another user's process. It also is for most of Apple's own programs, such as
// /bin/sh: see sysctl_procargsx in XNU's bsd/kern/kern_sysctl.c.
func environOf(pid int) []string {
	environ, _ := (&process.Process{Pid: int32(pid)}).Environ()
	return environ
}

// Suspended reports whether a signal, as of Ctrl-Z, has stopped a process.
func Suspended(pid int) bool {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && p.Proc.P_stat == stopped
}
