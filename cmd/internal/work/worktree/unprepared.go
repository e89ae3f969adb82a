package worktree

import (
	"context"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/litter"
	"pullwork/gitstore/state"
)

// unprepared has, by their paths, the worktrees whose set-up was cut short.
func unprepared(ws *workspace.Workspace) state.Table[bool] {
	return state.Table[bool]{Folder: ws.Repo.State().Folder("unprepared")}
}

// MarkUnprepared notes that whoever resumes the work in a worktree has to run its set-up first.
func MarkUnprepared(ws *workspace.Workspace, worktree string) error {
	return unprepared(ws).Put(worktree, true)
}

// isUnprepared reports whether a worktree's set-up was cut short.
func isUnprepared(ctx context.Context, ws *workspace.Workspace, worktree string) bool {
	marked, _ := unprepared(ws).Get(worktree)
	return marked || litter.Read(ctx, worktree).CutShort()
}

// markPrepared takes [MarkUnprepared] back.
func markPrepared(ws *workspace.Workspace, worktree string) { unprepared(ws).Delete(worktree) }
