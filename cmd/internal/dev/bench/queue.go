package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func init() {
	register("waiting", benchWaiting)
	register("returned", benchReturned)
	register("clearing", benchClearing)
}

// finishItem does an item in a new worktree, or resumes it in its own. It commits the files with the page.
func (r repo) finishItem(i int, files map[string]string) error {
	agent := r.with(fmt.Sprint("KIWI_ACTOR=agent:builder-", i))
	out, err := agent.output(r.tool("next", pageID(i), "--worktree", "--json")...)
	if err != nil {
		return err
	}
	var pass struct{ Worktree string }
	if err := json.Unmarshal([]byte(out), &pass); err != nil {
		return err
	}
	own := agent.lab.in(pass.Worktree)
	return errors.Join(own.do(r.tool("done")), own.commit(files))
}

// finishItems does the first items of an independent board, each with its one file.
func (r repo) finishItems(count int) error {
	for i := range count {
		if err := r.finishItem(i, map[string]string{pageID(i) + ".txt": "Done.\n"}); err != nil {
			return err
		}
	}
	time.Sleep(ageing)
	return nil
}

// gitProcesses counts those that one call of the tool starts.
func (r repo) gitProcesses(args ...string) (float64, error) {
	trace := filepath.Join(r.lab.dir, "trace")
	if err := errors.Join(os.WriteFile(trace, nil, 0o644), r.with("GIT_TRACE="+trace).do(r.tool(args...))); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(trace)
	return float64(strings.Count(string(text), "trace: built-in: ")), err
}

// benchWaiting has 20 finished items wait, each in its worktree, for a target that has moved on.
func benchWaiting(l *lab) ([]row, error) {
	const waiting = 20
	r, err := l.generate("repo", shape{pages: 100, independent: true})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(r.finishItems(waiting), r.commit(map[string]string{"later.txt": "Later.\n"})); err != nil {
		return nil, err
	}
	s, err := l.alternate(
		r.probe("status", r.tool("status")),
		r.probe(fmt.Sprintf("report, %d items waiting", waiting), r.tool("report")),
		r.probe("land --dry-run, the same", r.tool("land", "--dry-run")))
	if err != nil {
		return nil, err
	}
	report, reportErr := r.gitProcesses("report")
	dryRun, dryRunErr := r.gitProcesses("land", "--dry-run")
	return []row{
		timeRow(s[1], 0, s[0]),
		{name: "its git processes", value: report, against: "one for each item", baseline: waiting, unit: "starts"},
		timeRow(s[2], 0, s[0]),
		{name: "its git processes", value: dryRun, against: "one for each item", baseline: waiting, unit: "starts"},
	}, errors.Join(reportErr, dryRunErr)
}

// benchReturned lands work that was rejected and mended, with many files and with few.
func benchReturned(l *lab) ([]row, error) {
	many := l.pages / 10
	var counts []float64
	for _, size := range []int{many, 1} {
		r, err := l.generate(fmt.Sprint("repo-", size), shape{pages: 100, independent: true})
		if err != nil {
			return nil, err
		}
		files := map[string]string{}
		for n := range size {
			files[fmt.Sprintf("src/new/file%d.go", n)] = fmt.Sprintf("package p // %d\n", n)
		}
		reject := r.tool("reject", pageID(0), "--feedback", "One more file.")
		if err := errors.Join(r.finishItem(0, files), r.do(reject), r.finishItem(0, map[string]string{"mend.txt": "Mended.\n"})); err != nil {
			return nil, err
		}
		count, err := r.gitProcesses("land", "--check", "true")
		if err := errors.Join(err, r.do([]string{"git", "cat-file", "-e", "main:mend.txt"})); err != nil {
			return nil, err
		}
		counts = append(counts, count)
	}
	return []row{{
		name: fmt.Sprintf("land, a returned diff of %d files: git processes", many), value: counts[0],
		against: "of one file", baseline: counts[1], unit: "starts", goal: 1.25,
	}}, nil
}

// benchClearing times a landing that starts as soon as another has moved the target, and has
// large worktrees to remove.
func benchClearing(l *lab) ([]row, error) {
	const batch = 4
	r, err := l.generate("repo", shape{pages: 100, files: l.pages, independent: true})
	if err != nil {
		return nil, err
	}
	if err := r.finishItems(batch + 2); err != nil {
		return nil, err
	}
	_, firstEnds, err := r.landUntilMoved(0, batch)
	if err != nil {
		return nil, err
	}
	behind, secondEnds, err := r.landUntilMoved(batch, 1)
	if err := errors.Join(err, <-firstEnds, <-secondEnds); err != nil {
		return nil, err
	}
	alone, thirdEnds, err := r.landUntilMoved(batch+1, 1)
	if err := errors.Join(err, <-thirdEnds); err != nil {
		return nil, err
	}
	if left, _ := filepath.Glob(r.dir + ".worktrees/*"); len(left) > 0 { // the pattern is sound
		return nil, fmt.Errorf("the landings left %q", left)
	}
	name := fmt.Sprintf("land, while %d worktrees of %d files are removed", batch, l.pages)
	return []row{timeRow(sample{name: name, median: behind}, 2, sample{name: "with none", median: alone})}, nil
}

// landUntilMoved starts to land some items, and returns once the target has moved. ends gets how the landing went.
func (r repo) landUntilMoved(first, count int) (took time.Duration, ends chan error, err error) {
	ends = make(chan error, 1)
	argv := r.tool("land", "--no-check")
	for i := range count {
		argv = append(argv, pageID(first+i))
	}
	ref := filepath.Join(r.dir, ".git", "refs", "heads", "main")
	before, _ := os.ReadFile(ref) // a packed ref has no file until it moves
	start := time.Now()
	go func() { ends <- r.do(argv) }()
	for ended := false; !ended; time.Sleep(2 * time.Millisecond) {
		ended = len(ends) > 0
		if now, _ := os.ReadFile(ref); string(now) != string(before) {
			return time.Since(start), ends, nil
		}
	}
	return 0, ends, errors.New("a landing did not move the target")
}
