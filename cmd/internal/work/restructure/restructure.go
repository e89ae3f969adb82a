package restructure

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/moves"
	"pullwork/gitstore/state"
)

// A Request asks for a move or a merge.
type Request struct {
	From, To string
	DryRun   bool
}

// Result is a plan that was carried out, undone, or on a dry run only made.
type Result struct {
	// Status is "done", "undone" or "planned".
	Status string  `json:"status"`
	Moves  []Moved `json:"moves"`
	// Edited are the files whose content changes, by their new paths.
	Edited []string `json:"edited"`
	// Links is empty when a stored plan is finished or undone.
	Links    []Relinked   `json:"links"`
	Warnings api.Warnings `json:"warnings"`
}

// Moved is a file that gets a new name, or is merged into another.
type Moved = moves.FileMove

// Relinked is one link that changes. Path is its file before the move, and an
// empty To means that the link goes.
type Relinked struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	From string `json:"from"`
	To   string `json:"to"`
}

// The statuses of a restructuring.
const (
	Done    = "done"
	Undone  = "undone"
	Planned = "planned"
)

var resumeHint = api.Advise("finish it with %s, or undo it with %s", api.Run("mv").With("continue"), api.Run("mv").With("abort"))

// Move renames a page, or a folder or other file of the board, and rewrites
// the links to it and from it.
func Move(ctx context.Context, ws *workspace.Workspace, req Request) (*Result, error) {
	return run(ctx, ws, "mv", req, (*planner).chooseMoves)
}

// Merge joins one page to another, and points its links there.
func Merge(ctx context.Context, ws *workspace.Workspace, req Request) (*Result, error) {
	return run(ctx, ws, "merge", req, (*planner).chooseMerge)
}

