//go:build unix

package process

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A Process is a command, in the process group that its guard leads.
type Process struct {
	pid  int
	mark string
	// leash is closed to have the guard end the command.
	leash *os.File

	ended       chan struct{}
	status      int
	hadTerminal bool
}

// relayed are the signals that are passed on to a command.
var relayed = []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2}

// CatchSignals sends to a channel the signals that are meant for the commands.
func CatchSignals(to chan<- os.Signal) {
	for _, sig := range relayed {
		if !signal.Ignored(sig) { // as under nohup
			signal.Notify(to, sig)
		}
	}
	// A reader that goes away must not end the supervisor and strand its leases.
	signal.Notify(make(chan os.Signal, 1), unix.SIGPIPE)
}

// Terminates reports whether a caught signal asks a program to end.
func Terminates(sig os.Signal) bool { return sig != unix.SIGUSR1 && sig != unix.SIGUSR2 }

// Start returns once the command is running.
func Start(spec Spec) (*Process, error) {
	self, err := ownProgram()
	if err != nil {
		return nil, err
	}
	s, err := connect(spec)
	if err != nil {
		return nil, err
	}
	held, leash, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	news, told, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer news.Close()
	mark := cmp.Or(spec.Mark, rand.Text())
	cmd := &exec.Cmd{
		Path: self, Args: guardArgs(spec), Dir: spec.Dir,
		ExtraFiles: []*os.File{held, told}, SysProcAttr: &syscall.SysProcAttr{Setpgid: spec.Alone, Setsid: !spec.Alone},
	}
	cmd.Env = append(slices.Clip(spec.Env), markVariable+"="+mark)
	if dir, err := filepath.Abs(spec.Dir); err == nil && spec.Dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+dir)
	}
	s.attach(cmd)
	p := &Process{mark: mark, leash: leash, ended: make(chan struct{})}
	var tty *terminal
	if spec.Alone {
		tty = openTerminal()
	}
	if tty != nil && tty.wantedBy(s.files[0], s.files[1]) {
		cmd.SysProcAttr.Foreground = true
		cmd.SysProcAttr.Ctty = tty.fd
		p.hadTerminal = true
	}
	starting.RLock()
	defer starting.RUnlock()
	err = cmd.Start()
	if err == nil {
		p.pid = cmd.Process.Pid
		started.Store(p, true)
		_ = cmd.Process.Release() // wait reaps it, since os/exec does not report a stop
	}
	closeAll(held, told)
	go p.watch(tty, s)
	// The guard says nothing if the command has started.
	if failure, _ := io.ReadAll(news); len(failure) > 0 {
		err = startFailure(string(failure))
	}
	if err != nil {
		<-p.ended
		return nil, err
	}
	return p, nil
}

// startFailure is the error that a guard has told of.
func startFailure(text string) error {
	if cause, ok := strings.CutPrefix(text, ErrNoSandbox.Error()); ok {
		return fmt.Errorf("%w%s", ErrNoSandbox, cause)
	}
	return errors.New(text)
}

func (p *Process) watch(tty *terminal, s *streams) {
	defer close(p.ended)
	if p.pid != 0 {
		killed := p.wait(tty)
		started.Delete(p)
		if killed {
			KillMarked(p.mark) // it had no time to do its work
		}
		endGroup(p.pid)
	}
	if tty != nil {
		tty.close(p.hadTerminal)
	}
	_ = p.leash.Close()
	s.drain()
}

// wait returns when the guard has ended, and reports whether it was killed.
func (p *Process) wait(tty *terminal) (killed bool) {
	for {
		var status unix.WaitStatus
		switch _, err := unix.Wait4(p.pid, &status, unix.WUNTRACED, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			p.status = 1
			return true
		case status.Exited():
			p.status = status.ExitStatus()
			return false
		case status.Signaled():
			p.status = StatusOf(status.Signal())
			return true
		case tty != nil && (status.StopSignal() != unix.SIGSTOP || tty.foreground() == p.pid):
			p.hadTerminal = tty.followStop(p.pid, status.StopSignal())
			p.Signal(unix.SIGCONT)
		}
	}
}

// Signal sends a signal to the command's group.
func (p *Process) Signal(sig os.Signal) {
	select {
	case <-p.ended:
	default:
		_ = unix.Kill(-p.pid, sig.(syscall.Signal)) // the group may have just ended
	}
}

// Stop ends the command and all that it started, by force if that takes too long,
// and returns when they have ended.
func (p *Process) Stop() {
	_ = p.leash.Close()
	p.Signal(unix.SIGCONT)
	<-p.ended
}

// Hurry is [Process.Stop] with under a second's grace.
func (p *Process) Hurry() {
	_, _ = p.leash.Write([]byte{0}) // it may be ending already
	p.Stop()
}

// endGroup ends whatever is left in a process group.
func endGroup(group int) {
	if unix.Kill(-group, unix.SIGTERM) != nil {
		return
	}
	_ = unix.Kill(-group, unix.SIGCONT)
	for deadline := time.Now().Add(stopGrace); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if unix.Kill(-group, 0) != nil {
			return
		}
	}
	_ = unix.Kill(-group, unix.SIGKILL)
}
