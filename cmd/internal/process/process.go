// Package process runs other people's commands, so that nothing that one starts
// outlives it, however it or this program ends.
//
// On Unix a command runs under a guard: this program again, as its parent and in
// its process group. The guard ends all that the command left once the command has
// ended, or once the pipe from this program closes, as it does at any death. On
// Linux it also adopts processes that leave the group. On macOS, which allows no
// such thing, it looks for them. On Windows a job object does the same work.
package process

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"pullwork/cmd/internal/awake"
)

const (
	// stopGrace is how long a command has between SIGTERM and SIGKILL.
	stopGrace = 5 * time.Second
	// urgentGrace takes its place when a person waits for the command to end.
	urgentGrace = 700 * time.Millisecond
	// drainWait is how long output is awaited from a process that could not be ended.
	drainWait = 2 * time.Second
	// markVariable is in the environment of all that a command starts, unless one clears it.
	markVariable = "KIWI_GUARD"
)

// HasMark reports whether this process was started, however indirectly, by a command with that [Spec.Mark].
func HasMark(mark string) bool { return mark != "" && os.Getenv(markVariable) == mark }

// Marked reports whether this process has the mark of any command.
func Marked() bool { return os.Getenv(markVariable) != "" }

// IsGuard reports whether a command line is that of the process which guards a command.
func IsGuard(argv []string) bool { return len(argv) > 1 && isGuardFlag(argv[1]) }

// A Spec is a command to start.
type Spec struct {
	// Path is the program, and Args start with its name.
	Path      string
	Args, Env []string
	Dir       string
	// Any of these may be nil. One that is a file is passed on as it is, and an
	// output that is given twice keeps the order of its lines.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Alone lets the command use the terminal. Others get a session without one, so
	// that a prompt fails instead of hanging.
	Alone bool
	// Mark, if it is set, is how [KillMarked] finds what the command started.
	Mark string
	// Lock, if it is set, is a file that stays locked, shared, until all of it has ended.
	Lock string
	// Wrapper, if it is set, is the file and the arguments of a program that prepares a sandbox and then runs
	// the arguments that follow in a child. It is ended before the command starts. Only Linux has such programs.
	Wrapper []string

	// refusal, if it is set, is why a line for the shell cannot run.
	refusal error
}

// Shell is the spec of a line for the system's shell, in a worktree.
func Shell(line, worktree string) Spec {
	spec := shellSpec(line)
	spec.Dir = worktree
	spec.Env = WithoutGit(os.Environ())
	return spec
}

// WithoutGit drops the variables that would point a command's git at another
// worktree than the one that it runs in.
func WithoutGit(env []string) []string {
	return slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
	})
}

// Ended is closed once the command and all that it started have ended, and their
// output has been read.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Status is the command's exit code, or 128 plus the signal that ended it. It may
// be asked for once Ended is closed.
func (p *Process) Status() int { return p.status }

// HadTerminal reports whether the command ended in the terminal's foreground, where
// Ctrl-C reaches it and not this program.
func (p *Process) HadTerminal() bool { return p.hadTerminal }

// StatusOf is a shell's status for a command that sig ended.
func StatusOf(sig os.Signal) int { return 128 + int(sig.(syscall.Signal)) }

// FromKeyboard reports whether a signal that ends a program is one that a person sends with a key.
func FromKeyboard(sig os.Signal) bool { return sig == os.Interrupt || sig == syscall.SIGQUIT }

// ErrNoSandbox means that a [Spec.Wrapper] gave up before anything of the command had run.
var ErrNoSandbox = errors.New("the sandbox could not be made")

// ErrTimedOut means that [Run] stopped a command at its time limit.
var ErrTimedOut = errors.New("timed out")

// ErrUrgent has [Run] end the command as [Process.Hurry] does, if it is the cause of the context's end.
var ErrUrgent = errors.New("stopped by a person")

// Run starts a command and waits for its status. It stops the command after limit, which sleep
// does not use up, unless that is zero, or when ctx ends. meanwhile, unless it is nil, is called
// every second.
func Run(ctx context.Context, spec Spec, limit time.Duration, meanwhile func()) (int, error) {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = awake.WithTimeout(ctx, limit, ErrTimedOut)
		defer cancel()
	}
	p, err := Start(spec)
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { p.stopFor(context.Cause(ctx)) })() // meanwhile may be waiting for the network
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		select {
		case <-p.ended:
			return p.status, context.Cause(ctx)
		case <-tick.C:
			if meanwhile != nil {
				meanwhile()
			}
		}
	}
}

func (p *Process) stopFor(cause error) {
	if errors.Is(cause, ErrUrgent) {
		p.Hurry()
	} else {
		p.Stop()
	}
}