func run(ctx context.Context, ws *workspace.Workspace, name string, req Request, choose func(*planner, string, string) error) (*Result, error) {
	files, err := board.FilesOf(ws.Board, name)
	if err != nil {
		return nil, err
	}
	holder, err := ws.Holder(ctx)
	if err != nil {
		return nil, err
	}
	if !req.DryRun {
		unlock, err := ws.Repo.State().LockPages(ctx)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	if failure := Unfinished(ctx, ws); failure != nil {
		return nil, failure
	}
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	plan := &moves.Plan{Root: v.Listing.Root, Command: api.Run(name, req.From, req.To).String(), Holder: holder, At: v.Now}
	p := &planner{view: v, dialect: files.Dialect(), plan: plan}
	if err := choose(p, req.From, req.To); err != nil {
		return nil, err
	}
	if err := p.checkSupervised(); err != nil {
		return nil, err
	}
	if err := p.checkRecords(); err != nil {
		return nil, err
	}
	if err := p.relink(); err != nil {
		return nil, err
	}
	if req.DryRun {
		return describePlan(Planned, plan, p.links, p.warnings), nil
	}
	if err := carryOut(ctx, ws, plan); err != nil {
		return nil, err
	}
	return describePlan(Done, plan, p.links, p.warnings), nil
}

// carryOut applies a new plan, and takes it back if a step fails.
func carryOut(ctx context.Context, ws *workspace.Workspace, plan *moves.Plan) error {
	if err := moves.NewStore(ws.Repo.State()).Save(plan); err != nil {
		return err
	}
	if err := guard(ctx, ws, plan, plan.Moves); err != nil {
		return errors.Join(err, moves.NewStore(ws.Repo.State()).Drop(plan))
	}
	if err := moves.NewStore(ws.Repo.State()).Apply(plan); err != nil {
		if _, undoErr := undo(ctx, ws, plan); undoErr != nil {
			return stepFailure(plan, err, resumeHint)
		}
		return stepFailure(plan, err, api.Advise("nothing was changed; fix that, then run it again"))
	}
	return conclude(ctx, ws, plan, true)
}

func undo(ctx context.Context, ws *workspace.Workspace, plan *moves.Plan) (kept []string, err error) {
	kept, err = moves.NewStore(ws.Repo.State()).Revert(plan)
	if err != nil {
		return nil, stepFailure(plan, err, api.Advise("fix that, then run %s again", api.Run("mv").With("abort")))
	}
	return kept, conclude(ctx, ws, plan, false)
}

// conclude puts the records where the files now are, and only then drops the plan.
func conclude(ctx context.Context, ws *workspace.Workspace, plan *moves.Plan, applied bool) error {
	if err := renameRecords(ctx, ws, plan, applied); err != nil {
		failure := *api.AsError(err)
		failure.Hint = api.Advise("the files have changed, but not their leases; %s", resumeHint)
		return &failure
	}
	return moves.NewStore(ws.Repo.State()).Drop(plan)
}

func stepFailure(plan *moves.Plan, err error, hint api.Hint) *api.Error {
	if errors.Is(err, moves.ErrEditedSince) {
		return api.Fail(api.Refused, api.ReasonPageChanged, plan.Command+" stopped: "+err.Error(), "%s", hint)
	}
	return api.Fail(api.Internal, api.ReasonWriteFailed, plan.Command+" stopped: "+err.Error(), "%s", hint)
}

// Continue carries out the rest of an interrupted move or merge.
func Continue(ctx context.Context, ws *workspace.Workspace) (*Result, error) {
	return resumePlan(ctx, ws, func(plan *moves.Plan) (*Result, error) {
		if err := guard(ctx, ws, plan, plan.Moves); err != nil {
			return nil, err
		}
		if err := moves.NewStore(ws.Repo.State()).Apply(plan); err != nil {
			return nil, stepFailure(plan, err, api.Advise("undo it with %s, which keeps later edits, then run it again", api.Run("mv").With("abort")))
		}
		return describePlan(Done, plan, nil, nil), conclude(ctx, ws, plan, true)
	})
}

// Abort takes back an interrupted move or merge, except in files
// that have been edited since.
func Abort(ctx context.Context, ws *workspace.Workspace) (*Result, error) {
	return resumePlan(ctx, ws, func(plan *moves.Plan) (*Result, error) {
		var started []Moved
		for _, move := range plan.Moves {
			if !board.Exists(plan.Root, move.From) {
				started = append(started, move)
			}
		}
		if err := guard(ctx, ws, plan, started); err != nil {
			return nil, err
		}
		kept, err := undo(ctx, ws, plan)
		var warnings api.Warnings
		for _, path := range kept {
			warnings.Add(api.ReasonPageChanged, path+" was changed after the plan was made, so its text stays as it is; check its links")
		}
		return describePlan(Undone, plan, nil, warnings), err
	})
}

func resumePlan(ctx context.Context, ws *workspace.Workspace, do func(*moves.Plan) (*Result, error)) (*Result, error) {
	if _, err := ws.Identity(ctx); err != nil {
		return nil, err
	}
	unlock, err := ws.Repo.State().LockPages(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	plan, err := storedPlan(ctx, ws)
	if err != nil {
		return nil, err
	} else if plan == nil {
		return nil, api.Fail(api.NotFound, api.ReasonNoRestructure, "no move or merge was interrupted in this worktree", "")
	}
	return do(plan)
}

// Unfinished is nil unless this worktree has a move or merge that has not ended.
func Unfinished(ctx context.Context, ws *workspace.Workspace) *api.Error {
	plan, err := storedPlan(ctx, ws)
	if err != nil {
		return api.AsError(err)
	} else if plan == nil {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonRestructureUnfinished, plan.Command+" by "+plan.Holder.Actor+" was interrupted", "%s", resumeHint)
}

func storedPlan(ctx context.Context, ws *workspace.Workspace) (*moves.Plan, error) {
	files, ok := ws.Board.(board.Files)
	if !ok {
		return nil, nil
	}
	plan, err := moves.NewStore(ws.Repo.State()).Load(files.Root(ctx))
	if errors.Is(err, state.ErrDamaged) {
		return nil, api.Fail(api.Unverified, api.ReasonRestructureUnreadable, "the plan of an interrupted move cannot be read: "+err.Error(),
			"see what it did with `git status`, then delete that file")
	}
	return plan, err
}

func describePlan(status string, plan *moves.Plan, links []Relinked, warnings api.Warnings) *Result {
	result := &Result{Status: status, Moves: plan.Moves, Edited: []string{}, Links: api.OrEmpty(links), Warnings: api.OrEmpty(warnings)}
	for _, edit := range plan.Edits {
		if !edit.Remove {
			result.Edited = append(result.Edited, edit.Path)
		}
	}
	return result
}
