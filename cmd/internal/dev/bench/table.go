package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"
)

const megabyte = 1_000_000

// A row is one line of the table: a value against its baseline, in one unit.
type row struct {
	name, against   string
	value, baseline float64
	unit            string
	// goal is the highest ratio allowed; zero sets none.
	goal float64
	peak int64
	// cpu is the processor time of what was measured and its children, or zero if that is unknown.
	cpu time.Duration
}

func timeRow(s sample, goal float64, baseline sample) row {
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	return row{name: s.name, value: ms(s.median), against: baseline.name, baseline: ms(baseline.median), unit: "ms", goal: goal, peak: s.peak}
}

// memoryRows is one row, or none where memory is not measured.
func memoryRows(s sample, goal float64, baseline sample) []row {
	if s.peak == 0 {
		return nil
	}
	return []row{{
		name: s.name + ": memory", value: float64(s.peak) / megabyte,
		against: baseline.name, baseline: float64(baseline.peak) / megabyte, unit: "MB", goal: goal,
	}}
}

// printTable writes markdown that also lines up in a terminal.
func printTable(out io.Writer, rows []row) error {
	w := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	fmt.Fprintln(w, "| Case\t| Measured\t| Against\t| Baseline\t| Ratio\t| Goal\t| Peak memory\t| CPU time\t|")
	fmt.Fprintln(w, "| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t|")
	for _, r := range rows {
		ratio := r.value / r.baseline
		goal := ""
		peak := ""
		if r.goal > 0 && ratio <= r.goal {
			goal = fmt.Sprintf("%g× met", r.goal)
		} else if r.goal > 0 {
			goal = fmt.Sprintf("%g× MISSED", r.goal)
		}
		if r.peak > 0 {
			peak = fmt.Sprintf("%d MB", r.peak/megabyte)
		}
		cpu := ""
		if r.cpu > 0 {
			cpu = fmt.Sprintf("%d ms", r.cpu.Milliseconds())
		}
		fmt.Fprintf(w, "| %s\t| %.1f %s\t| %s\t| %.1f %s\t| %.2f×\t| %s\t| %s\t| %s\t|\n",
			r.name, r.value, r.unit, r.against, r.baseline, r.unit, ratio, goal, peak, cpu)
	}
	return w.Flush()
}
