package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

func init() { register("loop", benchLoop) }

// A liveProcess is a running one, as Linux shows it.
type liveProcess int

func needProc() error {
	if runtime.GOOS != "linux" {
		return fmt.Errorf("%w: it reads /proc", errSkipped)
	}
	return nil
}

// megabytes returns a line of the process's status, such as RssAnon.
func (p liveProcess) megabytes(field string) (float64, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), field+":")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / megabyte, err
}

// cpu is the milliseconds that the process and its ended children have used.
func (p liveProcess) cpu() (total float64, err error) {
	const msPerTick = 10
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p))
	if err != nil {
		return 0, err
	}
	for _, field := range strings.Fields(string(text[strings.LastIndexByte(string(text), ')'):]))[12:16] {
		ticks, parseErr := strconv.ParseFloat(field, 64)
		total += ticks * msPerTick
		err = errors.Join(err, parseErr)
	}
	return total, err
}

// idleCPU is cpu, once the process has all but stopped using any.
func (p liveProcess) idleCPU() (float64, error) {
	for last := -100.0; ; {
		time.Sleep(500 * time.Millisecond)
		now, err := p.cpu()
		if err != nil || now-last <= 10 {
			return now, err
		}
		last = now
	}
}

func benchLoop(l *lab) ([]row, error) {
	if err := needProc(); err != nil {
		return nil, err
	}
	r, err := l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return nil, err
	}
	one, oneErr := r.cpuForASave(1)
	eight, eightErr := r.cpuForASave(8)
	items := l.pages / 100
	early, late, err := r.memoryOfALoop(max(items/5, 1), max(items, 2))
	return []row{
		{name: fmt.Sprintf("run --loop, %d pages: memory after %d items", l.pages, items), value: late, against: "after a fifth of them", baseline: early, unit: "MB", goal: 1.25},
		{name: "run --wait: CPU for a page save, 8 jobs waiting", value: eight, against: "one job waiting", baseline: one, unit: "ms", goal: 1.25},
	}, errors.Join(oneErr, eightErr, err)
}

// follow starts the tool, and lends its process and its output.
func (r repo) follow(do func(liveProcess, *bufio.Scanner) error, args ...string) error {
	cmd := r.command(r.tool(args...)...)
	out, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	err = do(liveProcess(cmd.Process.Pid), bufio.NewScanner(out))
	_ = cmd.Process.Signal(os.Interrupt) // it may have ended
	_, _ = io.Copy(io.Discard, out)
	_ = cmd.Wait() // it was interrupted
	return err
}

// memoryOfALoop returns the highest memory that is seen in the items up to each count.
func (r repo) memoryOfALoop(first, last int) (early, late float64, err error) {
	err = r.follow(func(p liveProcess, lines *bufio.Scanner) error {
		for started := 0; lines.Scan(); {
			if !strings.HasPrefix(lines.Text(), "started") {
				continue
			}
			now, err := p.megabytes("RssAnon")
			late = max(late, now)
			started++
			if started == first {
				early = late
			}
			if err != nil || started == last {
				return err
			}
		}
		return errors.New("the loop ended early")
	}, "run", "--loop", "--", "true")
	return early, late, err
}

// cpuForASave is the mean over some saves of a page that no job wants.
func (r repo) cpuForASave(jobs int) (ms float64, err error) {
	const saves = 5
	err = r.follow(func(p liveProcess, _ *bufio.Scanner) error {
		before, err := p.idleCPU()
		after := before
		for i := 0; i < saves && err == nil; i++ {
			err = r.edit(pagePath(0))
			if err == nil {
				after, err = p.idleCPU()
			}
		}
		ms = (after - before) / saves
		return err
	}, "run", "--jobs", strconv.Itoa(jobs), "--wait", "--label", "nobody-has-this", "--", "true")
	return ms, err
}
