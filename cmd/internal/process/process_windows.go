package process

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// A Process is a command, and the job object that holds whatever it starts.
type Process struct {
	ended  chan struct{}
	status int
	// hadTerminal is never set: the console's Ctrl-C reaches every process on it.
	hadTerminal bool

	leader *os.Process
}

// CatchSignals sends to a channel the signals that are meant for the commands.
func CatchSignals(to chan<- os.Signal) { signal.Notify(to, os.Interrupt, syscall.SIGTERM) }

// Terminates reports whether a caught signal asks a program to end.
func Terminates(os.Signal) bool { return true }

// Guard does nothing, since a job object needs no guard.
func Guard([]string) (status int, isGuard bool) { return 0, false }

// KillMarked does nothing, since a job object ends with its owner.
func KillMarked(string) {}

// SuspendTogether does nothing, since a console has no Ctrl-Z.
func SuspendTogether() (done func()) { return func() {} }

// Suspended is never true here.
func Suspended(int) bool { return false }

// Wake has nothing to continue.
func Wake(int) error { return nil }

// Start returns once the command is running.
func Start(spec Spec) (*Process, error) {
	spec.Env = append(slices.Clip(spec.Env), markVariable+"="+cmp.Or(spec.Mark, rand.Text()))
	cmd, err := command(context.Background(), spec)
	if err != nil {
		return nil, err
	}
	s, err := connect(spec)
	if err != nil {
		return nil, err
	}
	s.attach(cmd)
	j, err := startInJob(cmd)
	if err != nil {
		s.drain()
		return nil, err
	}
	p := &Process{ended: make(chan struct{}), leader: cmd.Process}
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // the status says it all
		j.end()
		p.status = cmd.ProcessState.ExitCode()
		s.drain()
	}()
	return p, nil
}

// Signal does nothing, since the console has already told the command.
func (*Process) Signal(os.Signal) {}

// Stop ends the command and all that it started, and returns when they have ended.
func (p *Process) Stop() {
	_ = p.leader.Kill()
	<-p.ended
}

// Hurry is [Process.Stop], which gives no grace here.
func (p *Process) Hurry() { p.Stop() }

// isGuardFlag is false, since a command has no guard here.
func isGuardFlag(string) bool { return false }
