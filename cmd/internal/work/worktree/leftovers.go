package worktree

import (
	"cmp"
	"maps"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// unpruned has, by their paths, the worktrees that were kept when their work had landed. The
// value is the item's id, or "" for a spare. It says only where to look.
func unpruned(ws *workspace.Workspace) state.Table[string] {
	return state.Table[string]{Folder: ws.Repo.State().Folder("unpruned")}
}

// noteKept remembers a worktree that was kept though its work is over, so that `report` can tell of it.
func noteKept(ws *workspace.Workspace, place Workplace) {
	inUse := place.Reason == api.ReasonLeased || place.Reason == api.ReasonCurrent
	if place.Worktree != "" && place.Reason != "" && !inUse {
		_ = unpruned(ws).Put(place.Worktree, place.ID) // prune still lists it
	}
}

// Leftovers returns the worktrees that were kept when their work had landed, and that
// have something which the target lacks, such as a page that was filed there late. Each
// Message says what that is.
func Leftovers(v *backlog.View) (leftovers []Workplace) {
	rows := unpruned(v.WS).All()
	if len(rows) == 0 {
		return nil
	}
	trees, err := v.WS.Repo.Worktrees(v.Ctx)
	if err != nil {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(rows)) {
		at := slices.IndexFunc(trees, func(tree gitstore.Worktree) bool { return tree.Path == path && !tree.Missing })
		if at < 0 {
			unpruned(v.WS).Delete(path)
			continue
		}
		if onRecord(v, func(h selection.Holder) bool { return h.Worktree == path && h.Branch == trees[at].Branch }) {
			continue
		}
		if what := leftIn(v, trees[at]); what != "" {
			leftovers = append(leftovers, Workplace{ID: rows[path], Branch: trees[at].Branch, Worktree: path, Message: what})
		}
	}
	return leftovers
}

// leftIn words what a worktree has that the target lacks, or is "".
func leftIn(v *backlog.View, tree gitstore.Worktree) string {
	if dirty, _ := v.WS.Repo.Dirty(v.Ctx, tree.Path); len(dirty) > 0 { // prune says what keeps git from looking
		return "uncommitted changes in " + plain.Some(dirty, 3)
	}
	if files, _ := v.Inspector.ChangedBy(nil, tree.Head); len(files) > 0 && v.Inspector.WorkAt(progress.Place{Branch: tree.Branch, Commit: tree.Head}) != "" {
		return "later commits on " + cmp.Or(tree.Branch, "no branch")
	}
	return ""
}
