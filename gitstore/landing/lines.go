package landing

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/git"
)

// MergeLines merges two changes to a text. Lines that both add at one place are
// all kept, ours first. It returns nil if both changed the same lines, or git fails.
func (w Worktree) MergeLines(ctx context.Context, base, ours, theirs []byte) []byte {
	return w.mergeLines(ctx, base, ours, theirs, func(c Overlap) ([]string, bool) {
		return bothAdded(c.Ours, c.Theirs), len(c.Base) == 0
	})
}

// An Overlap is a run of lines that two changes both touch, as each text has it.
type Overlap struct{ Ours, Base, Theirs []string }

// MergeOver is MergeLines, but ours wins where both changed the same lines. Those places are returned.
func (w Worktree) MergeOver(ctx context.Context, base, ours, theirs []byte) (merged []byte, clashes []Overlap) {
	merged = w.mergeLines(ctx, base, ours, theirs, func(c Overlap) ([]string, bool) {
		if len(c.Base) == 0 && holdsRun(c.Theirs, c.Ours) {
			return c.Theirs, true
		}
		before, changed, after := c.splitTheirs()
		if !slices.Equal(changed, c.Base) {
			clashes = append(clashes, Overlap{c.Ours, c.Base, changed})
		}
		return bothAdded(bothAdded(before, c.Ours), after), true
	})
	return merged, clashes
}

// splitTheirs parts what they made of the base's lines from what they only added next to them.
func (c Overlap) splitTheirs() (before, changed, after []string) {
	size := len(c.Base)
	if at := indexOfRun(c.Theirs, c.Base); at >= 0 {
		return c.Theirs[:at], c.Base, c.Theirs[at+size:]
	}
	if len(c.Theirs) > size && strings.TrimSpace(c.Theirs[size]) == "" { // a further paragraph
		return nil, c.Theirs[:size], c.Theirs[size:]
	}
	return nil, c.Theirs, nil
}

func holdsRun(lines, run []string) bool { return indexOfRun(lines, run) >= 0 }

func indexOfRun(lines, run []string) int {
	for at := 0; at+len(run) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(run)], run) {
			return at
		}
	}
	return -1
}

// mergeLines returns nil if settle gives up on an overlap, or git fails.
func (w Worktree) mergeLines(ctx context.Context, base, ours, theirs []byte, settle func(Overlap) ([]string, bool)) []byte {
	folder, err := os.MkdirTemp("", "pull-work-merge-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(folder)
	const markerSize = 71 // longer than any in the texts themselves
	args := []string{"merge-file", "--stdout", "--diff3", "--marker-size=" + strconv.Itoa(markerSize)}
	for i, side := range [][]byte{ours, base, theirs} {
		args = append(args, filepath.Join(folder, strconv.Itoa(i)))
		if os.WriteFile(args[len(args)-1], side, 0o600) != nil {
			return nil
		}
	}
	out, err := w.git(args...).Output(ctx)
	// Its status counts the conflicts. A git that was killed has printed only a part.
	failure, ran := errors.AsType[*git.Error](err)
	conflicted := ran && failure.Code >= 1 && failure.Code <= 127
	if err != nil && (!conflicted || len(out) == 0) {
		return nil
	}
	merged := []byte{}
	part := -1
	var sides [3][]string
	for line := range strings.Lines(string(out)) {
		switch marker := strings.IndexByte("<|=>", line[0]); {
		case marker < 0 || !strings.HasPrefix(line, strings.Repeat(line[:1], markerSize)):
			if part < 0 {
				merged = append(merged, line...)
			} else {
				sides[part] = append(sides[part], line)
			}
		case marker < len(sides):
			part = marker
		default:
			lines, settled := settle(Overlap{sides[0], sides[1], sides[2]})
			if !settled {
				return nil
			}
			merged = append(merged, strings.Join(lines, "")...)
			part = -1
			sides = [3][]string{}
		}
	}
	return merged
}

// bothAdded joins two runs of new lines. What they both start or end with, such
// as a heading, stands once.
func bothAdded(ours, theirs []string) []string {
	start := 0
	end := 0
	for start < min(len(ours), len(theirs)) && ours[start] == theirs[start] {
		start++
	}
	for start+end < min(len(ours), len(theirs)) && ours[len(ours)-1-end] == theirs[len(theirs)-1-end] {
		end++
	}
	return slices.Concat(ours[:len(ours)-end], theirs[start:])
}
