package landing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
)

// These errors are returned wrapped, with git's own words. Nothing has changed.
var (
	// ErrMoved means that the branch was not at the commit that was expected.
	ErrMoved = errors.New("the branch has moved")
	// ErrInTheWay means that the worktree which has the branch cannot follow it.
	ErrInTheWay = errors.New("local work is in the way")
)

const branchPrefix = "refs/heads/"

// Advance moves a branch from one commit to a descendant, or with an empty from
// creates it. Where it is checked out, the files and the index follow as in
// `git merge --ff-only`, and local edits stay. It fails with [ErrMoved] if the branch is
// at neither commit, and with [ErrInTheWay] if git refuses.
func Advance(ctx context.Context, repo *gitstore.Repo, branch, from, to string) (err error) {
	for pause := 25 * time.Millisecond; ; pause *= 2 {
		err = advance(ctx, repo, branch, from, to)
		if err == nil {
			return nil
		}
		switch now, tipErr := repo.BranchTip(ctx, branch); {
		case tipErr != nil:
			return tipErr
		case now == to:
			return nil
		case now != from:
			return ErrMoved
		case pause > 2*time.Second || !git.Said(err, ".lock") && !git.Said(err, "Unable to write index"):
			return fmt.Errorf("%w: %w", ErrInTheWay, err)
		}
		time.Sleep(pause) // another git has the index or the ref, and will soon be done
	}
}

func advance(ctx context.Context, repo *gitstore.Repo, branch, from, to string) error {
	w, err := WorktreeOn(ctx, repo, branch)
	if err != nil {
		return err
	} else if w == "" {
		return Worktree(repo.Root).whole(ctx, "update-ref", "-m", "pull-work: land", branchPrefix+branch, to, from)
	}
	if now, err := repo.BranchTip(ctx, branch); err != nil || now != from {
		return cmp.Or(err, ErrMoved)
	}
	return w.whole(ctx, "-c", "branch."+branch+".mergeOptions=", "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", to)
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
