package process

import (
	"context"
	"os/exec"
)

// A Refusal is why a command that exists cannot start.
type Refusal struct {
	// Cause completes "cannot run NAME: ", and Remedy is the way out.
	Cause, Remedy string
}

func (r *Refusal) Error() string { return r.Cause + "; " + r.Remedy }

// Find returns the file of a program, which is looked up on PATH unless its name has a folder. It runs
// nothing of it. The error is a [*Refusal] for a file that could not start, or not with these arguments.
func Find(name string, args ...string) (string, error) {
	path, err := lookPath(name)
	if err != nil {
		return "", err
	}
	if err := checkStart(path, args); err != nil {
		return "", err
	}
	return path, nil
}

// FindClient is [Find] for a program whose arguments are not known yet, and may hold any character.
func FindClient(name string) (string, error) { return Find(name, `--setting="100%"`) }

// HasSh reports whether lines run in sh. Only on Windows may there be none.
func HasSh() bool { return shellSpec("").Args[0] == "sh" }

// CheckLine returns a [*Refusal] for a line that the system's shell would not run as it is meant.
func CheckLine(line string) error { return shellSpec(line).refusal }

// Unguarded prepares a short command whose helpers may outlive it, as those of a keyring do. It heeds
// only the spec's program, arguments, environment and folder. Without a Path, the program is looked up.
func Unguarded(ctx context.Context, spec Spec) (cmd *exec.Cmd, err error) {
	if spec.Path == "" && spec.refusal == nil {
		spec.Path, err = lookPath(spec.Args[0])
		if err != nil {
			return nil, err
		}
	}
	return command(ctx, spec)
}
