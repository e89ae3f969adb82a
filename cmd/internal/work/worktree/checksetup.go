package worktree

import (
	"context"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// CheckSetUp refuses a set-up command that could not start, so that no item is claimed for it.
func CheckSetUp(ctx context.Context, ws *workspace.Workspace) error {
	if process.HasSh() {
		return nil // which spares reading the config of the main worktree
	}
	commands, err := ws.Commands(ctx)
	if err != nil {
		return err
	}
	return api.CheckLine("the set-up", commands.Setup)
}
