package kanban

import (
	"context"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/workspace"
)

// checkedAt is when a board's server last confirmed the listing that has been read. It is zero for any other board.
func checkedAt(ws *workspace.Workspace) time.Time {
	if fetched, onServer := ws.Board.(board.Fetched); onServer {
		return fetched.CheckedAt()
	}
	return time.Time{}
}

// UseCopy has a board on a server answer from the clone's copy, if there is one, until resume is called.
func UseCopy(ws *workspace.Workspace) (resume func()) {
	fetched, onServer := ws.Board.(board.Fetched)
	if !onServer || !fetched.HasCopy() {
		return func() {}
	}
	return ws.LeaveBoardAlone()
}

// refreshCopy asks a board's server what has changed, and takes in its answers to questions. It returns why it could not.
// Unless it is urgent, it spends no quota on a board that has not changed, and does not repeat another caller's question.
func refreshCopy(ctx context.Context, ws *workspace.Workspace, urgent bool) *api.Error {
	fetched, onServer := ws.Board.(board.Fetched)
	if !onServer || ws.Options.Offline {
		return nil
	}
	tolerated := fetchedLately
	if urgent {
		tolerated = 0
	} else if ws.Config.GitHub.Project != 0 {
		tolerated = max(tolerated, ws.Config.FetchTTL) // a Project has no conditional requests
	}
	asked, err := fetched.Refresh(ctx, tolerated)
	if err != nil {
		return api.AsError(err)
	}
	if asked {
		feedback.Exchange(ctx, ws)
	}
	return nil
}
