package gitstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/refs"
)

// AddWorktree checks a branch out in a new linked worktree. With a start it
// creates the branch there, tracking nothing. Without, the branch must exist,
// and is taken from a worktree whose folder was deleted. A relative path starts
// at [Repo.Root]. Any number of processes may call it at once, and a call that
// fails leaves no folder, record or branch. The error is a [*WorktreeError].
func (r *Repo) AddWorktree(ctx context.Context, path, branch, start string) error {
	if !refs.ValidName(refs.BranchPrefix+branch) || strings.HasPrefix(branch, "-") {
		return &WorktreeError{Step: StepBranch, cause: fmt.Errorf("%q is not a valid branch name", branch)}
	}
	w := newWorktree{repo: r, path: r.Abs(path), branch: branch, start: start, step: StepRecord}
	err := r.inTurn(ctx, "worktree", func() error { return w.register(ctx) })
	if err == nil {
		err = w.fill(ctx)
	}
	if err != nil {
		ctx = context.WithoutCancel(ctx)
		err = errors.Join(err, r.inTurn(ctx, "worktree", func() error { return w.undo(ctx) }))
		return &WorktreeError{Step: w.step, cause: fmt.Errorf("cannot make the worktree %s: %w", w.path, err)}
	}
	return nil
}

// newWorktree is a worktree in the making, and what must go if that fails.
type newWorktree struct {
	repo                *Repo
	path, branch, start string
	step                WorktreeStep

	madeFolders            []string // innermost first
	madeBranch, registered bool
}

// register does the part that concurrent gits cannot: the record and the branch.
func (w *newWorktree) register(ctx context.Context) error {
	r := w.repo
	if err := w.forgetDeleted(ctx); err != nil {
		return markUnwritable(err)
	}
	w.step = StepBranch
	if w.start != "" {
		if err := runPatiently(ctx, r.Git("branch", "--no-track", "--", w.branch, w.start)); err != nil {
			if git.Said(err, "exists; cannot create") {
				w.step = StepName
			}
			return markUnwritable(err)
		}
		w.madeBranch = true
	} else if tip, err := r.BranchTip(ctx, w.branch); err != nil {
		return err
	} else if tip == "" {
		return fmt.Errorf("there is no branch %s", w.branch)
	}
	w.step = StepFolder
	for dir := w.path; !disk.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		w.madeFolders = append(w.madeFolders, dir)
	}
	// Killed halfway, git would leave a locked record that nothing prunes.
	err := runPatiently(context.WithoutCancel(ctx), r.Git("worktree", "add", "--quiet", "--no-checkout", "--", w.path, w.branch))
	w.registered = err == nil
	if w.registered {
		w.share()
	} else if git.Said(err, filepath.Base(r.CommonDir)+"/worktrees") {
		return markUnwritable(err)
	}
	return err
}

// share opens what git made under the umask to all who may write the repository: the
// folders above the worktree, for their worktrees, and its record, to take it over.
func (w *newWorktree) share() {
	mode := w.repo.State().FolderMode()
	if mode&0o022 == 0 {
		return
	}
	record := gitDirAt(w.path)
	for _, file := range []string{"gitdir", "commondir", "HEAD"} {
		_ = os.Chmod(filepath.Join(record, file), w.repo.State().FileMode()) // they are this user's
	}
	for _, dir := range append([]string{record}, w.madeFolders...) {
		if dir != w.path {
			_ = os.Chmod(dir, mode) // it fails only if another user made it first
		}
	}
}

// forgetDeleted drops the records of deleted worktrees that stand in the way.
// `git worktree prune` would also drop those on a disk that is not mounted.
func (w *newWorktree) forgetDeleted(ctx context.Context) error {
	list, err := w.repo.Worktrees(ctx)
	if errors.Is(err, fs.ErrPermission) {
		return nil // git passes over another user's closed record too
	}
	for _, old := range list {
		if old.Missing && (old.Path == w.path || old.Branch == w.branch) {
			err = errors.Join(err, runPatiently(ctx, w.repo.Git("worktree", "remove", "--", old.Path)))
		}
	}
	return err
}

// fill does what `git worktree add` does after registering. It may use the
// network, for a partial clone's blobs or a filter's.
func (w *newWorktree) fill(ctx context.Context) error {
	tip, err := w.repo.BranchTip(ctx, w.branch)
	if err != nil {
		return err
	}
	run := func(step WorktreeStep, args ...string) error {
		w.step = step
		_, err := git.Cmd{Dir: w.path, Args: args, Env: []string{git.UsualPathspecs}, Network: true}.Output(ctx)
		return err
	}
	if err := run(StepFiles, "reset", "--quiet", "--hard", "--no-recurse-submodules"); err != nil {
		return err
	}
	return run(StepHook, "hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(tip)), tip, "1")
}

func (w *newWorktree) undo(ctx context.Context) error {
	var err error
	if w.registered {
		err = runPatiently(ctx, w.repo.Git("worktree", "remove", "--force", "--", w.path))
	}
	if w.madeBranch {
		err = errors.Join(err, w.repo.deleteBranch(ctx, w.branch))
	}
	for _, dir := range w.madeFolders {
		_ = os.Remove(dir) // It stays if another worktree has moved in.
	}
	return err
}
