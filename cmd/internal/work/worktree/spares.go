package worktree

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/leftover"
	"pullwork/gitstore/spare"
)

// rememberedBranches bounds the landed branches that a job's worktree knows of.
const rememberedBranches = 500

// RecycleLanded is [PruneLanded] for a run that goes on. A job's worktree stays, as a
// spare for its next item.
func RecycleLanded(ctx context.Context, ws *workspace.Workspace, tips map[string]string) (*Pruned, error) {
	return prune(ctx, ws, false, func(place *Workplace) bool {
		place.landed = tips[place.Branch]
		place.recycle = true
		return place.landed != ""
	})
}

// clearAway removes a worktree that holds nothing, or makes it a spare.
func clearAway(ctx context.Context, ws *workspace.Workspace, place *Workplace) error {
	w := place.tree
	tree, ofJob := progress.JobTreeAt(ws.Repo, w.Path)
	if !ofJob || w.Missing {
		return ws.Repo.RemoveWorktree(ctx, w.Path, "")
	}
	repo, err := gitstore.Open(w.Path)
	if err != nil {
		return err
	}
	branch, head, err := repo.Head(ctx)
	if err != nil {
		return err
	}
	if branch != w.Branch || head != w.Head {
		return &leftover.Error{Kind: leftover.InUse, Message: "its job is using it for another item"}
	}
	if !place.recycle {
		return ws.Repo.RemoveWorktree(ctx, w.Path, "")
	}
	tree.Vacated = w.Head
	tree.Landed = append(tree.Landed[max(0, len(tree.Landed)-rememberedBranches):], w.Branch)
	if err := progress.JobTrees(ws.Repo).Put(w.Path, tree); err != nil {
		return err
	}
	if err := spare.Vacate(ctx, w.Path, w.Head); err == nil {
		return nil
	}
	return ws.Repo.RemoveWorktree(ctx, w.Path, "")
}

// RemoveSpares removes the spare worktrees of the given slots, which are the caller's,
// and of all that no live job has. It also deletes what other removals have left to delete.
func RemoveSpares(ctx context.Context, ws *workspace.Workspace, dryRun bool, own ...int) ([]Workplace, error) {
	trees, err := ws.Repo.Worktrees(ctx)
	var places []Workplace
	for _, w := range trees {
		tree, _ := progress.JobTreeAt(ws.Repo, w.Path)
		if !tree.Spare(w) {
			continue
		}
		if !slices.Contains(own, tree.Slot) {
			slot, lockErr := slots.Try(ws.Repo, tree.Slot)
			err = cmp.Or(err, lockErr)
			if slot == nil {
				continue
			}
			defer slot.Lock.Unlock()
			own = append(own, tree.Slot)
		}
		place := Workplace{Worktree: w.Path}
		if err := retireSpare(ctx, ws, w.Path, dryRun); err != nil {
			place.Reason = reasonToKeep(err)
			place.Message = err.Error()
		}
		if !dryRun {
			noteKept(ws, place)
		}
		places = append(places, place)
	}
	if !dryRun {
		places = append(places, emptyTrash(ctx, ws)...)
	}
	return places, err
}

// emptyTrash deletes the files of retired worktrees, and returns the folders that are left.
func emptyTrash(ctx context.Context, ws *workspace.Workspace) (kept []Workplace) {
	left := ws.Repo.EmptyTrash(ctx)
	for _, folder := range slices.Sorted(maps.Keys(left)) {
		message := "it is what is left of a removed worktree, and cannot be deleted: " + left[folder].Error()
		kept = append(kept, Workplace{Worktree: folder, Reason: api.ReasonNotVerified, Message: message})
	}
	return kept
}

// retireSpare removes a spare worktree, unless somebody has left something in it. Its files
// are deleted when the next landing is cleared up, or by [RemoveSpares].
func retireSpare(ctx context.Context, ws *workspace.Workspace, path string, dryRun bool) error {
	if err := leftover.Check(ctx, ws.Repo.CommonDir, path); err != nil || dryRun {
		return err
	}
	return ws.Repo.RetireWorktree(ctx, path)
}
