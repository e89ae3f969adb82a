package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"pullwork/cmd/internal/process/family"
)

// ownProgram is this very program, even once an upgrade has replaced its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes this process the parent of any descendant whose own has died, and reports whether it could.
var adoptOrphans = func() bool { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }

// The places of the fields that [statOf] returns.
const stateField, parentField, groupField, threadsField, beganField = 0, 1, 2, 17, 19

// statOf returns the fields of a process's stat that follow its name, which may hold anything. One that has gone has none.
func statOf(pid int) []string {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}

func listProcesses() (all []family.Process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat := statOf(pid)
		if len(stat) <= beganField {
			continue
		}
		// A process whose first thread has ended shows as a zombie while the others run.
		if stat[stateField] == "Z" && stat[threadsField] == "1" {
			continue
		}
		p := family.Process{PID: pid}
		p.Parent, _ = strconv.Atoi(stat[parentField])
		p.Group, _ = strconv.Atoi(stat[groupField])
		p.Began, _ = strconv.ParseInt(stat[beganField], 10, 64)
		all = append(all, p)
	}
	return all
}

// environOf is empty for another user's process.
func environOf(pid int) []string {
	environ, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return strings.Split(string(environ), "\x00")
}

// Suspended reports whether a signal, as of Ctrl-Z, has stopped a process.
func Suspended(pid int) bool {
	stat := statOf(pid)
	return len(stat) > stateField && stat[stateField] == "T"
}
