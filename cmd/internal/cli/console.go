package cli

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

	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/lease"
)

// A console shows a run as it goes, on standard error. On a terminal, a fleet gets a
// live table below its lines of progress, and its agents' output is left to the logs.
type console struct {
	app            *app
	stdout, stderr *os.File
	// timed puts the time before each line.
	timed, live bool

	mu     sync.Mutex
	status func() runner.Status
	// drawn is the height of the table on the screen.
	drawn  int
	warned []api.Warning
	stop   func()
}

func (a *app) console(plan *runner.Plan) *console {
	_, onTerminal := terminalWidth(plan.Stderr)
	_, outOnTerminal := terminalWidth(plan.Stdout)
	live := onTerminal && outOnTerminal && os.Getenv("TERM") != "dumb" && !plan.Alone()
	return &console{app: a, stdout: plan.Stdout, stderr: plan.Stderr, timed: plan.Jobs > 0, live: live, stop: func() {}}
}

// say prints lines of progress. Failing to must not stop the work.
func (c *console) say(write func(*printer)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.app.printer(nil)
	if c.drawn > 0 {
		fmt.Fprintf(&p.err, "\r\x1b[%dA\x1b[J", c.drawn)
	}
	write(p)
	if c.status != nil {
		c.drawTable(p, c.status())
	} else {
		c.drawn = 0
	}
	_ = p.flush()
}

func (c *console) remark(p *printer, s style, kind, text string) {
	if c.timed {
		p.err.line(span{dim, time.Now().Format(time.TimeOnly) + " "}, span{s, kind + ": "}, span{text: text})
	} else {
		p.remark(s, kind, text)
	}
}

// warn prints each warning once in a run.
func (c *console) warn(p *printer, warnings api.Warnings) {
	for _, warning := range warnings {
		if !slices.Contains(c.warned, warning) {
			c.warned = append(c.warned[max(0, len(c.warned)-100):], warning)
			c.remark(p, yellow, "warning", warning.Message)
		}
	}
}

// drawTable fits the screen, since a table that wraps or scrolls cannot be erased.
func (c *console) drawTable(p *printer, s runner.Status) {
	width, height, _ := term.GetSize(int(c.stderr.Fd()))
	if width == 0 || height == 0 {
		width = 80
		height = 24
	}
	rows := [][]span{{{dim, "JOB"}, {dim, "ITEM"}, {dim, "TIME"}, {dim, "LAST LINE"}}}
	for _, job := range s.Jobs {
		row := []span{{text: strconv.Itoa(job.Slot)}, {dim, "-"}}
		if job.Item != "" {
			row = []span{row[0], {bold, fit(job.Item, width/3)}, {text: time.Since(job.Since).Truncate(time.Second).String()}, {text: fit(job.LastLine, width)}}
		}
		if job.Item != "" || len(s.Jobs) < height/2 {
			rows = append(rows, row)
		}
	}
	if !s.LandingSince.IsZero() {
		rows = append(rows, []span{{text: "land"}, {dim, "-"}, {text: time.Since(s.LandingSince).Truncate(time.Second).String()}})
	}
	table := &printer{out: stream{colour: p.err.colour}, width: width - 1}
	table.out.line()
	table.table(rows[:min(len(rows), max(1, height-4))])
	table.out.line(span{bold, fit(fmt.Sprintf("%d landed, %d returned, %d failed, %d left", s.Landed, s.Returned, s.Failed, s.Left), width-1)})
	c.drawn = strings.Count(table.out.String(), "\n")
	p.err.Write(table.out.Bytes())
}

// Began implements [runner.Observer].
func (c *console) Began(status func() runner.Status) {
	if !c.live {
		return
	}
	c.say(func(*printer) { c.status = status })
	tick := time.NewTicker(250 * time.Millisecond)
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-tick.C:
				c.say(func(*printer) {})
			case <-done:
				return
			}
		}
	}()
	c.stop = func() {
		tick.Stop()
		close(done)
		c.say(func(*printer) { c.status = nil })
	}
}

// Note implements [runner.Observer].
func (c *console) Note(label, text string) {
	s := yellow
	if slices.Contains([]string{"check", "setup", "push", "waiting", "again", "agent"}, label) {
		s = dim
	}
	c.say(func(p *printer) { c.remark(p, s, label, text) })
}

// Waiting implements [runner.Observer].
func (c *console) Waiting(why *api.Selection) {
	if !c.app.json {
		c.Note("waiting", why.Message)
	}
}

// Started implements [runner.Observer].
func (c *console) Started(taken *api.Selection, attempt int) {
	c.say(func(p *printer) {
		for _, item := range taken.Items {
			text := item.ID + " as " + taken.Actor
			if taken.Worktree != "" {
				text += " in " + p.path(taken.Worktree)
			}
			if attempt > 1 {
				text += " (attempt " + strconv.Itoa(attempt) + ")"
			}
			c.remark(p, bold, "started", text)
		}
		c.warn(p, taken.Warnings)
	})
}

// Output implements [runner.Observer].
func (c *console) Output(id string) (stdout, stderr io.Writer) {
	if c.live {
		return io.Discard, io.Discard
	}
	return labelled{c, c.stdout, "[" + plain.Line(id) + "] "}, labelled{c, c.stderr, "[" + plain.Line(id) + "] "}
}

// labelled prints each line that it is given after a label.
type labelled struct {
	console *console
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
func (c *console) Ended(r runner.Result) {
	what := map[lease.Outcome]string{
		lease.AwaitingMerge: "awaits its merge",
		lease.Finished:      "is finished",
		lease.GivenUp:       "is unfinished, and its work is reclaimable",
		lease.Freed:         "is unfinished, and free again",
		lease.Taken:         "is no longer yours",
		lease.Asked:         "waits for an answer",
		lease.TimedOut:      "timed out",
		lease.SetupFailed:   "was not started",
		"":                  "is still leased",
	}[r.Outcome]
	text := fmt.Sprintf("%s %s (exit %d)", r.ID, what, r.ExitCode)
	if r.Outcome == lease.SetupFailed {
		text = r.ID + " " + what
	}
	if r.Failed && r.Outcome.Complete() && r.Error == nil {
		text = fmt.Sprintf("%s %s, but its command exited %d", r.ID, what, r.ExitCode)
	}
	if r.Error != nil {
		text += ": " + r.Error.Error()
	}
	c.say(func(p *printer) {
		switch {
		case r.Interrupted:
			c.remark(p, yellow, "stopped", text)
		case r.Failed:
			c.remark(p, yellow, "failed", text)
		default:
			c.remark(p, green, "ended", text)
		}
	})
}

// Decided implements [runner.Observer].
func (c *console) Decided(e land.Entry) {
	s := green
	if e.Outcome.Returned() {
		s = yellow
	}
	c.say(func(p *printer) { c.remark(p, s, entryLabel(e), entryLine(e)) })
}

// Warned implements [runner.Observer].
func (c *console) Warned(warnings api.Warnings) { c.say(func(p *printer) { c.warn(p, warnings) }) }
