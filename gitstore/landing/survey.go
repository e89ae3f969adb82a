package landing

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// leavings are what git did of a move that it did not finish.
type leavings struct {
	// written are the files that it wrote, in whole or in part, and removed those that it only removed.
	written, removed []string
	// staged are the paths for which the index has the later commit's entry.
	staged []string
}

// survey tells git's work from the user's. justNow is set if git has only just ended.
func (m *move) survey(ctx context.Context, justNow bool) (left leavings, err error) {
	w := Worktree(m.Worktree)
	committed, err := w.headEntries(ctx)
	if err != nil {
		return left, err
	}
	index, err := w.Index(ctx)
	if err != nil {
		return left, err
	}
	var touched []movedFile
	for _, f := range m.Files {
		file := string(f.Path)
		staged := index.entries[file].String()
		if committed[file].String() != f.Old || staged != f.Old && staged != f.New {
			continue // the move got through after all, or the user has taken the file in hand
		}
		if staged == f.New {
			left.staged = append(left.staged, file)
		}
		wasUntracked := f.Old == "" && f.Before != stamp{}
		switch now, _ := w.stampOf(file); {
		case now == f.Before || wasUntracked:
		case now == stamp{}:
			left.removed = append(left.removed, file)
		default:
			touched = append(touched, f)
		}
	}
	left.written, err = w.writtenByGit(ctx, touched, justNow)
	return left, err
}

// headEntries returns the files of HEAD by their paths. A branch with no commit has none.
func (w Worktree) headEntries(ctx context.Context) (map[string]entry, error) {
	head, err := w.git("rev-parse", "--quiet", "--verify", "HEAD").Line(ctx)
	if git.Exited(err, 1) {
		return map[string]entry{}, nil
	}
	if err != nil {
		return nil, err
	}
	lines, err := w.git("ls-tree", "-r", "-z", head).Fields(ctx)
	entries := make(map[string]entry, len(lines))
	for _, line := range lines {
		// A line is "mode kind id<tab>path".
		info, file, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(info); len(fields) == 3 {
			entries[file] = entry{mode: fields[0], blob: fields[2]}
		}
	}
	return entries, err
}

// writtenByGit returns those of some files that hold one of their two versions, or its start.
func (w Worktree) writtenByGit(ctx context.Context, files []movedFile, justNow bool) (written []string, err error) {
	later := map[string]entry{}
	for _, f := range files {
		if f.New != "" {
			later[string(f.Path)] = entryOf(f.New)
		}
	}
	differing, err := w.differing(ctx, later)
	if err != nil {
		differing = nil // a filter may be what fails, so each file is read by itself
		clear(later)
	}
	for _, f := range files {
		file := string(f.Path)
		_, differs := slices.BinarySearch(differing, file)
		isLater := later[file] != entry{} && !differs
		if isLater || w.startsAs(ctx, file, entryOf(f.New), justNow) || w.startsAs(ctx, file, entryOf(f.Old), justNow) {
			written = append(written, file)
		}
	}
	return written, ctx.Err()
}

// startsAs reports whether a working file is an entry's content, or what a write of it may have
// left. Unless that has only just failed, a part counts only if it ends with a block of the disk.
// Any other may be a person's, who deleted the last lines.
func (w Worktree) startsAs(ctx context.Context, file string, e entry, justNow bool) bool {
	const block = 512
	if now, _ := w.stampOf(file); !e.isFile() || !now.Mode.IsRegular() {
		return false
	}
	here, err := os.ReadFile(w.file(file))
	if err != nil {
		return false
	}
	mayBePart := justNow || len(here)%block == 0
	for _, form := range [][]string{{"cat-file", "blob", e.blob}, {"cat-file", "--filters", "--path=" + file, e.blob}} {
		cmd := w.git(form...)
		cmd.Limit = len(here) + 1
		start, _ := cmd.Output(ctx) // where git cannot tell, the file is the user's
		if bytes.Equal(start, here) || mayBePart && bytes.HasPrefix(start, here) {
			return true
		}
	}
	return false
}
