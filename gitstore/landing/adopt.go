package landing

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// An Edit is an uncommitted change that can stay while its worktree goes to a later commit.
type Edit interface {
	// Apply makes it ready for [Advance], which leaves alone what the index has already.
	Apply(ctx context.Context) error
	// Undo takes Apply back.
	Undo(ctx context.Context) error
}

type adopted struct {
	worktree Worktree
	path     string
	// staged is the file in the index, and next in the later commit.
	staged, next entry
}

// Adopt returns the Edit for a file that is already as the commit to has it, mode and all,
// and for a submodule whose checkout the move leaves alone. It returns nil for any other file.
// It changes nothing.
func (w Worktree) Adopt(ctx context.Context, from, to, path string) Edit {
	if w.movesOnlyLink(ctx, from, to, path) {
		return untouched{}
	}
	old, oldErr := w.entryIn(ctx, from, path)
	next, nextErr := w.entryIn(ctx, to, path)
	if errors.Join(oldErr, nextErr) != nil || !w.has(ctx, path, next) {
		return nil
	}
	staged := w.staged(ctx, path)
	if staged != next && staged != old {
		return nil // the index has the only copy of that
	}
	return adopted{worktree: w, path: path, staged: staged, next: next}
}

// has reports whether a working file is as an entry has it or, if that is zero, absent.
func (w Worktree) has(ctx context.Context, path string, e entry) bool {
	if e.blob == "" {
		_, err := os.Lstat(w.file(path))
		return errors.Is(err, fs.ErrNotExist)
	}
	differing, err := w.differing(ctx, map[string]entry{path: e})
	return err == nil && len(differing) == 0
}

func (a adopted) Apply(ctx context.Context) error { return a.worktree.stage(ctx, a.path, a.next) }
func (a adopted) Undo(ctx context.Context) error  { return a.worktree.stage(ctx, a.path, a.staged) }

// untouched is an edit that [Advance] does not look at.
type untouched struct{}

func (untouched) Apply(context.Context) error { return nil }
func (untouched) Undo(context.Context) error  { return nil }

// movesOnlyLink reports whether path is a submodule that a move points elsewhere or removes, with no
// third commit staged for it. Git then changes only the index, so the checkout is behind after each such move.
func (w Worktree) movesOnlyLink(ctx context.Context, from, to, path string) bool {
	isLink := func(commit string) bool {
		entry, _ := w.git("ls-tree", "--end-of-options", commit, path).Line(ctx) // where git cannot tell, it is an edit
		return strings.HasPrefix(entry, "160000 ")
	}
	if !isLink(from) {
		return false
	}
	next := w.blob(ctx, to, path)
	if next != "" && !isLink(to) {
		return false
	}
	staged := w.blob(ctx, ":0", path)
	return staged == next || staged == w.blob(ctx, from, path)
}

// blob is a file's in a commit, or with ":0" in the index. It is "" if there is none.
func (w Worktree) blob(ctx context.Context, commit, path string) string {
	id, _ := w.git("rev-parse", "--quiet", "--verify", commit+":"+path).Line(ctx) // git fails for none
	return id
}
