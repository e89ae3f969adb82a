package gitstore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/scan"
	"pullwork/gitstore/litter"
)

// Dirty lists a worktree's changed, staged and untracked files, sorted, and
// both names of a renamed one. If under is given, only those files and folders
// count. Paths are relative to the worktree's top. What the worktree's set-up
// changed is left out: see [litter].
func (r *Repo) Dirty(ctx context.Context, worktree string, under ...string) ([]string, error) {
	worktree = r.Abs(worktree)
	if worktree == r.Root {
		return status(ctx, r.Git(), under)
	}
	gitDir := gitDirAt(worktree)
	if gitDir == "" { // git would answer for whichever repository surrounds the folder
		return nil, fmt.Errorf("%s: %w", worktree, ErrNotRepository)
	} else if len(under) == 0 {
		return status(ctx, git.Cmd{Dir: worktree}, nil)
	}
	return r.dirtyElsewhere(ctx, worktree, gitDir, under)
}

// dirtyElsewhere is Dirty for part of another worktree, of which a pass may look into
// hundreds. Git is asked only about those in which that part, the index or HEAD has
// changed since the last look. One that is found unchanged is read whole, once, so that
// the answer serves for any other part.
func (r *Repo) dirtyElsewhere(ctx context.Context, worktree, gitDir string, under []string) ([]string, error) {
	answers := cache.In(r.State())
	defer answers.Trim()
	_, inputs, err := r.refs().CheckedOut(ctx, gitDir)
	if err != nil {
		return nil, err
	}
	for _, file := range []string{filepath.Join(gitDir, "index"), filepath.Join(gitDir, litter.File), filepath.Join(r.CommonDir, "info", "exclude"), filepath.Join(r.CommonDir, "config")} {
		stamp, _ := scan.Identify(file) // it is zero while the file is absent
		inputs += fmt.Sprint(stamp)
	}
	key := answers.Key("dirty", worktree)
	stored, _ := answers.Get(key)
	last := cache.NewReader(stored)
	unchanged := last.Text() == inputs && scan.Untouched(worktree, under, time.Unix(0, int64(last.Uint())))
	whole := last.Bool()
	files := last.Strings()
	if !unchanged || !whole {
		asked := under
		began := answers.Now()
		if unchanged {
			asked = nil
		}
		files, err = status(ctx, git.Cmd{Dir: worktree}, asked)
		if err != nil {
			return nil, err
		}
		var w cache.Writer
		w.String(inputs)
		w.Uint(uint64(began.UnixNano()))
		w.Bool(unchanged)
		w.Strings(files)
		if !began.IsZero() {
			answers.Put(key, w)
		}
	}
	if unchanged {
		files = slices.DeleteFunc(files, func(file string) bool {
			return !slices.ContainsFunc(under, func(part string) bool { return part == "." || scan.IsBelow(file+"/", part) })
		})
	}
	if len(files) == 0 {
		return nil, nil // as when git is asked about that part alone
	}
	return files, nil
}

func status(ctx context.Context, cmd git.Cmd, under []string) ([]string, error) {
	if record := litter.Read(ctx, cmd.Dir); record != nil {
		return record.Others(ctx, under...)
	}
	cmd.Args = slices.Concat(cmd.Args, []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}, under)
	entries, err := cmd.Fields(ctx)
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		entries[i] = entry[len("XY "):]
	}
	slices.Sort(entries)
	return slices.Compact(entries), nil
}

// Ignores reports whether git ignores a path, given from [Repo.Root]. What is
// tracked, or holds a tracked file, is not ignored. End the name of a folder
// with "/" if it may be absent here.
func (r *Repo) Ignores(ctx context.Context, path string) (bool, error) {
	if info, err := os.Lstat(filepath.Join(r.Root, path)); err == nil && !info.IsDir() {
		path = strings.TrimSuffix(path, "/")
	}
	// "./" keeps a leading ":" plain.
	cmd := r.Git("check-ignore", "--quiet", "--", "./"+filepath.ToSlash(path))
	cmd.Env = []string{git.UsualPathspecs}
	_, err := cmd.Output(ctx)
	if git.Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// MarkdownFiles lists this worktree's markdown files that git does not ignore.
// One may have been deleted since it was committed.
func (r *Repo) MarkdownFiles(ctx context.Context) ([]string, error) {
	cmd := r.Git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(icase)*.md", ":(icase)*.markdown")
	cmd.Env = []string{git.UsualPathspecs}
	return cmd.Fields(ctx)
}
