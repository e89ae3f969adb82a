// Package console shows a run as it goes: lines of progress, the output of its
// commands and, on a terminal, a live table of its jobs.
package console

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/queue"
)

// A Console shows a run as it goes, on standard error. On a terminal, a fleet gets a
// live table below its lines of progress, and its agents' output is left to the logs.
type Console struct {
	stdout, stderr *os.File
	// timed puts the time before each line.
	timed, live bool
	options     Options

	mu     sync.Mutex
	status func() runner.Status
	// drawn is the height of the table on the screen.
	drawn  int
	warned []api.Warning
	stop   func()
}

// Options are what a Console needs beside the plan.
type Options struct {
	// HideWaiting leaves out why the run waits for work.
	HideWaiting bool
	// Describe words what a landing decided about an item.
	Describe func(queue.Entry) (label, text string)
}

// New returns the observer of a plan, which prints to the plan's streams.
func New(plan *runner.Plan, options Options) *Console {
	onTerminal := tty.IsTerminal(plan.Stderr) && tty.IsTerminal(plan.Stdout)
	live := onTerminal && os.Getenv("TERM") != "dumb" && !plan.Alone()
	return &Console{stdout: plan.Stdout, stderr: plan.Stderr, timed: plan.Jobs > 0, live: live, options: options, stop: func() {}}
}

// Live reports whether the run gets a live table, in place of its commands' output.
func (c *Console) Live() bool { return c.live }

// Close takes the table off the screen. Call it once, when the run has ended.
func (c *Console) Close() { c.stop() }

// say prints lines of progress. Failing to must not stop the work.
func (c *Console) say(write func(*tty.Printer)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := tty.NewPrinter(c.stdout, c.stderr)
	if c.drawn > 0 {
		fmt.Fprintf(&p.Err, "\r\x1b[%dA\x1b[J", c.drawn)
	}
	write(p)
	if c.status != nil {
		c.drawTable(p, c.status())
	} else {
		c.drawn = 0
	}
	_ = p.Flush()
}

func (c *Console) remark(p *tty.Printer, style tty.Style, kind, text string) {
	if c.timed {
		p.Err.Line(tty.Dim(time.Now().Format(time.TimeOnly)+" "), style(kind+": "), tty.Plain(text))
	} else {
		p.Remark(style, kind, text)
	}
}

// warn prints each warning once in a run.
func (c *Console) warn(p *tty.Printer, warnings api.Warnings) {
	for _, warning := range warnings {
		if !slices.Contains(c.warned, warning) {
			c.warned = append(c.warned[max(0, len(c.warned)-100):], warning)
			c.remark(p, tty.Yellow, "warning", warning.Message)
		}
	}
}

// drawTable fits the screen, since a table that wraps or scrolls cannot be erased.
func (c *Console) drawTable(p *tty.Printer, s runner.Status) {
	width, height, _ := term.GetSize(int(c.stderr.Fd()))
	if width == 0 || height == 0 {
		width = 80
		height = 24
	}
	rows := [][]tty.Span{{tty.Dim("JOB"), tty.Dim("ITEM"), tty.Dim("TIME"), tty.Dim("LAST LINE")}}
	for _, job := range s.Jobs {
		row := []tty.Span{tty.Plain(strconv.Itoa(job.Slot)), tty.Dim("-")}
		if job.Item != "" {
			row = []tty.Span{row[0], tty.Bold(tty.Fit(job.Item, width/3)), elapsed(job.Since), tty.Plain(tty.Fit(job.LastLine, width))}
		}
		if job.Item != "" || len(s.Jobs) < height/2 {
			rows = append(rows, row)
		}
	}
	if !s.LandingSince.IsZero() {
		rows = append(rows, []tty.Span{tty.Plain("land"), tty.Dim("-"), elapsed(s.LandingSince)})
	}
	if s.Reviewing > 0 {
		rows = append(rows, []tty.Span{tty.Plain("review"), tty.Dim(plain.Count(s.Reviewing, "item"))})
	}
	table := &tty.Printer{Out: tty.Stream{Colour: p.Err.Colour}, Width: width - 1}
	table.Out.Line()
	table.Table(rows[:min(len(rows), max(1, height-4))])
	table.Out.Line(tty.Bold(tty.Fit(fmt.Sprintf("%d landed, %d returned, %d failed, %d left", s.Landed, s.Returned, s.Failed, s.Left), width-1)))
	c.drawn = strings.Count(table.Out.String(), "\n")
	p.Err.Write(table.Out.Bytes())
}

func elapsed(since time.Time) tty.Span {
	return tty.Plain(time.Since(since).Truncate(time.Second).String())
}

