package kanban

import (
	"context"

	"pullwork/cmd/internal/work/undo"
	"pullwork/cmd/internal/work/workspace"
)

// An UndoRequest asks a server to take landed work back. It has no way to name a command.
type UndoRequest struct {
	Items      []string `json:"items" jsonschema:"ids, paths or refs of landed items"`
	Feedback   string   `json:"feedback,omitempty" jsonschema:"what was wrong, for whoever does it again"`
	Drop       bool     `json:"drop,omitempty" jsonschema:"cancel the items, in place of offering them again"`
	Dependents bool     `json:"dependents,omitempty" jsonschema:"also take back the landed items that depend on them"`
	NoCheck    bool     `json:"no_check,omitempty" jsonschema:"undo untested, which is refused where a check is configured"`
	DryRun     bool     `json:"dry_run,omitempty"`
}

// Undo is [undo.Undo] with the configured commands, which the request cannot get around.
func Undo(ctx context.Context, ws *workspace.Workspace, req UndoRequest) (*undo.Result, error) {
	if err := refuseSkippedCheck(ctx, ws, req.NoCheck); err != nil {
		return nil, err
	}
	result, err := undo.Undo(ctx, ws, undo.Request{
		Items: req.Items, Feedback: req.Feedback, Drop: req.Drop, Dependents: req.Dependents, NoCheck: req.NoCheck, DryRun: req.DryRun,
	})
	if err != nil {
		return nil, err
	}
	return result, workspace.Carried(result.Error)
}
