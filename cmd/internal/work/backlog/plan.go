package backlog

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// A Plan is a plan and the verdict on it.
type Plan struct {
	selection.Freshness
	Facts selection.Plan
}

// A planQuestion is all that a verdict depends on, within one reading.
type planQuestion struct {
	item            int
	acceptsSiblings bool
}

// Judge compares item i's plan with the target.
func (v *View) Judge(i int) Plan {
	if !v.derived {
		return v.judge(i) // a caller on its own seldom asks twice
	}
	question := planQuestion{i, v.WS.Config.Accept.Siblings != ""}
	if v.common.plans[question] == nil {
		v.common.plans[question] = new(v.judge(i))
	}
	return *v.common.plans[question]
}

func (v *View) judge(i int) Plan {
	page := v.Page(i)
	item := &page.Item
	plan := selection.Plan{Base: item.BaseSHA, PlannedAt: item.PlannedAt, Scope: item.Scope}
	switch {
	case plan.Base == "":
	case v.Target.SHA == "":
		plan.Unknown = gitstore.ErrNoCommits.Error()
	default:
		drift := v.WS.History.Drift(v.Ctx, plan.Base, v.Target.SHA, page.Path)
		plan.Unknown = drift.Unknown
		plan.Rebased = drift.Rebased
		plan.Commits = drift.Commits
		plan.Changed = drift.Files
		if drift.Unknown == "" {
			plan.Base = drift.Base
		}
		plan.ByBlockers = func(files []string) []string { return changedByBlockers(v, i, drift.Base, files) }
		if v.WS.Config.Accept.Siblings != "" {
			plan.BySiblings = func(files []string) ([]string, bool) {
				only, changes := ChangedByItems(v, drift.Base, files)
				return only, slices.ContainsFunc(changes, func(change pages.ItemChange) bool { return change.ID == item.ID })
			}
		}
	}
	thresholds := selection.Thresholds{Contracts: v.WS.Config.Contracts, Days: v.WS.Config.StaleAfterDays, Commits: v.WS.Config.StaleAfterCommits}
	return Plan{thresholds.Judge(plan, v.Now), plan}
}

// changedByBlockers returns no file when it cannot tell, so the plan is stale.
func changedByBlockers(v *View, i int, base string, files []string) []string {
	expected := v.Graph.Prerequisites(i)
	if v.wasUndone(i) {
		expected = append(expected, i) // its own work came and went
	}
	var blockers []pages.Blocker
	for _, blocker := range expected {
		blockers = append(blockers, pages.Blocker{ID: v.ID(blocker), Path: v.Page(blocker).Path})
	}
	if len(blockers) == 0 {
		return nil
	}
	if v.Listing.Ignored { // no commit finishes a page
		only, _ := changedBy(v, base, files, func(other int) bool { return slices.Contains(expected, other) })
		return only
	}
	theirs, err := v.WS.History.ChangedOnlyBy(v.Ctx, base, v.Target.SHA, files, blockers, isFinished)
	if err != nil {
		return nil
	}
	return theirs
}

func isFinished(item markdown.Item) bool { return selection.Status(item.Status).Finished() }

// ChangedByItems returns those of files that only the board's items changed since base,
// and what each item did. An item that was reopened is among them, for its own earlier
// work. It returns no file when it cannot tell.
func ChangedByItems(v *View, base string, files []string) (only []string, changes []pages.ItemChange) {
	return changedBy(v, base, files, func(int) bool { return true })
}

func changedBy(v *View, base string, files []string, counts func(int) bool) (only []string, changes []pages.ItemChange) {
	only, changes, _ = v.WS.History.ChangedByItems(v.Ctx, base, v.Target.SHA, files, func(name string) string {
		found := v.Graph.WithID(name)
		if len(found) == 0 { // it may be a commit, and to find its note takes a file
			found = v.Graph.WithID(cmp.Or(progress.MergedAs(v.WS.Repo, name), name))
		}
		if len(found) > 0 && counts(found[0]) {
			return v.ID(found[0])
		}
		return ""
	}, isFinished)
	return only, changes
}

// words is the verdict as it stands in a sentence.
func (j Plan) words() string {
	return strings.ReplaceAll(string(j.Classification), "_", " ") + ": " + j.Why
}

// Brief is the verdict as callers see it.
func (j Plan) Brief() api.Freshness {
	f := api.Freshness{Classification: j.Classification, Summary: j.Why, PlannedAgeDays: j.AgeDays}
	if j.Classification != selection.NotVerified {
		f.CommitsSince = new(j.Facts.Commits)
	}
	return f
}
