package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func init() {
	register("fleet", benchFleet)
	register("item", benchItem)
}

// timedAgent works for $WORK_SECONDS and commits its item as done. It notes when it
// begins and ends, by the times of two files.
const timedAgent = `set -e; : >"$TIMES/$KIWI_ITEM.began"; sleep "$WORK_SECONDS"
echo done >"$KIWI_ITEM.txt"; git-pull-work done >/dev/null; git add -A; git commit -qm "Do $KIWI_ITEM"
: >"$TIMES/$KIWI_ITEM.ended"`

// A night is how long a run took, and when each of its agents ran.
type night struct {
	took         time.Duration
	began, ended []time.Time
}

// runNight lands a board of independent items in a new repository of so many files.
func (l *lab) runNight(items, files, jobs int, work time.Duration) (r repo, n night, err error) {
	times := filepath.Join(l.dir, "times")
	r, err = l.generate("repo", shape{pages: items, files: files, independent: true})
	if err != nil {
		return r, n, err
	} else if err := os.Mkdir(times, 0o755); err != nil {
		return r, n, err
	}
	start := time.Now()
	if err := r.with("TIMES="+times, fmt.Sprint("WORK_SECONDS=", work.Seconds())).do(
		r.tool("run", "--land", "--jobs", strconv.Itoa(jobs), "--check", "true", "--setup", "true", "--", "sh", "-c", timedAgent)); err != nil {
		return r, n, err
	}
	n.took = time.Since(start)
	if landed, err := r.git("ls-files", "*.txt"); err != nil || len(strings.Fields(landed)) != items {
		return r, n, errors.Join(err, fmt.Errorf("%d of %d items landed", len(strings.Fields(landed)), items))
	}
	for i := range items {
		began, beganErr := os.Stat(filepath.Join(times, pageID(i)+".began"))
		ended, endedErr := os.Stat(filepath.Join(times, pageID(i)+".ended"))
		if err := errors.Join(beganErr, endedErr); err != nil {
			return r, n, err
		}
		n.began = append(n.began, began.ModTime())
		n.ended = append(n.ended, ended.ModTime())
	}
	return r, n, nil
}

// inAgents is the agents' time within a span.
func (n night) inAgents(from, to time.Time) (total time.Duration) {
	for i, began := range n.began {
		total += max(0, min(n.ended[i].Sub(from), to.Sub(from))-max(began.Sub(from), 0))
	}
	return total
}

// benchFleet counts all of the run, from its start to its last pruning. With 90% of the jobs'
// time in agents, the ratio is 1.11.
func benchFleet(l *lab) ([]row, error) {
	const jobs = 8
	items := max(l.pages/50, jobs)
	start := time.Now()
	_, n, err := l.runNight(items, 0, jobs, 2*time.Second)
	if err != nil {
		return nil, err
	}
	return []row{{
		name: fmt.Sprintf("run --land, %d jobs, %d items of 2 s: the jobs' time", jobs, items), value: jobs * n.took.Seconds(),
		against: "the agents' time", baseline: n.inAgents(start, time.Now()).Seconds(), unit: "s", goal: 1.11,
	}}, nil
}

// benchItem is what one more item costs a run of one job, once that has its worktrees.
func benchItem(l *lab) ([]row, error) {
	const items, warmUp = 24, 8
	files := 5 * l.pages
	r, n, err := l.runNight(items, files, 1, 0)
	if err != nil {
		return nil, err
	}
	starts := slices.SortedFunc(slices.Values(n.began), time.Time.Compare)
	from := starts[warmUp]
	to := starts[items-1]
	each := (to.Sub(from) - n.inAgents(from, to)) / (items - 1 - warmUp)

	add := r.probe("git worktree add", []string{"git", "worktree", "add", "-q", "--detach", "../added"})
	add.after = func() error { return r.do([]string{"git", "worktree", "remove", "../added"}) }
	s, err := l.fewRuns().alternate(add)
	if err != nil {
		return nil, err
	}
	return []row{timeRow(sample{name: fmt.Sprintf("run --land, the tool's time for an item, %d files", files), median: each}, 1, s[0])}, nil
}
