package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/dev/workload"
)

func init() { register("land", benchLand) }

// benchLand has eight jobs take a backlog with hot files to the target, and counts the agents' starts.
func benchLand(l *lab) (rows []row, err error) {
	const items = 60
	for n, c := range []struct {
		name  string
		flags []string
		goal  float64
	}{
		{"run --land, 8 jobs, 60 items with hot files", nil, 1.3},
		{"the same with --no-overlap", []string{"--no-overlap"}, 1},
	} {
		starts := filepath.Join(l.dir, fmt.Sprint("starts-", n))
		r := l.in(filepath.Join(l.dir, fmt.Sprint("repo-", n))).with("STARTS="+starts, "WORK_SECONDS=0.3")
		backlog := workload.New(1, items)
		if err := r.start(backlog); err != nil {
			return rows, err
		}
		if err := r.do(r.tool(slices.Concat([]string{"run", "--jobs", "8", "--land", "--check", "make test"}, c.flags, []string{"--", "sh", "-c", workload.Agent})...)); err != nil {
			return rows, err
		}
		read := func(path string) string {
			data, _ := os.ReadFile(path) // then it lacks its lines
			return string(data)
		}
		if missing := backlog.Missing(func(path string) string { return read(filepath.Join(r.dir, path)) }); missing != "" {
			return rows, errors.New(missing)
		}
		rows = append(rows, row{name: c.name, value: float64(strings.Count(read(starts), "\n")), against: "one for each item", baseline: items, unit: "starts", goal: c.goal})
	}
	return rows, nil
}

// start makes a repository with a backlog's code, and then its pages.
func (r repo) start(backlog workload.Backlog) error {
	if err := errors.Join(r.lab.in(r.lab.dir).do([]string{"git", "init", "-q", "-b", "main", r.dir}), r.commit(backlog.Code)); err != nil {
		return err
	}
	base, err := r.git("rev-parse", "HEAD")
	return errors.Join(err, r.commit(backlog.Pages(base)))
}

func (r repo) commit(files map[string]string) error {
	for path, text := range files {
		path = filepath.Join(r.dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return r.do([]string{"git", "add", "-A"}, []string{"git", "commit", "-qm", "Add files"})
}
