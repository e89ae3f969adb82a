package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A timeline is what happened in one run of the tool.
type timeline struct {
	// cpu includes that of all the processes which the tool waited for.
	took, cpu time.Duration
	spans     []span
}

// A span is a run of an agent, a check or a reviewer, or a line that the tool printed.
type span struct {
	kind, text string
	// to is zero for a line, and for a command that was stopped.
	from, to time.Duration
}

// record runs the tool, which must succeed, and whose commands leave their marks in a folder.
func (r repo) record(marks string, args ...string) (t timeline, err error) {
	cmd := r.command(r.tool(args...)...)
	out, err := cmd.StdoutPipe()
	if err != nil {
		return t, err
	}
	cmd.Stderr = cmd.Stdout
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return t, err
	}
	var printed []string
	lines := bufio.NewScanner(out)
	for lines.Scan() {
		printed = append(printed, lines.Text())
		t.spans = append(t.spans, span{kind: "tool", text: lines.Text(), from: time.Since(start)})
	}
	_, _ = io.Copy(io.Discard, out) // what follows a line that is too long
	runErr := cmd.Wait()
	if runErr != nil {
		runErr = fmt.Errorf("%w, after:\n%s", runErr, strings.Join(printed[max(0, len(printed)-30):], "\n"))
	}
	t.took = time.Since(start)
	t.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	commands, err := readSpans(marks, start)
	t.spans = append(t.spans, commands...)
	slices.SortStableFunc(t.spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	return t, errors.Join(runErr, lines.Err(), err)
}

// readSpans reads the files KIND.PID.began and KIND.PID.ended. Their times are the command's,
// since a shell has no portable clock, and their text says what it was for and how it ended.
func readSpans(marks string, start time.Time) (spans []span, err error) {
	files, err := filepath.Glob(filepath.Join(marks, "*.began"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		subject, from, err := readMark(file, start)
		if err != nil {
			return nil, err
		}
		result, to, err := readMark(strings.TrimSuffix(file, ".began")+".ended", start)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		kind, _, _ := strings.Cut(filepath.Base(file), ".")
		spans = append(spans, span{kind: kind, text: subject + ": " + cmp.Or(result, "stopped"), from: from, to: to})
	}
	return spans, nil
}

func readMark(file string, start time.Time) (text string, at time.Duration, err error) {
	info, err := os.Stat(file)
	if err != nil {
		return "", 0, err
	}
	data, err := os.ReadFile(file)
	return strings.TrimSpace(string(data)), info.ModTime().Sub(start), err
}

func (t timeline) count(kind string) (n int) {
	for _, s := range t.spans {
		if s.kind == kind {
			n++
		}
	}
	return n
}

// print writes the plan, and then each span with its seconds from the start.
func (t timeline) print(out io.Writer, p plan) {
	for i, item := range p {
		fmt.Fprintf(out, "%-8s %.2f s, %s at first, after %v\n", pageID(i), item.work.Seconds(), item.firstResult(), item.blockerIDs())
	}
	for _, s := range t.spans {
		end := ""
		if s.to > 0 {
			end = fmt.Sprintf("%.2f", s.to.Seconds())
		}
		fmt.Fprintf(out, "%7.2f %7s  %-6s %.160s\n", s.from.Seconds(), end, s.kind, s.text)
	}
}
