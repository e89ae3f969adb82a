package gitstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/gitconfig"
	"pullwork/gitstore/state"
)

// These errors are returned wrapped, with the detail.
var (
	// ErrNotRepository means that a directory is in no git worktree.
	ErrNotRepository = errors.New("not inside a git worktree")
	// ErrNoCommits means that the repository has no commit yet.
	ErrNoCommits = errors.New("the repository has no commits yet")
	// ErrNoTarget means that the branch that work merges into cannot be found.
	ErrNoTarget = errors.New("no target branch")
)

// Repo is one worktree of a repository. Its paths are absolute, with symlinks
// resolved. It holds no open file, reads refs anew on every call, and is safe
// for concurrent use.
type Repo struct {
	// Root is the top of this worktree.
	Root string
	// Main is the top of the main worktree. In a linked worktree it is "" if
	// the repository is bare, or does not record where its main worktree is
	// (git init --separate-git-dir).
	Main string
	// gitDir holds this worktree's HEAD and index.
	gitDir string
	// CommonDir holds what all worktrees share: objects, refs and config.
	CommonDir string

	// located is set when git would not find gitDir from Root by itself.
	located bool
	// opaqueRefs is set when refs are not stored as files.
	opaqueRefs bool
}

// Open finds the worktree that contains dir. In an ordinary repository it runs
// no process.
//
// GIT_DIR and GIT_WORK_TREE describe the process's own directory, so they
// count only when dir is that: a hook can open any other worktree.
func Open(dir string) (*Repo, error) {
	abs, err := realPath(dir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRepository, err)
	}
	env := locationEnv(abs)
	if r := discover(abs, env); r != nil {
		return r, nil
	}
	return askLocation(context.Background(), abs, env)
}

// askLocation is Open by git's own answer.
func askLocation(ctx context.Context, dir string, env []string) (*Repo, error) {
	out, err := git.Cmd{Dir: dir, Env: env, Args: []string{
		"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
	}}.Line(ctx)
	if refusal, ok := errors.AsType[*git.Error](err); ok {
		return nil, fmt.Errorf("%w: %s: %s", ErrNotRepository, dir, strings.TrimPrefix(refusal.Stderr, "fatal: "))
	} else if err != nil {
		return nil, err
	}
	paths := strings.Split(out, "\n")
	if len(paths) != 3 {
		return nil, fmt.Errorf("cannot locate the repository of %q: it needs git 2.31 or later, and a path without line breaks", dir)
	}
	for i := range paths {
		paths[i], err = realPath(paths[i])
		if err != nil {
			return nil, err
		}
	}
	r := &Repo{Root: paths[0], Main: paths[0], gitDir: paths[1], CommonDir: paths[2]}
	r.located = gitDirAt(r.Root) != r.gitDir
	r.opaqueRefs = r.GitConfig(ctx, "extensions.refStorage") != ""
	if r.Linked() {
		r.Main = r.askMain(ctx)
	}
	return r, nil
}

// askMain finds the main worktree from a linked one.
func (r *Repo) askMain(ctx context.Context) string {
	main := Repo{Root: r.CommonDir, gitDir: r.CommonDir, CommonDir: r.CommonDir}
	config, err := gitconfig.Ask(ctx, main.Git, "GIT_DIR="+r.CommonDir)
	if err != nil || config.IsTrue("core.bare") {
		return ""
	}
	if worktree := config.Get("core.worktree"); worktree != "" {
		return resolveFrom(r.CommonDir, worktree)
	}
	return worktreeAround(r.CommonDir)
}

// Linked reports whether this is a linked worktree, not the main one.
func (r *Repo) Linked() bool { return r.gitDir != r.CommonDir }

// GitDir is the folder of this worktree's HEAD and index.
func (r *Repo) GitDir() string { return r.gitDir }

// Shallow reports whether the clone's history is cut off.
func (r *Repo) Shallow() bool {
	info, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil && info.Size() > 0
}

// Git prepares a call of git at the top of this worktree. It is for the packages below gitstore.
func (r *Repo) Git(args ...string) git.Cmd {
	cmd := git.Cmd{Dir: r.Root, Args: args}
	if r.located {
		cmd.Args = append([]string{"--git-dir=" + r.gitDir, "--work-tree=" + r.Root}, args...)
	}
	return cmd
}

// GitForRemote is [Repo.Git] for a call that names a remote. It runs in the main
// worktree, so that a relative path means the same remote from every worktree.
func (r *Repo) GitForRemote(args ...string) git.Cmd {
	if !r.Linked() || r.Main == "" || gitDirAt(r.Main) != r.CommonDir {
		return r.Git(args...)
	}
	return git.Cmd{Dir: r.Main, Args: args}
}

// Abs makes a path absolute, from [Repo.Root], and resolves the symlinks in as much
// of it as exists.
func (r *Repo) Abs(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Root, path)
	}
	return resolveExisting(filepath.Clean(path))
}

// State is the folder that all worktrees share. It may not exist.
func (r *Repo) State() state.Dir { return state.In(r.CommonDir) }

// WorktreeState is the state of this worktree alone.
func (r *Repo) WorktreeState() state.Worktree { return r.State().Worktree(r.Root, r.gitDir) }

// MainWorktree returns the main worktree. [Repo.Main] must be known.
func (r *Repo) MainWorktree() *Repo {
	return &Repo{Root: r.Main, Main: r.Main, gitDir: r.CommonDir, CommonDir: r.CommonDir, opaqueRefs: r.opaqueRefs}
}

// OpaqueRefs reports whether refs are not stored as files, so that only git can read them.
func (r *Repo) OpaqueRefs() bool { return r.opaqueRefs }
