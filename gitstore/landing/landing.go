// Package landing has the git operations that take a branch into another: merging
// with no worktree, a private checkout for checks, and moving a branch by
// compare-and-swap. It holds no rule about which work is landed.
package landing

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// A Worktree is the top folder of a worktree, in which git is run.
type Worktree string

func (w Worktree) git(args ...string) git.Cmd { return git.Cmd{Dir: string(w), Args: args} }

// file is the place of a path that git names.
func (w Worktree) file(path string) string { return filepath.Join(string(w), filepath.FromSlash(path)) }

// whole is git for a change to files, which may need the network for a filter or
// a partial clone. It is left to finish, whatever becomes of its caller.
func (w Worktree) whole(ctx context.Context, args ...string) error {
	cmd := w.git(args...)
	cmd.Network = true
	cmd.Env = []string{git.UsualPathspecs}
	_, err := cmd.Output(context.WithoutCancel(ctx))
	return err
}

// KeepOpen returns a context in which each git keeps an empty file open. A lock on that
// file then lasts until the last of them has ended, whatever becomes of their caller.
// With a nil file it returns ctx.
func KeepOpen(ctx context.Context, file *os.File) context.Context {
	if file == nil {
		return ctx
	}
	return git.KeepOpen(ctx, file)
}

func (w Worktree) config(ctx context.Context, args ...string) string {
	value, _ := w.git(append([]string{"config"}, args...)...).Line(ctx) // git fails for a key that is not set
	return value
}

// A Commit is one commit of a first-parent line.
type Commit struct {
	SHA, Subject string
	// At is when it was committed.
	At time.Time
	// Items are the values of its Work-Item trailers, and Undone of its Work-Undone trailers.
	Items, Undone []string
	// Files are those that it changed, and Added those of them that are new.
	Files, Added []string
}

// Log returns at most limit commits of tip's first-parent line, newest first: those
// that base lacks, unless it is empty, and that are no older than since.
func (w Worktree) Log(ctx context.Context, base, tip string, since time.Time, limit int) ([]Commit, error) {
	args := []string{
		"log", "--first-parent", "--diff-merges=first-parent", "--no-show-signature", "--no-renames", "--raw", "-z", "--max-count=" + strconv.Itoa(limit),
		"--format=%H %ct%n%s%n" + trailers,
	}
	if !since.IsZero() {
		args = append(args, "--since="+since.Format(time.RFC3339))
	}
	if base != "" {
		tip = base + ".." + tip
	}
	fields, err := w.git(append(args, "--end-of-options", tip, "--")...).Fields(ctx)
	var commits []Commit
	for i := 0; i < len(fields); i++ {
		field := strings.Trim(fields[i], "\n")
		if !strings.HasPrefix(field, ":") {
			lines := append(strings.Split(field, "\n"), "")
			items, undone := readTrailers(lines[2:])
			sha, stamp, _ := strings.Cut(lines[0], " ")
			seconds, _ := strconv.ParseInt(stamp, 10, 64) // git prints none for a commit whose date is damaged
			commits = append(commits, Commit{SHA: sha, Subject: lines[1], At: time.Unix(seconds, 0).UTC(), Items: items, Undone: undone})
			continue
		}
		i++ // the path follows a file's status
		if i < len(fields) && len(commits) > 0 {
			c := &commits[len(commits)-1]
			c.Files = append(c.Files, fields[i])
			if strings.HasSuffix(field, " A") {
				c.Added = append(c.Added, fields[i])
			}
		}
	}
	return commits, err
}

// Changed returns the paths that differ between two commits or trees, in order.
func (w Worktree) Changed(ctx context.Context, from, to string) (paths []string, err error) {
	changes, ok := objects.SessionOf(ctx).Between(from, to)
	if ok && !slices.ContainsFunc(changes, objects.Difference.MovesSubmodule) { // git's config may hide a submodule
		for _, change := range changes {
			paths = append(paths, change.Path)
		}
	} else {
		paths, err = w.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--end-of-options", from, to).Fields(ctx)
	}
	slices.Sort(paths)
	return paths, err
}

// MovesSubmodule reports whether a submodule differs between two commits.
func (w Worktree) MovesSubmodule(ctx context.Context, from, to string) (bool, error) {
	fields, err := w.git("diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none", "--end-of-options", from, to).Fields(ctx)
	for i := 0; i < len(fields); i += 2 {
		if slices.Contains(strings.Fields(strings.TrimPrefix(fields[i], ":")), "160000") {
			return true, err
		}
	}
	return false, err
}

// Messages returns the messages of the commits that tip has and none of bases has, oldest
// first and less merges.
func (w Worktree) Messages(ctx context.Context, tip string, bases ...string) ([]string, error) {
	args := []string{"log", "-z", "--no-merges", "--reverse", "--no-show-signature", "--format=%B", "--end-of-options", tip}
	for _, base := range bases {
		args = append(args, "^"+base)
	}
	return w.git(append(args, "--")...).Fields(ctx)
}
