package progress

import (
	"errors"
	"maps"
	"strings"

	"pullwork/gitstore/changes"
)

// largestCompared is the most bytes that a file may have for its lines to count.
const largestCompared = 64 << 20

// bringsMostLines reports whether the step from one commit to another does more than half of what the work
// from fork to tip does to the lines of some files. What was done before the step counts neither way.
// It is false where git cannot tell.
func (t trail) bringsMostLines(from, to, fork, tip string, files []string) bool {
	work, workErr := t.changesSince(fork, tip)
	start, startErr := t.changesSince(fork, from)
	end, endErr := t.changesSince(fork, to)
	if errors.Join(workErr, startErr, endErr) != nil {
		return false
	}
	// Each file is read twice running: as the work changes it, and as the step does.
	var pairs []changes.File
	for _, path := range files {
		own, changed := work[path]
		if !changed {
			continue
		}
		step := changes.File{Path: path, Old: own.Old, New: own.Old}
		if f, differs := start[path]; differs {
			step.Old = f.New
		}
		if f, differs := end[path]; differs {
			step.New = f.New
		}
		pairs = append(pairs, own, step)
	}
	var count tally
	var own *changes.Text
	err := changes.In(t.in.ws.Repo).ReadAll(t.in.ctx, pairs, largestCompared, func(text changes.Text) {
		if own == nil {
			own = &text
			return
		}
		count.add(*own, text)
		own = nil
	})
	return err == nil && 2*count.done > count.due
}

// changesSince returns, by path, the files that differ between a commit and a later one or a tree.
func (t trail) changesSince(commit, later string) (map[string]changes.File, error) {
	files, err := changes.In(t.in.ws.Repo).Between(t.in.ctx, commit, later)
	byPath := make(map[string]changes.File, len(files))
	for _, f := range files {
		byPath[f.Path] = f
	}
	return byPath, err
}

// A tally counts the lines that some work had yet to add or remove, and those for which a step did so.
type tally struct{ due, done int }

func (t *tally) add(work, step changes.Text) {
	before := linesOf(work.Before)
	after := linesOf(work.After)
	parent := linesOf(step.Before)
	result := linesOf(step.After)
	either := maps.Clone(before)
	maps.Copy(either, after)
	for line := range either {
		wanted := after[line]
		if before[line] == wanted || parent[line] == wanted {
			continue
		}
		t.due++
		if result[line] == wanted {
			t.done++
		}
	}
}

// linesOf is the set of a text's lines that are not blank, less the space around them.
func linesOf(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(line)] = true
	}
	delete(lines, "")
	return lines
}
