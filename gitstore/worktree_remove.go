package gitstore

import (
	"context"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/leftover"
	"pullwork/gitstore/litter"
)

// RemoveWorktree removes a linked worktree, and refuses one with changes or
// untracked files. Then it deletes the branch, merged or not: ask [leftover.Check]
// and [Repo.Unmerged] first. Either may be "", or already gone.
func (r *Repo) RemoveWorktree(ctx context.Context, path, branch string) error {
	if path != "" {
		path = r.Abs(path)
		trashed, err := r.retire(ctx, path)
		if err == nil && trashed != "" {
			err = r.deleteTrashed(trashed)
		}
		if err != nil {
			return err
		}
	}
	if branch == "" {
		return nil
	}
	survivor := r
	if path == r.Root {
		survivor = &Repo{Root: r.CommonDir, gitDir: r.CommonDir, CommonDir: r.CommonDir, opaqueRefs: r.opaqueRefs}
	}
	return r.inTurn(ctx, "worktree", func() error { return survivor.deleteBranch(ctx, branch) })
}

// removeFolder has git test a worktree and delete it.
func (r *Repo) removeFolder(ctx context.Context, path string) error {
	// Git's check for untracked files obeys this setting.
	err := runPatiently(ctx, r.Git("-c", "status.showUntrackedFiles=normal", "worktree", "remove", "--", path))
	if git.Said(err, "is not a working tree") && !disk.Exists(path) {
		return nil
	}
	littered := git.Said(err, "modified or untracked files") && litter.Read(ctx, path) != nil
	if !littered && !git.Said(err, "containing submodules") {
		return err
	}
	// Git refuses every worktree with a submodule or the set-up's litter, because it cannot tell.
	if err := leftover.Check(ctx, r.CommonDir, path); err != nil {
		return err
	}
	return runPatiently(ctx, r.Git("worktree", "remove", "--force", "--", path))
}

func (r *Repo) deleteBranch(ctx context.Context, branch string) error {
	if tip, err := r.BranchTip(ctx, branch); tip == "" {
		return err
	}
	return runPatiently(ctx, r.Git("branch", "--quiet", "-D", "--", branch))
}
