package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Cmd is one call of git.
type Cmd struct {
	Dir   string
	Args  []string
	Env   []string // KEY=VALUE pairs that win over every default
	Stdin io.Reader
	// Stdout, if it is set, is given the output as it comes, and none is returned. It is a
	// file, so that the call never waits for a slow reader once git has ended.
	Stdout *os.File
	// KeepIndex honours GIT_INDEX_FILE, which inside a hook names the index
	// that is being committed.
	KeepIndex bool
	// Network lets git reach remotes. Credential helpers and the user's ssh
	// command work, but nothing can prompt, and when the context ends git's
	// children are killed with it.
	Network bool
	// Limit, unless it is 0, is the most output to read. Git is stopped there, and
	// that is no error.
	Limit int
	// Meanwhile, if it is set, is called once git is running.
	Meanwhile func()
}

// Error is a run of git that ended with a status other than 0.
type Error struct {
	Args   []string
	Code   int
	Stderr string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", subcommand(e.Args), e.Code)
	}
	return fmt.Sprintf("git %s: %s", subcommand(e.Args), e.Stderr)
}

// Exited reports whether err is git ending with the given status.
func Exited(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// Said reports whether err is a failure of git whose message has the text.
func Said(err error, text string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(e.Stderr, text)
}

type heldKey struct{}

// KeepOpen returns a context in which git keeps an empty file open, and so any lock on it,
// even if this process is killed. The file is git's standard input, which git gives to
// no hook and no daemon.
func KeepOpen(ctx context.Context, file *os.File) context.Context {
	return context.WithValue(ctx, heldKey{}, file)
}

// pipeGrace bounds the wait for a child that outlives git and keeps its output
// open, such as an ssh control master.
const pipeGrace = time.Second

// Output runs git and returns what it printed, also when it failed. The error
// is an [*Error] if git ran to its end, and wraps the context's if it was cut
// short.
func (c Cmd) Output(ctx context.Context) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, programName, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = c.environ()
	cmd.Stdin = c.Stdin
	cmd.Stdout = &stdout
	cmd.Stderr = clipped{&stderr}
	if held, ok := ctx.Value(heldKey{}).(*os.File); ok && c.Stdin == nil {
		cmd.Stdin = held
	}
	if c.Limit > 0 {
		cmd.Stdout = limited{&stdout, c.Limit}
	}
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	cmd.WaitDelay = pipeGrace
	if c.Network {
		detach(cmd)
	}
	err := cmd.Start()
	if err == nil {
		if c.Meanwhile != nil {
			c.Meanwhile()
		}
		err = cmd.Wait()
	}
	childLingers := c.Network && errors.Is(err, exec.ErrWaitDelay)
	reachedLimit := c.Limit > 0 && stdout.Len() == c.Limit
	if err == nil || childLingers || reachedLimit {
		return stdout.Bytes(), nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return stdout.Bytes(), &Error{Args: c.Args, Code: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), fmt.Errorf("git %s: %w", subcommand(c.Args), err)
}

// limited fails once its buffer is full, which closes the pipe that git writes to.
type limited struct {
	buffer *bytes.Buffer
	limit  int
}

func (l limited) Write(data []byte) (int, error) {
	return l.buffer.Write(data[:min(len(data), l.limit-l.buffer.Len())])
}

// clipped drops what goes past a limit, since a hook may print without end.
type clipped struct{ buffer *bytes.Buffer }

func (c clipped) Write(data []byte) (int, error) {
	const limit = 4 << 20
	c.buffer.Write(data[:min(len(data), limit-c.buffer.Len())])
	return len(data), nil
}

// Line is [Cmd.Output] as text, without the final line end.
func (c Cmd) Line(ctx context.Context) (string, error) {
	out, err := c.Output(ctx)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Fields is [Cmd.Output] split at the NUL bytes that git's -z prints.
func (c Cmd) Fields(ctx context.Context) ([]string, error) {
	out, err := c.Output(ctx)
	if len(out) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), err
}

// Program returns the file that a [Cmd] would run, or "" if git is not on PATH.
func Program() string {
	path, err := exec.LookPath(programName)
	if err != nil {
		return ""
	}
	return path
}

func subcommand(args []string) string {
	for i := 0; i < len(args); i++ {
		if args[i] == "-c" || args[i] == "-C" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return strings.Join(args, " ")
}

// A Prepare makes a call of git in one repository.
type Prepare func(args ...string) Cmd
