package gitstore

import (
	"context"
	"os"
	"path/filepath"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/refs"
)

// Worktree is one of a repository's working folders.
type Worktree struct {
	// Branch is "" when HEAD is detached, and Head is "" before the first commit.
	Path, Branch, Head string
	Main               bool
	// Missing is set when git still lists the worktree but its folder is gone, or was moved out of sight.
	Missing bool
	// MovedFrom is the path at which git still lists it, if its folder was found at Path instead.
	MovedFrom string
}

// Worktrees lists the worktrees, the main one first if [Repo.Main] is known.
//
// It reads git's records itself, because `git worktree list` dies on one that
// another process is halfway through writing.
func (r *Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	var list []Worktree
	if r.Main != "" {
		main, err := describeWorktree(ctx, r.refs(), Worktree{Path: r.Main, Main: true}, r.CommonDir)
		if err != nil {
			return nil, err
		}
		list = append(list, main)
	}
	records := filepath.Join(r.CommonDir, "worktrees")
	entries, err := os.ReadDir(records)
	if err != nil && !disk.IsAbsent(err) {
		return nil, err
	}
	search := moveSearch{repo: r, below: map[string]map[string]string{}}
	for _, entry := range entries {
		gitDir := filepath.Join(records, entry.Name())
		dotGit, err := disk.ReadLine(filepath.Join(gitDir, "gitdir"))
		if err != nil && !disk.IsAbsent(err) {
			return nil, err
		}
		if dotGit == "" {
			continue
		}
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(gitDir, dotGit)
		}
		_, err = os.Lstat(dotGit) // another user's folder may be closed, and is not gone
		linked := Worktree{Path: resolveExisting(filepath.Dir(dotGit)), Missing: disk.IsAbsent(err)}
		if linked.Missing {
			if path := search.find(gitDir, linked.Path); path != "" {
				linked = Worktree{Path: path, MovedFrom: linked.Path}
			}
		}
		linked, err = describeWorktree(ctx, r.refs(), linked, gitDir)
		if err == nil {
			list = append(list, linked)
		} else if !unfinishedWorktree(gitDir) {
			return nil, err
		}
	}
	return list, nil
}

// describeWorktree adds to w what the worktree with that git folder has checked out.
func describeWorktree(ctx context.Context, reader refs.Reader, w Worktree, gitDir string) (Worktree, error) {
	var err error
	w.Branch, w.Head, err = reader.CheckedOut(ctx, gitDir)
	return w, err
}

// unfinishedWorktree reports whether git is making or removing the record: it
// keeps a new one locked until it is complete.
func unfinishedWorktree(gitDir string) bool {
	return disk.Exists(filepath.Join(gitDir, "locked")) || !disk.Exists(filepath.Join(gitDir, "HEAD"))
}

// resolveExisting resolves the symlinks in as much of a path as exists.
func resolveExisting(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveExisting(parent), filepath.Base(path))
	}
	return path
}

// WorktreeLocked reports whether `git worktree lock` protects a worktree whose
// folder exists. Git itself refuses to remove any that is locked.
func (r *Repo) WorktreeLocked(path string) bool {
	gitDir := gitDirAt(r.Abs(path))
	return gitDir != "" && disk.Exists(filepath.Join(gitDir, "locked"))
}
