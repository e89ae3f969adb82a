package landing

import (
	"context"
	"os"
	"slices"
	"strings"
)

// These are git's names for the marks that hide a file's edits from `git status`.
const (
	skipWorktree    = "skip-worktree"
	assumeUnchanged = "assume-unchanged"
)

// An Index is what a worktree had staged when it was read.
type Index struct {
	worktree Worktree
	entries  map[string]entry
	// marks are those of the files that have any.
	marks map[string][]string
}

// Index reads the worktree's. A file with a conflict has no entry in it.
func (w Worktree) Index(ctx context.Context) (*Index, error) {
	lines, err := w.git("ls-files", "-z", "-v", "--stage").Fields(ctx)
	x := &Index{worktree: w, entries: make(map[string]entry, len(lines)), marks: map[string][]string{}}
	for _, line := range lines {
		// A line is "tag mode id stage<tab>path".
		info, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(info)
		if len(fields) != 4 || fields[3] != "0" {
			continue
		}
		x.entries[path] = entry{mode: fields[1], blob: fields[2]}
		tag := fields[0]
		if strings.EqualFold(tag, "S") {
			x.marks[path] = append(x.marks[path], skipWorktree)
		}
		if tag == strings.ToLower(tag) {
			x.marks[path] = append(x.marks[path], assumeUnchanged)
		}
	}
	return x, err
}

// Untracked returns those of some paths that it lacks. Only those can be ignored.
func (x *Index) Untracked(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return x.entries[path].blob != "" })
}

// Marks returns those that hide a file's edits, each by the name that `git update-index` has for it.
func (x *Index) Marks(path string) []string { return x.marks[path] }

// HiddenEdits returns, in order, those of some paths that have an edit which a mark hides.
// What a sparse checkout leaves out is none.
func (x *Index) HiddenEdits(ctx context.Context, paths []string) ([]string, error) {
	marked := map[string]entry{}
	var skipped []string
	for _, path := range paths {
		if len(x.marks[path]) == 0 || x.entries[path].mode == submodule {
			continue
		}
		if _, err := os.Lstat(x.worktree.file(path)); err != nil && x.marks[path][0] == skipWorktree {
			skipped = append(skipped, path)
		} else {
			marked[path] = x.entries[path]
		}
	}
	edited, err := x.worktree.differing(ctx, marked)
	if len(skipped) > 0 && x.worktree.config(ctx, "--type=bool", "core.sparseCheckout") != "true" {
		edited = append(edited, skipped...)
	}
	slices.Sort(edited)
	return edited, err
}

// refreshMarked has git look again at those of some paths that have a mark, and keeps the mark.
// Otherwise it refuses to replace one that has only been touched.
func (x *Index) refreshMarked(ctx context.Context, paths []string) {
	byMark := map[string][]string{}
	for _, path := range paths {
		marks := x.marks[path]
		if len(marks) == 0 {
			continue
		}
		if _, err := os.Lstat(x.worktree.file(path)); err != nil {
			continue
		}
		if len(marks) > 1 {
			// Git sets one mark at a time, and drops this one anyway as it replaces the file.
			_ = x.worktree.whole(ctx, "update-index", "--no-"+assumeUnchanged, "--", path)
		}
		byMark[marks[0]] = append(byMark[marks[0]], "./"+path)
	}
	for mark, files := range byMark {
		for some := range slices.Chunk(files, foldersPerCall/2) {
			// Git takes these in order, and writes the index once.
			args := slices.Concat([]string{"update-index", "--no-" + mark}, some, []string{"-q", "--refresh", "--" + mark}, some)
			_ = x.worktree.whole(ctx, args...) // git then refuses the move, in its own words
		}
	}
}
