package backlog

import (
	"math"
	"slices"

	"pullwork/selection"
)

// mostSupports bounds the unlanded items that one is built on, so that its record stays small.
const mostSupports = 32

// AllowStacking makes ready each item that waits only for finished work, if at most depth
// levels of unlanded work would lie beneath it. It goes by the records alone.
func (v *View) AllowStacking(depth int) {
	if depth == 0 || len(v.stacked) > 0 {
		return
	}
	bearing := map[int]bool{}
	heights := map[int]int{}
	for i := range v.Records {
		if v.canBear(i) && v.height(i, heights) <= depth {
			bearing[i] = true
		}
	}
	if len(bearing) == 0 {
		return
	}
	v.stacked = map[int][]int{}
	for i := range v.Listing.Pages {
		if !v.Graph.WaitsForOthers(i) || v.Graph.Finished(i) {
			continue
		}
		awaited := v.Graph.Awaited(i)
		unfit := func(j int) bool { return !bearing[j] || !v.mayBuildOn(i, j) }
		if len(awaited) > 0 && !slices.ContainsFunc(awaited, unfit) && len(v.withSupports(awaited)) <= mostSupports {
			v.stacked[i] = awaited
			v.Graph.IgnoreBlockers(i, func(int) bool { return true })
		}
	}
	clear(v.states)
}

// StackedOn returns the items with unlanded work that item i is ready only on top of. It is nil for most.
func (v *View) StackedOn(i int) []int { return v.stacked[i] }

// canBear reports whether item i has finished work in this clone that is likely to land, as is all beneath it.
func (v *View) canBear(i int) bool {
	st := v.State(i)
	if st.Phase != selection.PhaseFinished || st.Unlanded == nil {
		return false
	}
	finish := st.Unlanded
	wanted := finish.Status == selection.Done || finish.Status.InReview()
	if !wanted || !v.Inspector.OwnBranch(finish.Holder) || v.WS.InOtherClone(finish.Holder) {
		return false
	}
	return !slices.ContainsFunc(v.withSupports([]int{i}), v.isStuck)
}

// isStuck reports whether the work on an open item is neither on its way to the target nor being mended.
func (v *View) isStuck(i int) bool {
	record := v.Records[i]
	if record == nil || record.Failure() != "" || record.Submission.Held != nil {
		return true
	}
	st := v.State(i)
	if st.Phase == selection.PhaseStranded || st.Phase == selection.PhaseAsking {
		return true
	}
	return st.Unlanded == nil && record.Return == nil
}

// mayBuildOn reports whether item i may start on the work of one that it waits for.
func (v *View) mayBuildOn(i, awaited int) bool {
	if slices.Contains(v.BuiltOn(v.Records[awaited]), i) {
		return false
	}
	// Until a person accepts a child, its parent cannot be told to have no work of its own.
	parent, isChild := v.Graph.Parent(awaited)
	return !isChild || parent != i || v.State(awaited).Unlanded.Status == selection.Done
}

// height counts the levels of unlanded work from item i down. known has those that have been counted.
func (v *View) height(i int, known map[int]int) int {
	if height, counted := known[i]; counted {
		return height
	}
	known[i] = math.MaxInt16 // work that is built on itself is too high for any stack
	most := 0
	for _, below := range v.BuiltOn(v.Records[i]) {
		most = max(most, v.height(below, known))
	}
	known[i] = most + 1
	return most + 1
}

// BuiltOn returns the open items whose work a record's branch was last given. record may be nil.
func (v *View) BuiltOn(record *selection.Record) (items []int) {
	if record == nil {
		return nil
	}
	for _, id := range record.Submission.Stack.Last().IDs() {
		items = append(items, v.Graph.WithID(id)...)
	}
	return slices.DeleteFunc(items, v.Graph.Finished)
}

// withSupports returns some items and all that they are built on, each once.
func (v *View) withSupports(items []int) []int {
	all := slices.Clone(items)
	for _, i := range items {
		all = append(all, v.BuiltOn(v.Records[i])...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// BuiltOnBlockers reports whether item i's branch was given the work of all that the item waits for.
func (v *View) BuiltOnBlockers(i int) bool {
	given := v.BuiltOn(v.Records[i])
	return len(given) > 0 && !slices.ContainsFunc(v.Graph.Awaited(i), func(j int) bool { return !slices.Contains(given, j) })
}

// sharesStack reports whether item i is or would be built on other work, or that on it. Such work cannot collide.
func (v *View) sharesStack(i int, other *selection.Record) bool {
	j, listed := v.ItemOf[other]
	if !listed {
		return false
	}
	beneath := slices.Concat(v.withSupports(v.stacked[i]), v.BuiltOn(v.Records[i]))
	return slices.Contains(beneath, j) || slices.Contains(v.BuiltOn(other), i)
}

// On returns the view that would be if the target were at another commit.
func (v *View) On(commit string) (*View, error) {
	if commit == v.Target.SHA {
		return v, nil
	}
	tip := v.Target
	tip.SHA = commit
	return ReadAt(v.Ctx, v.WS, v.Ledger, tip)
}

// SupposeUnblocked takes every item as if all that it waits for had landed, for a forecast.
func (v *View) SupposeUnblocked() {
	v.stacked = map[int][]int{}
	for i := range v.Listing.Pages {
		if v.Graph.WaitsForOthers(i) && !v.Graph.Finished(i) {
			v.stacked[i] = v.Graph.Awaited(i)
			v.Graph.IgnoreBlockers(i, func(int) bool { return true })
		}
	}
	clear(v.states)
}
