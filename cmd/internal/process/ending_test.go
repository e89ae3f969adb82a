package process_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"testing"
	"time"

	"pullwork/cmd/internal/process"
	"pullwork/gitstore/state"
)

// A holder is a process, far below a command, that shows by a lock that it lives.
type holder struct {
	t   *testing.T
	dir string
	// It writes a line to out once it has the lock.
	in, out *os.File
}

func newHolder(t *testing.T) *holder {
	t.Helper()
	in, out, err := os.Pipe()
	succeeds(t, err)
	return &holder{t: t, dir: t.TempDir(), in: in, out: out}
}

// below is the spec of a command that reaches the holder through parts.
func (h *holder) below(parts ...string) process.Spec {
	spec := acting(append(parts, "hold", h.dir)...)
	spec.Stdout = h.out
	return spec
}

func (h *holder) lives() bool { return state.In(h.dir).Folder("jobs").Held("held") }

func (h *holder) awaitStart() {
	h.t.Helper()
	_ = h.out.Close()
	defer h.in.Close()
	_, err := bufio.NewReader(h.in).ReadString('\n')
	succeeds(h.t, err)
}

func (h *holder) wantGone() {
	h.t.Helper()
	if h.lives() {
		h.t.Error("a process outlived its command")
	}
}

// awaitEnd is for an end that nothing reports.
func (h *holder) awaitEnd() {
	h.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for h.lives() && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
	}
	h.wantGone()
}

func TestACommandsStatusIsPassedOn(t *testing.T) {
	status, err := process.Run(t.Context(), acting("exit", "7"), 0, nil)
	if status != 7 || err != nil {
		t.Errorf("got %d and %v", status, err)
	}
}

func TestATimeLimitEndsACommand(t *testing.T) {
	h := newHolder(t)
	_, err := process.Run(t.Context(), h.below("start-and-wait"), 500*time.Millisecond, nil)
	if !errors.Is(err, process.ErrTimedOut) {
		t.Errorf("got %v", err)
	}
	h.wantGone()
}

func TestStoppingACommandEndsItsDetachedChildren(t *testing.T) {
	h := newHolder(t)
	p, err := process.Start(h.below("start-and-wait", withoutMark, "start-and-wait"))
	succeeds(t, err)
	h.awaitStart()
	if !h.lives() {
		t.Error("the lock does not show in another process")
	}
	p.Stop()
	h.wantGone()
}

func TestWhatACommandLeavesBehindEndsWithIt(t *testing.T) {
	h := newHolder(t)
	p, err := process.Start(h.below("start-and-exit", "start-and-exit"))
	succeeds(t, err)
	h.awaitStart()
	<-p.Ended()
	h.wantGone()
}

func TestACommandEndsWhenItsSupervisorIsKilled(t *testing.T) {
	h := newHolder(t)
	spec := h.below("supervise", "start-and-wait")
	supervisor := &exec.Cmd{Path: spec.Path, Args: spec.Args, Stdout: spec.Stdout}
	succeeds(t, supervisor.Start())
	h.awaitStart()
	succeeds(t, supervisor.Process.Kill())
	_ = supervisor.Wait()
	h.awaitEnd()
}
