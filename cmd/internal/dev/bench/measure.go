package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A probe is something to time. Before and after are untimed, and may be nil.
type probe struct {
	name          string
	before, after func() error
	run           func() (peakBytes int64, err error)
}

// A sample is a probe's median time and its highest memory, zero if unknown.
type sample struct {
	name   string
	median time.Duration
	peak   int64
}

// alternate runs the probes in turn, once to warm up and then l.runs times.
func (l *lab) alternate(probes ...probe) ([]sample, error) {
	samples := make([]sample, len(probes))
	times := make([][]time.Duration, len(probes))
	for round := range l.runs + 1 {
		for i, p := range probes {
			elapsed, peak, err := p.measure()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.name, err)
			}
			if round > 0 {
				times[i] = append(times[i], elapsed)
				samples[i].peak = max(samples[i].peak, peak)
			}
		}
	}
	for i, p := range probes {
		slices.Sort(times[i])
		samples[i].name, samples[i].median = p.name, times[i][l.runs/2]
	}
	return samples, nil
}

// compare times p against a baseline, with the goal of that many times it.
func (l *lab) compare(p probe, goal float64, baseline probe) ([]row, error) {
	s, err := l.alternate(p, baseline)
	if err != nil {
		return nil, err
	}
	return []row{timeRow(s[0], goal, s[1])}, nil
}

func (p probe) measure() (elapsed time.Duration, peak int64, err error) {
	if p.before != nil {
		if err := p.before(); err != nil {
			return 0, 0, err
		}
	}
	start := time.Now()
	peak, err = p.run()
	elapsed = time.Since(start)
	if err == nil && p.after != nil {
		err = p.after()
	}
	return elapsed, peak, err
}

// probe times programs run one after another, each of which must succeed.
// Their output goes to the file that [repo.printed] names, since reading a pipe
// would be timed too.
func (r repo) probe(name string, argvs ...[]string) probe {
	return probe{name: name, run: func() (int64, error) {
		out, err := os.Create(r.printed())
		if err != nil {
			return 0, err
		}
		defer out.Close()
		var peak int64
		for _, argv := range argvs {
			cmd := r.command(argv...)
			cmd.Stdout = out
			cmd.Stderr = out
			if err := cmd.Run(); err != nil {
				text, _ := os.ReadFile(r.printed())
				return 0, fmt.Errorf("%q: %w\n%.2000s", argv, err, text)
			}
			peak = max(peak, peakMemory(cmd.ProcessState))
		}
		return peak, nil
	}}
}

func (r repo) printed() string { return filepath.Join(r.lab.dir, "output") }

func (r repo) statFloor() probe { return r.probe("stat every page", []string{r.lab.floor, "tasks"}) }

func (r repo) readFloor() probe {
	return r.probe("read every page", []string{r.lab.floor, "-read", "tasks"})
}

func (r repo) revParse() probe {
	return r.probe("git rev-parse HEAD", []string{"git", "rev-parse", "HEAD"})
}
