package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

func init() { register("inspect", benchInspect) }

// benchInspect times inspection in this process, since no command does only that.
func benchInspect(l *lab) ([]row, error) {
	const ordinary, budgetMilliseconds = 6, 100
	large := l.pages / 100
	s := shape{pages: l.pages / 10, files: l.pages / 2, commits: 500, independent: true}
	r, err := l.generate("repo", s)
	if err != nil {
		return nil, err
	}
	if err := r.commit(modules(10*large, 0)); err != nil {
		return nil, err
	}
	var works []inspect.Work
	for item, files := range []int{ordinary, large, 10 * large} {
		w, err := r.finishWork(item, files)
		if err != nil {
			return nil, err
		}
		works = append(works, w)
	}
	if err := r.commit(map[string]string{"landed.txt": "Another item landed meanwhile.\n"}); err != nil {
		return nil, err
	}
	ws, err := workspace.Open(workspace.Options{Dir: r.dir, Actor: "human:bench"})
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	v, err := backlog.Read(context.Background(), ws)
	if err != nil {
		return nil, err
	}
	for i := range works {
		works[i].Tree, err = r.git("merge-tree", "--write-tree", "main", works[i].Tip)
		if err != nil {
			return nil, err
		}
	}
	commands := workspace.Commands{Check: "go test ./..."}
	inspecting := func(name string, w inspect.Work) probe {
		return probe{name: name, run: func() (int64, error) { return 0, onlyNotes(inspect.Inspect(v, commands, w)) }}
	}
	samples, err := l.alternate(
		inspecting(fmt.Sprintf("inspect an item of %d files, among %d", ordinary, s.files), works[0]),
		r.probe("git diff and log -p", []string{"git", "diff", "main", works[0].Tree}, []string{"git", "log", "-p", "main.." + works[0].Tip}),
		inspecting(fmt.Sprintf("inspect %d files", large), works[1]),
		inspecting(fmt.Sprintf("inspect %d files", 10*large), works[2]),
		probe{name: "what done foresees of that item", run: func() (int64, error) {
			return 0, onlyNotes(inspect.Foresee(v, commands, works[0].Records[0], works[0].Holder))
		}},
	)
	if err != nil {
		return nil, err
	}
	againstGit := timeRow(samples[0], 0, samples[1])
	againstBudget := row{name: againstGit.name, value: againstGit.value, against: "its budget", baseline: budgetMilliseconds, unit: "ms", goal: 1}
	return []row{againstBudget, againstGit, timeRow(samples[4], 3, samples[0]), timeRow(samples[3], 10, samples[2])}, nil
}

func onlyNotes(result *inspect.Result, err error) error {
	if err != nil {
		return err
	}
	if obstacles := (selection.Case{Findings: result.Findings}).Obstacles(); len(obstacles) > 0 {
		return errors.New("honest work was held: " + obstacles[0].Message)
	}
	return nil
}

// finishWork commits an item's code, and then its page, in a worktree of its own.
func (r repo) finishWork(item, files int) (inspect.Work, error) {
	id := pageID(item)
	worktree := r.lab.in(filepath.Join(r.lab.dir, id))
	err := errors.Join(
		r.do([]string{"git", "worktree", "add", "-q", "-b", id, worktree.dir, "main"}),
		worktree.commit(modules(files, 1)),
		worktree.edit(pagePath(item)),
		worktree.commit(nil),
	)
	tip, tipErr := worktree.git("rev-parse", "HEAD")
	return inspect.Work{
		Records: []*selection.Record{{Path: pagePath(item), ID: id, Item: id}}, Tip: tip,
		Holder: selection.Holder{Actor: "agent:bench", Branch: id, Worktree: worktree.dir, Linked: true},
	}, errors.Join(err, tipErr)
}

// modules returns files of 300 lines, half of them tests. Each revision rewrites a tenth of their functions.
func modules(count, revision int) map[string]string {
	files := map[string]string{}
	for i := range count {
		name := fmt.Sprintf("app/pkg%d/part%d.go", i/filesPerFolder, i)
		form := "func Step%d(n int) error {\n\tif n > %d {\n\t\treturn errors.New(\"out of range\")\n\t}\n\treturn nil\n}\n"
		if i%2 == 1 {
			name = strings.TrimSuffix(name, ".go") + "_test.go"
			form = "func TestStep%d(t *testing.T) {\n\tif err := Step(%d); err != nil {\n\t\tt.Fatal(err)\n\t}\n}\n\n"
		}
		var text strings.Builder
		for n := range 50 {
			limit := i
			if n%10 == 0 {
				limit += revision
			}
			fmt.Fprintf(&text, form, n, limit)
		}
		files[name] = text.String()
	}
	return files
}