// Began implements [runner.Observer].
func (c *Console) Began(status func() runner.Status) {
	if !c.live {
		return
	}
	c.say(func(*tty.Printer) { c.status = status })
	tick := time.NewTicker(250 * time.Millisecond)
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-tick.C:
				c.say(func(*tty.Printer) {})
			case <-done:
				return
			}
		}
	}()
	c.stop = func() {
		tick.Stop()
		close(done)
		c.say(func(*tty.Printer) { c.status = nil })
	}
}

// Note implements [runner.Observer].
func (c *Console) Note(label, text string) {
	style := tty.Yellow
	if slices.Contains([]string{"check", "setup", "push", "waiting", "again", "agent", "review", "verify", "old tests", "limits", "models"}, label) {
		style = tty.Dim
	}
	c.say(func(p *tty.Printer) { c.remark(p, style, label, text) })
}

// Waiting implements [runner.Observer].
func (c *Console) Waiting(why *api.Selection) {
	if !c.options.HideWaiting {
		c.Note("waiting", why.Message)
	}
}

// Started implements [runner.Observer].
func (c *Console) Started(taken *api.Selection, attempt int) {
	c.say(func(p *tty.Printer) {
		for _, item := range taken.Items {
			text := item.ID + " as " + taken.Actor
			if taken.Worktree != "" {
				text += " in " + tty.ShortPath(taken.Worktree)
			}
			if len(taken.BuiltOn) > 0 {
				text += ", on top of " + plain.Some(taken.BuiltOn, 3)
			}
			if attempt > 1 {
				text += " (attempt " + strconv.Itoa(attempt) + ")"
			}
			c.remark(p, tty.Bold, "started", text)
		}
		c.warn(p, taken.Warnings)
	})
}

// Output implements [runner.Observer].
func (c *Console) Output(id string) (stdout, stderr io.Writer) {
	if c.live {
		return io.Discard, io.Discard
	}
	return labelled{c, c.stdout, "[" + plain.Line(id) + "] "}, labelled{c, c.stderr, "[" + plain.Line(id) + "] "}
}

// labelled prints each line that it is given after a label.
type labelled struct {
	console *Console
	to      io.Writer
	label   string
}

func (l labelled) Write(line []byte) (int, error) {
	text := l.label + strings.ReplaceAll(strings.TrimRight(plain.Text(string(line)), "\n"), "\n", "\n"+l.label) + "\n"
	l.console.mu.Lock()
	defer l.console.mu.Unlock()
	_, err := io.WriteString(l.to, text)
	return len(line), err
}

// Ended implements [runner.Observer].
func (c *Console) Ended(r runner.Result) {
	what := map[lease.Outcome]string{
		lease.AwaitingMerge: "awaits its merge",
		lease.Finished:      "is finished",
		lease.GivenUp:       "is unfinished, and its work is kept for the next agent",
		lease.Freed:         "is unfinished, and free again",
		lease.Taken:         "was taken over by somebody else",
		lease.Asked:         "waits for an answer",
		lease.Blocked:       "waits for a blocker",
		lease.Capped:        "used up its share of the budget",
		lease.TimedOut:      "timed out",
		lease.SetupFailed:   "was not started",
		lease.Stopped:       "was stopped, and waits for an answer",
		lease.Redirected:    "was sent feedback, and goes on with it",
		"":                  "is still leased",
	}[r.Outcome]
	if r.Bystander {
		what = "was returned, to be continued with the rest of its group"
	}
	text := fmt.Sprintf("%s %s (exit %d)", r.ID, what, r.ExitCode)
	if r.Outcome == lease.SetupFailed || r.Steered {
		text = r.ID + " " + what
	}
	if r.Failed && r.Outcome.Complete() && r.Error == nil {
		text = fmt.Sprintf("%s %s, but its command exited %d", r.ID, what, r.ExitCode)
	}
	if r.Error != nil {
		text += ": " + r.Error.Error()
	}
	c.say(func(p *tty.Printer) {
		switch {
		case r.Interrupted:
			c.remark(p, tty.Yellow, "stopped", text)
		case r.Failed:
			c.remark(p, tty.Yellow, "failed", text)
		default:
			c.remark(p, tty.Green, "ended", text)
		}
	})
}

// Decided implements [runner.Observer].
func (c *Console) Decided(e queue.Entry) {
	style := tty.Green
	if e.Outcome.Returned() {
		style = tty.Yellow
	}
	label, text := c.options.Describe(e)
	c.say(func(p *tty.Printer) { c.remark(p, style, label, text) })
}

// Warned implements [runner.Observer].
func (c *Console) Warned(warnings api.Warnings) { c.say(func(p *tty.Printer) { c.warn(p, warnings) }) }
