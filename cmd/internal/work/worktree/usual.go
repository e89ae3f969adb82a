package worktree

import (
	"context"
	"maps"
	"slices"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/litter"
	"pullwork/gitstore/state"
)

// usualKey is that of the only row in [usualTable].
const usualKey = "target"

// usualTable has what the set-up last made of some files, by their paths, where no item's work had a part in it.
func usualTable(ws *workspace.Workspace) state.Table[map[string]litter.Entry] {
	return state.Table[map[string]litter.Entry]{Folder: ws.Repo.State().Folder("setups")}
}

func usualChanges(ws *workspace.Workspace) map[string]litter.Entry {
	usual, _ := usualTable(ws).Get(usualKey)
	return usual
}

// rememberUsual stores what the set-up has just changed in a worktree, if that is at a commit of the target.
func rememberUsual(ctx context.Context, ws *workspace.Workspace, worktree string) error {
	usual := map[string]litter.Entry{}
	if record := litter.Read(ctx, worktree); record != nil {
		for path, change := range record.Changes() {
			if record.MadeOn(path) != "" {
				usual[path] = change.To
			}
		}
	}
	if maps.Equal(usual, usualChanges(ws)) {
		return nil
	}
	if bare, err := isAtTarget(ctx, ws, worktree); !bare || err != nil {
		return err
	}
	return usualTable(ws).Put(usualKey, usual)
}

// isAtTarget reports whether a worktree has no commit that the target lacks.
func isAtTarget(ctx context.Context, ws *workspace.Workspace, worktree string) (bool, error) {
	worktrees, err := ws.Repo.Worktrees(ctx)
	at := slices.IndexFunc(worktrees, func(w gitstore.Worktree) bool { return w.Path == worktree })
	if at < 0 || err != nil {
		return false, err
	}
	target, err := ws.Target(ctx)
	if err != nil {
		return false, err
	}
	return ws.Repo.Reaches(ctx, target.SHA, worktrees[at].Head)
}
