package stack

import (
	"slices"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// Floor returns the footing on which work on some items is to start or go on. For most that is
// the bare target. It returns a Skip instead if they have to wait until their blockers have landed.
func Floor(v *backlog.View, items []int) (selection.Footing, *api.Skip) {
	var blockers []int
	for _, i := range items {
		blockers = append(blockers, v.StackedOn(i)...)
	}
	if len(blockers) == 0 {
		return selection.Footing{Commit: v.Target.SHA}, nil
	}
	floor, why, err := floorOn(v, items, blockers)
	if err != nil { // as when a landing takes a blocker's branch away just now
		why = "git cannot tell whether it can start on that work: " + err.Error()
	}
	if why == "" {
		return floor, nil
	}
	return floor, &api.Skip{
		ID: v.ID(items[0]), Reason: api.Reason(selection.OpenBlocker), Message: "it waits for " + plain.Some(v.IDs(blockers), 3) + " to land, since " + why,
	}
}

// floorOn merges the work on the blockers of some items into the target, or says why those are not to be built on that.
func floorOn(v *backlog.View, items, blockers []int) (floor selection.Footing, why string, err error) {
	works := queue.Of(v, blockers)
	for _, w := range works {
		sound, err := isSound(v, w)
		if err != nil || !sound {
			return floor, "the work on " + w.IDs()[0] + " may not land as it is", err
		}
	}
	floor, conflicts, err := floorOf(v, slices.Concat(mendsBeneath(v, works), works))
	if err != nil || len(conflicts) > 0 {
		return floor, "that work has conflicts in " + plain.Some(conflicts, 3), err
	}
	floor = floor.MadeFor(func(id string) bool { return slices.Contains(v.IDs(blockers), id) })
	var pages []string
	for _, i := range items {
		pages = append(pages, v.Page(i).Path)
	}
	if changed, err := changesPages(v, floor.Commit, pages); changed || err != nil {
		return floor, "that work changes this item's page", err
	}
	if added, err := addsObstacle(v, floor.Commit, items); added || err != nil {
		return floor, "that work adds something else for this item to wait for", err
	}
	return floor, "", nil
}

// mendsBeneath returns the work beneath some that has been finished again since they were built on it, and is sound.
func mendsBeneath(v *backlog.View, works []*queue.Work) (mends []*queue.Work) {
	for _, w := range works {
		for _, below := range w.Beneath {
			if slices.Contains(mends, below) || v.Inspector.Reaches(w.Tip, v.Inspector.Tip(below.Holder)) {
				continue
			}
			if sound, _ := isSound(v, below); sound { // otherwise the landing merges it in
				mends = append(mends, below)
			}
		}
	}
	return mends
}

// isSound reports whether nothing that can be found at once will return or hold some work.
func isSound(v *backlog.View, w *queue.Work) (bool, error) {
	firm, err := w.Firm()
	if !firm || len(w.Withdrawn) > 0 {
		return false, err
	}
	if !w.ByAgent() {
		return true, nil
	}
	commands, err := v.WS.Commands(v.Ctx)
	if err != nil {
		return false, err
	}
	on, err := AsBuilt(v, w.Stacked(), w.Tip)
	if on == nil {
		return false, err
	}
	j := &judge.Judge{View: v, Commands: commands, NoReview: true, Back: &queue.Returner{View: v, Results: queue.NewResults(nil), DryRun: true}}
	d, err := j.Open(w, on)
	if d == nil || err != nil {
		return false, err
	}
	c := j.Case(d)
	return len(c.Obstacles()) == 0 && c.Verdict != selection.Disapproved, nil
}

// Begin returns the stack of a new branch that is made on a floor.
func Begin(floor selection.Footing) selection.Stack {
	if len(floor.Supports) == 0 {
		return selection.Stack{}
	}
	return selection.Stack{}.Given(selection.Footing{}, floor)
}

// Resume returns the commit to merge into a record's branch, which is at tip, so that it goes on
// from a floor, and the stack that the branch then has. The merge takes out what the floor no longer has.
func Resume(v *backlog.View, record *selection.Record, tip string, floor selection.Footing) (merge string, stack selection.Stack, err error) {
	stand := v.Inspector.Stand(record, tip)
	if stand.Commit == "" {
		return floor.Commit, Begin(floor), nil
	}
	kept := stand.Supports
	if !stand.Lost {
		kept = unlanded(v, kept, tip)
	}
	var next selection.Footing
	for _, support := range kept {
		if support.ID != "" && v.FateOf(stand.Footing, support.ID) == backlog.SupportWithdrawn {
			support.ID = "" // this agent is told so, and the work need not come back for it
		}
		next.Add(support)
	}
	next.Add(floor.Supports...)
	stack = record.Submission.Stack
	if stand.Lost { // it stays so, and a landing looks for the copies
		next.Commit = stand.Commit
		return floor.Commit, stack.Given(selection.Footing{}, next), nil
	}
	next.Commit, err = cover(v, stand.Footing, floor.Commit)
	if next.Commit != floor.Commit {
		next.Add(selection.Support{Commit: next.Commit, Cover: true})
	}
	return next.Commit, stack.Given(stand.Footing, next), err
}
