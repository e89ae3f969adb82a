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
		case len(sides[1]) > 0:
			return nil
		default:
			merged = append(merged, strings.Join(bothAdded(sides[0], sides[2]), "")...)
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
