package backlog

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// DriftReport is all that happened on the target after an item was planned.
type DriftReport struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	api.Freshness
	PlannedBase   string                    `json:"planned_base_sha"`
	TargetRef     string                    `json:"target_ref"`
	TargetSHA     string                    `json:"target_sha"`
	ChangedFiles  []string                  `json:"changed_files"`
	Intersections []string                  `json:"intersections"`
	MaterialDrift []selection.MaterialDrift `json:"material_drift"`
	Conflicts     []api.Conflict            `json:"conflict_risks"`
	Reasons       []string                  `json:"reasons"`
	// CriteriaChanged means that the acceptance criteria changed after the item was planned.
	CriteriaChanged bool `json:"-"`
	// Error is set for a plan that could not be checked.
	*api.Error
}

// Drift compares an item's planned base with the target's tip.
func Drift(ctx context.Context, ws *workspace.Workspace, name string) (*DriftReport, error) {
	ledger, tip, err := ReadLeasesAndTarget(ctx, ws)
	if err != nil {
		return nil, err
	}
	ws.History.ReadAhead(ctx, tip)
	v, err := ReadAt(ctx, ws, ledger, tip)
	if err != nil {
		return nil, err
	}
	i, err := v.Find(name)
	if err != nil {
		return nil, err
	}
	if page := v.Page(i); page.Problem != nil {
		return nil, api.PageFailure(page.Path, page.Problem)
	}
	drift := DriftOf(v, i, v.Judge(i), v.Content(i))
	if drift.Classification == selection.NotVerified {
		drift.Error = api.Fail(api.Unverified, api.Reason(selection.NotVerified), "the plan of "+drift.ID+" cannot be checked: "+drift.Summary,
			"review the plan against today's code, then confirm it with %s", api.Run("replan", drift.ID))
	}
	return &drift, nil
}

// DriftOf reports on item i in full. content is its page.
func DriftOf(v *View, i int, j Plan, content []byte) DriftReport {
	item := &v.Page(i).Item
	d := DriftReport{
		ID: item.ID, Path: v.Page(i).Path, Freshness: j.Brief(),
		PlannedBase: item.BaseSHA, TargetRef: v.Target.Ref, TargetSHA: v.Target.SHA,
		ChangedFiles: api.OrEmpty(j.Facts.Changed), Intersections: api.OrEmpty(j.Intersections),
		Conflicts: conflictsOf(v, i), Reasons: []string{j.Why},
	}
	d.MaterialDrift = j.Material(j.Facts.Changed, len(d.Conflicts) > 0)
	if j.Facts.Rebased {
		d.Reasons = append(d.Reasons, "the planned base "+item.BaseSHA+" was lost, as in a rebase, so the comparison starts at "+
			j.Facts.Base+", the commit that added that base to the page")
	}
	if len(j.Contracts) > 0 {
		d.Reasons = append(d.Reasons, "a file listed under `contracts` in the config changed: "+plain.Some(j.Contracts, 3))
	}
	if ref := item.BaseRef; ref != "" && v.Target.SHA != "" && !namesTarget(v, ref) {
		d.Reasons = append(d.Reasons, "planned_base_ref is "+ref+", which is not the target "+v.Target.Branch)
	}
	d.CriteriaChanged = criteriaChanged(v, i, content)
	if d.CriteriaChanged {
		d.Reasons = append(d.Reasons, "the acceptance criteria changed after the item was planned")
	}
	return d
}

func namesTarget(v *View, ref string) bool {
	for _, prefix := range []string{"refs/heads/", "refs/remotes/", v.Target.Remote + "/", "origin/"} {
		ref = strings.TrimPrefix(ref, prefix)
	}
	return ref == v.Target.Branch
}

// criteriaChanged ignores boxes being ticked: that is progress, not a new plan.
func criteriaChanged(v *View, i int, content []byte) bool {
	page := v.Page(i)
	copies := v.WS.Board.Copies(v.Ctx)
	plannedOnTarget := page.Item.BaseSHA != "" && page.OnTarget
	if !plannedOnTarget || copies == nil || content == nil {
		return false
	}
	stamped, found, err := copies.Stamped(v.Ctx, v.Target.SHA, page.Path, page.Item.BaseSHA)
	return err == nil && found && !slices.EqualFunc(CriteriaOf(stamped), CriteriaOf(content), func(a, b api.Criterion) bool {
		return a.Text == b.Text
	})
}
