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

// An UndoOnTerms is the request of a caller that may have been shown the board's [Terms].
type UndoOnTerms struct {
	UndoRequest
	TermsTag string `json:"terms_tag,omitempty" jsonschema:"the tag of the board's landing.terms, to undo on those terms; without it only the config counts"`
}

// Undo is [undo.Undo] with the configured commands or the board's [Terms], which the request cannot get around.
func Undo(ctx context.Context, ws *workspace.Workspace, req UndoOnTerms) (*undo.Result, error) {
	run, err := adoptTerms(ctx, ws, req.TermsTag)
	if err != nil {
		return nil, err
	}
	if err := refuseSkippedCheck(ctx, ws, req.NoCheck); err != nil {
		return nil, err
	}
	result, err := undo.Undo(ctx, ws, undo.Request{
		Items: req.Items, Feedback: req.Feedback, Drop: req.Drop, Dependents: req.Dependents, NoCheck: req.NoCheck, DryRun: req.DryRun,
		Push: run.Push, ByPull: run.PR,
	})
	if err != nil {
		return nil, err
	}
	return result, workspace.Carried(result.Error)
}
