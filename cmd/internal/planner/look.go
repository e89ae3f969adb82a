package planner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"pullwork/cmd/internal/work/workspace"
)

// A look is how the caller's worktree and the target are at one moment: a stamp for each thing, by its name.
// Without the sandbox a command can change them, and so can a person or a run, so a difference proves nothing.
type look map[string]string

// lookAt leaves out what git cannot tell.
func lookAt(ctx context.Context, ws *workspace.Workspace) look {
	l := look{}
	if branch, commit, err := ws.Repo.Head(ctx); err == nil {
		l["the commit that is checked out"] = branch + " " + commit
	}
	if target, err := ws.Target(ctx); err == nil {
		l["the branch "+target.Ref] = target.SHA
	}
	dirty, _ := ws.Repo.Dirty(ctx, ws.Repo.Root)
	for _, path := range dirty {
		l[path] = "deleted"
		if info, err := os.Lstat(ws.Repo.Abs(path)); err == nil {
			l[path] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return l
}

// changedIn returns the names of what differs in a later look, in order.
func (l look) changedIn(later look) []string {
	names := slices.Concat(slices.Collect(maps.Keys(l)), slices.Collect(maps.Keys(later)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return l[name] == later[name] })
}
