package briefing

import (
	"slices"

	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// shownSummaries bounds the other items whose summaries a prompt has.
const shownSummaries = 8

// writeChanges says what the item's blockers and siblings did, and what made its plan stale.
func (p prompt) writeChanges(chosen *backlog.Choice) {
	plan := chosen.Plan
	id := p.view.ID(chosen.Index)
	collisions := p.collisions(chosen)
	lines, others := changesSincePlan(p.view, chosen)
	for _, change := range collisions {
		lines = append(lines, describeChange(change.ID+" (which this work conflicts with)", change.Commit, change.Files))
	}
	if len(lines)+len(others) > 0 || chosen.Replan {
		p.note.Section("What changed since it was planned")
	}
	if chosen.Replan {
		p.note.Say("The plan is stale: " + plan.Why + ". Read `git diff " + plan.Facts.Base + " " + plain.Arg(p.view.Target.Ref) +
			"`, correct the page, and run " + api.Run("replan", id).String() + " before you change any code.")
	}
	if len(lines) > 0 {
		p.note.List("by_other_items", lines)
	}
	if len(others) > 0 {
		p.note.List("otherwise", others)
	}
	p.writeSummaries(chosen, collisions)
}

func describeChange(who, commit string, files []string) string {
	return who + ", in " + commit[:7] + ": " + plain.Some(files, 8)
}

// changesSincePlan words what the board's items have changed that matters to an item, the
// oldest first. others are the files that its plan relied on and that something else changed.
func changesSincePlan(v *backlog.View, chosen *backlog.Choice) (lines, others []string) {
	plan := chosen.Plan
	relied := slices.Concat(plan.Intersections, plan.Contracts)
	slices.Sort(relied)
	relied = slices.Compact(relied)
	blockers := v.IDs(v.Graph.Prerequisites(chosen.Index))
	files := relied
	if len(blockers) > 0 {
		files = plan.Facts.Changed
	}
	if len(files) == 0 {
		return nil, relied
	}
	byItems, changes := backlog.ChangedByItems(v, plan.Facts.Base, files)
	for _, change := range slices.Backward(changes) {
		who := change.ID
		shown := change.Files
		switch {
		case change.ID == v.ID(chosen.Index):
			who += " itself, before it was reopened"
		case slices.Contains(blockers, change.ID):
			who += " (a blocker)"
		default:
			shown = selection.Intersect(relied, slices.Sorted(slices.Values(change.Files)))
			if len(shown) == 0 {
				continue
			}
		}
		lines = append(lines, describeChange(who, change.Commit, shown))
	}
	return lines, slices.DeleteFunc(relied, func(file string) bool { return slices.Contains(byItems, file) })
}

// collisions returns what other items did to the files in which resumed work conflicts with
// the target. It is advice, so it is empty where git cannot tell.
func (p prompt) collisions(chosen *backlog.Choice) []pages.ItemChange {
	v := p.view
	files := p.catchUp.Conflicts
	if record := v.Records[chosen.Index]; len(files) == 0 && record.Conflicted() {
		files = record.Return.Files
	}
	if len(files) == 0 || chosen.State.Started == nil {
		return nil
	}
	fork, err := v.WS.Repo.MergeBase(v.Ctx, v.Inspector.Tip(chosen.State.Started.Holder), v.Target.SHA)
	if err != nil || fork == "" {
		return nil
	}
	_, changes := backlog.ChangedByItems(v, fork, files)
	return slices.DeleteFunc(changes, func(change pages.ItemChange) bool { return change.ID == v.ID(chosen.Index) })
}

// writeSummaries shows what was said of the work that an item builds on, or conflicts with.
func (p prompt) writeSummaries(chosen *backlog.Choice, collisions []pages.ItemChange) {
	v := p.view
	var ids []string
	relation := map[string]string{}
	add := func(id, how string) {
		if relation[id] == "" && len(ids) < shownSummaries {
			ids = append(ids, id)
			relation[id] = how
		}
	}
	for _, change := range collisions {
		add(change.ID, "which this work conflicts with, and whose feature has to stay")
	}
	blockers := v.Graph.Blockers(chosen.Index)
	for _, blocker := range blockers {
		add(v.ID(blocker), "a blocker")
	}
	if len(ids) == 0 || v.Target.SHA == "" {
		return
	}
	summaries, _ := testimony.Summaries(v.Ctx, v.WS.Repo, v.Target.SHA, ids) // the agent can still read the log
	for _, blocker := range blockers {
		if record := v.Records[blocker]; record != nil && record.Submission.Summary != "" {
			summaries[v.ID(blocker)] = record.Submission.Summary
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return summaries[id] == "" })
	if len(ids) > 0 {
		p.note.Section("What other agents say that they did")
	}
	for _, id := range ids {
		p.note.Say(id + ", " + relation[id] + ":")
		p.note.Quote(summaries[id])
	}
}
