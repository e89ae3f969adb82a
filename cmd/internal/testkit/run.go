package testkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// Result is what a finished process left.
type Result struct {
	Args           []string
	Stdout, Stderr string
	// Code is the exit code, or -1 when the process was killed or never started.
	Code int
}

func (res Result) String() string {
	return fmt.Sprintf("%q exited %d\n[stdout]\n%s[stderr]\n%s", res.Args, res.Code, res.Stdout, res.Stderr)
}

// Want fails the test unless the process exited with code.
func (res Result) Want(t testing.TB, code int) Result {
	t.Helper()
	if res.Code != code {
		t.Fatalf("want exit %d, but %s", code, res)
	}
	return res
}

// Decode reads stdout, which must be exactly one JSON value, as a T.
func Decode[T any](t testing.TB, res Result) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(res.Stdout), &value); err != nil {
		t.Fatalf("stdout is not one %T: %v\n%s", value, err, res)
	}
	return value
}

// Command prepares a program to run in the worktree, for a test that streams
// to it or signals it. It is killed when the test ends.
func (r *Repo) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), program, args...)
	cmd.Dir = r.Dir
	cmd.Env = r.Env
	return cmd
}

// Tool is [Repo.Command] for the binary itself, with no git process between.
func (r *Repo) Tool(args ...string) *exec.Cmd {
	r.t.Helper()
	return r.Command(Binary(r.t), args...)
}

// Exec runs a program to its end. It never stops the test, so any goroutine
// may call it.
func (r *Repo) Exec(program string, args ...string) Result {
	var stdout, stderr strings.Builder
	cmd := r.Command(program, args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		stderr.WriteString(err.Error() + "\n")
	}
	return Result{Args: cmd.Args, Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Run is [Repo.Exec] for `git pull-work ARGS`.
func (r *Repo) Run(args ...string) Result {
	return r.Exec("git", append([]string{"pull-work"}, args...)...)
}

// OK runs `git pull-work ARGS`, which must succeed.
func (r *Repo) OK(args ...string) Result {
	r.t.Helper()
	return r.Run(args...).Want(r.t, 0)
}
