package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownProgram is this very program, even once an upgrade has replaced its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans makes this process the parent of any descendant whose own has died.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// eachProcess gives visit one file of every process that has it.
func eachProcess(file string, visit func(pid int, data []byte)) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if data, err := os.ReadFile("/proc/" + entry.Name() + "/" + file); err == nil {
				visit(pid, data)
			}
		}
	}
}

// signalBelow signals every descendant of this process.
func signalBelow(sig syscall.Signal) { signalDescendants(os.Getpid(), sig) }

func signalDescendants(of int, sig syscall.Signal) {
	children := map[int][]int{}
	eachProcess("stat", func(pid int, stat []byte) {
		if fields := afterName(stat); len(fields) > 1 {
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], pid)
		}
	})
	for below := children[of]; len(below) > 0; below = append(below[1:], children[below[0]]...) {
		_ = unix.Kill(below[0], sig)
	}
}

// afterName are the fields of a process's stat that follow its name, which may hold anything: the state, the parent and more.
func afterName(stat []byte) []string {
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}

// Suspended reports whether a signal, as of Ctrl-Z, has stopped a process.
func Suspended(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // one that has gone is not suspended
	fields := afterName(stat)
	return len(fields) > 0 && fields[0] == "T"
}

// KillMarked kills what is left of a command whose guard was killed.
func KillMarked(mark string) {
	pair := []byte(markVariable + "=" + mark + "\x00")
	for found, tries := true, 0; found && mark != "" && tries < 100; tries++ {
		found = false
		eachProcess("environ", func(pid int, env []byte) {
			if pid != os.Getpid() && bytes.Contains(env, pair) {
				found = unix.Kill(pid, unix.SIGKILL) == nil || found
			}
		})
	}
}
