package landing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"pullwork/gitstore/internal/disk"
)

// A carried is an unstaged edit, merged with what a later commit does to its file.
type carried struct {
	worktree Worktree
	path     string
	// mode is the file's, and nextMode that with any change by the later commit.
	mode, nextMode os.FileMode
	// staged is the file in the index, and next in the later commit.
	staged, next   entry
	edited, merged []byte
}

// Carry works out how an edit to a file can stay while the worktree goes from one
// commit to another. It is nil if it cannot. It changes nothing.
func (w Worktree) Carry(ctx context.Context, from, to, path string, resolve Resolver) Edit {
	c := &carried{worktree: w, path: path, staged: w.staged(ctx, path)}
	c.next, _ = w.entryIn(ctx, to, path) // with none, nothing is carried
	info, err := os.Lstat(c.file())
	if err != nil || !info.Mode().IsRegular() || !c.next.isFile() {
		return nil
	}
	old, _ := w.entryIn(ctx, from, path) // with none, only what is staged already is carried
	stagedOwnEdit := c.staged != old && c.staged != c.next
	if stagedOwnEdit || !c.staged.isFile() {
		return nil
	}
	c.mode = info.Mode().Perm()
	c.nextMode = c.mode
	if c.staged.mode != c.next.mode {
		c.nextMode = withModeOf(c.next, c.mode)
	}
	base, baseErr := w.git("cat-file", "--filters", "--path="+path, c.staged.blob).Output(ctx)
	theirs, theirErr := w.git("cat-file", "--filters", to+":"+path).Output(ctx)
	edited, err := os.ReadFile(c.file())
	if errors.Join(baseErr, theirErr, err) != nil {
		return nil
	}
	c.edited = edited
	if resolve.takes(path) {
		c.merged = resolve.Merge(path, base, edited, theirs)
	}
	if c.merged == nil {
		return nil
	}
	return c
}

// withModeOf lets those who may read a file run it, or lets nobody, as an entry says.
func withModeOf(e entry, mode os.FileMode) os.FileMode {
	if e.mode == executableFile {
		return mode | mode&0o444>>2
	}
	return mode &^ 0o111
}

// staged returns the index's entry for a path, which is zero if it has none or a conflict.
func (w Worktree) staged(ctx context.Context, path string) entry {
	line, _ := w.git("ls-files", "-z", "--stage", "--", path).Line(ctx) // with none, nothing is carried
	// A line is "mode id stage<tab>path".
	if fields := strings.Fields(line); len(fields) >= 3 && fields[2] == "0" {
		return entry{mode: fields[0], blob: fields[1]}
	}
	return entry{}
}

func (c *carried) file() string { return c.worktree.file(c.path) }

// Apply keeps the edit in the file at every moment.
func (c *carried) Apply(ctx context.Context) error {
	if !c.holds(c.edited) {
		return fmt.Errorf("%w: %s was saved again meanwhile", ErrInTheWay, c.path)
	}
	if err := c.write(c.merged, c.nextMode); err != nil {
		return err
	}
	return c.worktree.stage(ctx, c.path, c.next)
}

// Undo leaves alone a file that has been saved since Apply.
func (c *carried) Undo(ctx context.Context) error {
	if c.holds(c.merged) {
		if err := c.write(c.edited, c.mode); err != nil {
			return err
		}
	}
	return c.worktree.stage(ctx, c.path, c.staged)
}

func (c *carried) holds(text []byte) bool {
	now, err := os.ReadFile(c.file())
	return err == nil && bytes.Equal(now, text)
}

func (c *carried) write(text []byte, mode os.FileMode) error {
	return disk.Replace(c.file()+".landing", c.file(), text, mode)
}
