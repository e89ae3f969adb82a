package edit

import (
	"context"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Replanned is the plans that were stamped anew, each with the drift that it had.
type Replanned struct {
	Items     []backlog.DriftReport `json:"items"`
	TargetRef string                `json:"target_ref"`
	TargetSHA string                `json:"target_sha"`
	Warnings  api.Warnings          `json:"warnings"`
}

// Replan stamps the named items, or with stale every open item whose plan is
// stale, with the target's tip.
func Replan(ctx context.Context, ws *workspace.Workspace, names []string, stale bool) (*Replanned, error) {
	if stale == (len(names) > 0) {
		return nil, api.Usage("replan takes items or --stale", "run %s, or %s", api.Run("replan", "ITEM"), api.Run("replan").With("stale"))
	}
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	if v.Target.SHA == "" {
		return nil, gitstore.ErrNoCommits
	}
	result := &Replanned{Items: []backlog.DriftReport{}, TargetRef: v.Target.Ref, TargetSHA: v.Target.SHA, Warnings: api.Warnings{}}
	edits, err := plansToStamp(v, names, &result.Warnings)
	if err != nil {
		return nil, err
	}
	for _, e := range edits {
		page := e.view.Page(e.index)
		drift := backlog.DriftOf(e.view, e.index, e.view.Judge(e.index), e.view.Content(e.index))
		if _, err := e.write(board.Edit{Changes: Stamp(v.Target, v.Now)}); err != nil {
			return nil, err
		}
		e.warnIfHeld()
		result.Items = append(result.Items, drift)
		result.Warnings = append(result.Warnings, e.warnings...)
		_ = ws.Repo.State().Journal().Log(ctx, state.Event{ // the page is stamped, and the journal only explains it
			At: v.Now, Event: "replanned", Actor: v.Caller, Path: page.Path, ID: page.Item.ID,
			Reason: "it was " + string(drift.Classification) + ": " + drift.Summary,
		})
	}
	return result, nil
}

// plansToStamp checks every item before any is changed. A named one that cannot
// be edited is an error, and one that was only found to be stale a warning.
func plansToStamp(v *backlog.View, names []string, w *api.Warnings) ([]*editing, error) {
	var items []int
	for _, name := range names {
		i, err := v.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(items, i) {
			items = append(items, i)
		}
	}
	if len(names) == 0 {
		for i := range v.Listing.Pages {
			if v.Page(i).Problem == nil && !v.Graph.Finished(i) && v.Judge(i).Classification == selection.Stale {
				items = append(items, i)
			}
		}
	}
	var edits []*editing
	for _, i := range items {
		e, err := beginIn(v, Named(v.Page(i).Path))
		switch {
		case err == nil:
			edits = append(edits, e)
		case len(names) > 0 || api.AsError(err).Kind != api.Refused:
			return nil, err
		default:
			w.Add(api.AsError(err).Reason, err.Error())
		}
	}
	return edits, nil
}
