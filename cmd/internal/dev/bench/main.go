// Bench times real processes on generated boards and prints each against its
// goal. Run it with `make bench`, or one case with `make bench ARGS='-only next'`.
//
// A goal is a ratio to a baseline that is timed in alternation with it, so a
// busy or slow machine moves both. Times are medians of whole processes, after
// one unmeasured round. A missed goal is reported, and only a case that could
// not run fails the program.
//
// To add a case, call [register] from the init function of a new file.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A benchCase measures something in a lab of its own.
type benchCase func(*lab) ([]row, error)

var cases = map[string]benchCase{}

func register(name string, c benchCase) { cases[name] = c }

// errSkipped wraps the reason that a case does not apply on this machine.
var errSkipped = errors.New("skipped")

// options are the flags that cases may read.
type options struct {
	binary      string
	runs, pages int
	keep        bool
	night       nightOptions
	// operations has the names that the case "every" is limited to, with commas between them.
	operations string
}

func main() {
	log.SetFlags(0)
	var o options
	names := slices.Sorted(maps.Keys(cases))
	flag.StringVar(&o.binary, "binary", "bin/git-pull-work", "the `program` to time, under any name")
	flag.IntVar(&o.runs, "runs", 11, "timed runs of each command")
	flag.IntVar(&o.pages, "pages", 10000, "pages on the large board; other sizes follow it, and the goals are for the default")
	flag.BoolVar(&o.keep, "keep", false, "keep the repositories, for profiling")
	flag.StringVar(&o.night.plan, "plan", "", "only the nights of this `plan`: deep18, deep11, deep23 or wide93")
	flag.StringVar(&o.night.gate, "gate", "", "only the nights with this `load` on the gate: plain, review, tests or both")
	flag.Uint64Var(&o.night.seed, "seed", 1, "the seed of the nights' plans, and of the boards of the case every")
	flag.StringVar(&o.operations, "operations", "", "only the operations of these `names` in the case every, such as report,land")
	flag.DurationVar(&o.night.mean, "mean", 2*time.Second, "the mean time of a night's agents; a check and a review take half as long")
	flag.StringVar(&o.night.flags, "run-flags", "", "more `flags` for a night's run, such as '--stack 0'")
	flag.BoolVar(&o.night.timeline, "timeline", false, "print each night's plan, and when its agents, checks, reviews and landings ran")
	only := flag.String("only", strings.Join(names, ","), "the `cases` to run")
	flag.Parse()
	if o.runs < 1 || o.pages < 100 || flag.NArg() > 0 {
		log.Fatal("bench takes only flags, with -runs 1 or more and -pages 100 or more")
	}
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if cases[name] == nil {
			log.Fatalf("no case %q; the cases are %s", name, strings.Join(names, ", "))
		}
	}
	// Inspection grows this process, and Linux counts that in the peak memory of each later child.
	if at := slices.Index(chosen, "inspect"); at >= 0 {
		chosen = append(slices.Delete(chosen, at, at+1), "inspect")
	}
	if err := run(o, chosen); err != nil {
		log.Fatal(err)
	}
}

func run(o options, names []string) error {
	root, err := os.MkdirTemp("", "pull-work-bench-")
	if err != nil {
		return err
	}
	if o.keep {
		log.Println("repositories are kept in", root)
	} else {
		defer os.RemoveAll(root)
	}
	shared, err := newLab(o, root)
	if err != nil {
		return err
	}

	var rows []row
	var failures []error
	for _, name := range names {
		log.Println("measuring", name)
		measured, err := shared.runCase(name)
		if errors.Is(err, errSkipped) {
			log.Printf("%s %v", name, err)
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
		rows = append(rows, measured...)
	}
	gitVersion, err := shared.in(root).git("version")
	fmt.Printf("\n%s/%s, %d CPUs, %s, %s; medians of %d runs\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), gitVersion, o.runs)
	return errors.Join(append(failures, err, printTable(os.Stdout, rows))...)
}
