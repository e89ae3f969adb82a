package lease

import (
	"context"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// Supervision returns the attempt of a live run in this clone that the caller belongs to, or nil.
func Supervision(ctx context.Context, ws *workspace.Workspace) *slots.Attempt {
	who, _ := ws.Identity(ctx) // a caller with no name may still be an agent's process
	return workspace.SupervisingAttempt(ws.Repo, who.Actor)
}

// RefuseSupervised fails for an agent that a run supervises. what is the act, as in "answer a question".
func RefuseSupervised(ctx context.Context, ws *workspace.Workspace, what string) error {
	attempt := Supervision(ctx, ws)
	if attempt == nil {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonSupervised, "a run supervises "+attempt.Actor+", and only a person may "+what,
		"finish your item with %s, or put it aside with %s; a person runs this outside the agent's worktree",
		api.Run("done"), api.Run("ask", "QUESTION"))
}
