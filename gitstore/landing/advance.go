package landing

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
)

const branchPrefix = "refs/heads/"

// Advance moves a branch from one commit to another, or with an empty from creates it. Where it is
// checked out, the files and the index follow as in `git merge --ff-only`, and local edits stay.
// It fails with [ErrMoved] if the branch is at neither commit, with [ErrInTheWay] if git refuses,
// and with [ErrDiskFull] or [ErrNotWritten] if git fails. The files are then as they were, or
// else [TakeBackMoves] or the next Advance makes them so.
func Advance(ctx context.Context, repo *gitstore.Repo, branch, from, to string) error {
	w, err := WorktreeOn(ctx, repo, branch)
	if err != nil {
		return err
	}
	a := advance{repo: repo, branch: branch, from: from, to: to}
	if w != "" {
		return a.withFiles(ctx, w)
	}
	w = Worktree(repo.Root)
	err = patiently(func() error { return a.moveRef(ctx, w) })
	if err == nil {
		return nil
	}
	if moved, tipErr := a.hasMoved(ctx); moved || tipErr != nil {
		return tipErr
	}
	return w.explain(repo, err)
}

// An advance is one call of [Advance].
type advance struct {
	repo             *gitstore.Repo
	branch, from, to string
}

// hasMoved reports whether the branch is at the later commit. It is [ErrMoved] if it is at neither.
func (a advance) hasMoved(ctx context.Context) (bool, error) {
	now, err := a.repo.BranchTip(ctx, a.branch)
	if err == nil && now != a.from && now != a.to {
		return false, ErrMoved
	}
	return err == nil && now == a.to, err
}

func (a advance) moveRef(ctx context.Context, w Worktree) error {
	return w.whole(ctx, "update-ref", "-m", "pull-work: land", branchPrefix+a.branch, a.to, a.from)
}

func (a advance) withFiles(ctx context.Context, w Worktree) error {
	ctx, done, err := takeTurn(ctx, a.repo)
	if err != nil {
		return err
	}
	defer done()
	if err := w.takeBackEarlier(ctx, a.repo); err != nil {
		return err
	}
	if moved, err := a.hasMoved(ctx); moved || err != nil {
		return err
	}
	m, follow, err := a.prepare(ctx, w)
	if err != nil {
		return w.explain(a.repo, err)
	}
	if err := moves(a.repo).Put(w.key(), *m); err != nil {
		return w.explain(a.repo, err)
	}
	failure := patiently(follow)
	if killed(failure) {
		m.dropLocks(ctx, a.repo, true)
	}
	moved, err := a.hasMoved(ctx)
	if moved || failure == nil {
		moves(a.repo).Delete(w.key())
		return nil
	}
	failure = cmp.Or(err, w.explain(a.repo, failure)) // while the disk is still as git found it
	if err := m.takeBack(ctx, a.repo, true); err != nil {
		return fmt.Errorf("%w; the next landing puts back the files that git had begun on", failure)
	}
	return failure
}

// prepare returns the move, and what makes it.
func (a advance) prepare(ctx context.Context, w Worktree) (m *move, follow func() error, err error) {
	from := a.from
	forwards := true
	if from == "" {
		from, err = w.git("mktree").Line(ctx) // a branch with no commit has the empty tree
	} else {
		forwards, err = a.repo.Reaches(ctx, a.to, from)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := w.makeWay(ctx, from, a.to); err != nil {
		return nil, nil, err
	}
	m, err = w.planMove(ctx, a.branch, from, a.to)
	if err != nil {
		return nil, nil, err
	}
	if forwards {
		return m, func() error {
			return w.whole(ctx, "-c", "branch."+a.branch+".mergeOptions=",
				"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", a.to)
		}, nil
	}
	if file := m.ignoredInTheWay(ctx); file != "" {
		return nil, nil, inTheWay(file + " would be overwritten")
	}
	return m, func() error {
		_ = w.whole(ctx, "update-index", "-q", "--refresh") // the next git says what is wrong
		if err := w.whole(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", from, a.to); err != nil {
			return err
		}
		return a.moveRef(ctx, w)
	}, nil
}

// patiently calls git again for as long as another may be about to let go of the index or the ref.
func patiently(run func() error) error {
	for pause := 25 * time.Millisecond; ; pause *= 2 {
		err := run()
		if !locked(err) || pause > 2*time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

// WorktreeOn returns the worktree that has a branch checked out, or "" if none has. It
// fails with [ErrInTheWay] while a rebase, a merge or the like is under way on it.
func WorktreeOn(ctx context.Context, repo *gitstore.Repo, branch string) (Worktree, error) {
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	var holding Worktree
	for _, tree := range worktrees {
		if tree.Missing || tree.Branch != branch && tree.Branch != "" {
			continue
		}
		gitDir, err := git.DirOf(ctx, tree.Path)
		if err != nil && tree.Branch == branch {
			return "", err
		}
		for file, what := range map[string]string{
			"rebase-merge/head-name": "a rebase", "rebase-apply/head-name": "a rebase", "BISECT_START": "a bisection",
			"MERGE_HEAD": "a merge", "CHERRY_PICK_HEAD": "a cherry-pick", "REVERT_HEAD": "a revert",
		} {
			data, err := os.ReadFile(filepath.Join(gitDir, filepath.FromSlash(file)))
			if err == nil && (tree.Branch == branch || strings.TrimPrefix(strings.TrimSpace(string(data)), branchPrefix) == branch) {
				return "", fmt.Errorf("%w: %s on %s is under way in %s", ErrInTheWay, what, branch, tree.Path)
			}
		}
		if tree.Branch == branch {
			holding = Worktree(tree.Path)
		}
	}
	return holding, nil
}

// Upstream is the name that a branch has on a remote.
func (w Worktree) Upstream(ctx context.Context, remote, branch string) string {
	if merge := w.config(ctx, "branch."+branch+".merge"); merge != "" && w.config(ctx, "branch."+branch+".remote") == remote {
		return strings.TrimPrefix(merge, branchPrefix)
	}
	return branch
}

// Push moves a branch of the remote from one commit to another, or with an
// empty from creates it. The user's pre-push hook runs. An error does not say
// whether the push landed: fetch, and look.
func (w Worktree) Push(ctx context.Context, remote, branch, from, to string) error {
	ref := branchPrefix + branch
	cmd := w.git("push", "--quiet", "--no-follow-tags", "--force-with-lease="+ref+":"+from, "--", remote, to+":"+ref)
	cmd.Network = true
	cmd.Env = []string{git.UsualPathspecs}
	_, err := cmd.Output(ctx)
	return err
}
