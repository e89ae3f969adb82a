//go:build unix && !linux && !darwin

package process

import (
	"os"
	"os/exec"
	"strconv"
	"strings"

	"pullwork/cmd/internal/process/family"
)

func ownProgram() (string, error) { return os.Executable() }

func adoptOrphans() bool { return false }

// listProcesses lists none, so only the process group holds a command together.
func listProcesses() []family.Process { return nil }

func environOf(int) []string { return nil }

// Suspended reports whether a signal, as of Ctrl-Z, has stopped a process.
func Suspended(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output() // one that has gone is not suspended
	return strings.HasPrefix(strings.TrimSpace(string(state)), "T")
}
