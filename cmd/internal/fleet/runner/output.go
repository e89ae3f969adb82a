package runner

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"pullwork/cmd/internal/awake"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/secret"
)

// longestLine is where a command's line is split.
const longestLine = 1 << 20

// An output is where one command writes.
type output struct {
	stdout, stderr io.Writer
	log            *logs.Log
	// transcript is nil unless the command is an agent's client.
	transcript *agents.Transcript
	// unfinished are the writers that may hold part of a line.
	unfinished []*lines
	// tees may each hold what could be the start of a secret.
	tees []*secret.Writer
	// active is when the command last gave a sign of life, in nanoseconds.
	active atomic.Int64
	// clock measures the command's time limits.
	clock *awake.Clock
}

// connect sends the command's output to its log and to the caller. A lone command on
// a terminal gets the terminal itself, since it may need one, unless its silence is watched.
func (a *attempt) connect(log *logs.Log) *output {
	f := a.fleet
	out := &output{log: log, clock: awake.Start()}
	out.saw(time.Now())
	if !f.Alone() || f.Agent != nil {
		stdout, stderr := f.Observer.Output(a.taken.Items[0].ID)
		out.unfinished = []*lines{{to: stdout}, {to: stderr}}
		out.stdout = out.tee(out.unfinished[0])
		out.stderr = out.tee(out.unfinished[1])
		if f.Agent != nil {
			out.stdout = a.alsoToWatch(out.stdout)
			out.transcribe(f.Agent, a.launched)
		}
		return out
	}
	out.stdout = out.tee(f.Stdout)
	out.stderr = out.tee(f.Stderr)
	if f.rules.Idle == 0 && term.IsTerminal(int(f.Stdout.Fd())) {
		out.stdout = f.Stdout
		out.stderr = f.Stderr
		fmt.Fprintln(log, "(it had the terminal, so its output was not kept)")
	} else if sameFile(f.Stdout, f.Stderr) {
		out.stderr = out.stdout // so that the lines keep their order
	}
	return out
}

func sameFile(a, b *os.File) bool {
	left, leftErr := a.Stat()
	right, rightErr := b.Stat()
	return leftErr == nil && rightErr == nil && os.SameFile(left, right)
}

// saw notes a sign of life.
func (o *output) saw(at time.Time) {
	if !at.IsZero() && at.UnixNano() > o.active.Load() {
		o.active.Store(at.UnixNano())
	}
}

func (o *output) quietFor() time.Duration { return o.clock.Since(time.Unix(0, o.active.Load())) }

func (o *output) close() {
	o.clock.Stop()
	if o.transcript != nil {
		o.endTranscript()
	}
	for _, t := range o.tees {
		_ = t.Flush() // as in a watched writer
	}
	for _, l := range o.unfinished {
		if len(l.rest) > 0 {
			_, _ = l.Write([]byte("\n"))
		}
	}
}

// tee returns a writer of one stream to the log and to a reader, without its secrets.
func (o *output) tee(to io.Writer) io.Writer {
	t := &secret.Writer{To: io.MultiWriter(o.log, to)}
	o.tees = append(o.tees, t)
	return watched{o, t}
}

// A watched writer counts each write as a sign of life. It never fails, since the work matters more than whoever reads about it.
type watched struct {
	out *output
	to  io.Writer
}

func (w watched) Write(data []byte) (int, error) {
	w.out.saw(time.Now())
	_, _ = w.to.Write(data)
	return len(data), nil
}

// lines passes on one whole line at a time, without its end.
type lines struct {
	to   io.Writer
	rest []byte
}

func (l *lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		text, ended := bytes.CutSuffix(piece, []byte("\n"))
		l.rest = append(l.rest, text...)
		if ended || len(l.rest) >= longestLine {
			_, _ = l.to.Write(l.rest) // as in a watched writer
			l.rest = l.rest[:0]
		}
	}
	return len(data), nil
}
