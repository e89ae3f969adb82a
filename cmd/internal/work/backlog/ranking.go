package backlog

import (
	"pullwork/markdown"
	"pullwork/selection"
)

// ExpectedFiles is what work on the item will change.
func ExpectedFiles(item *markdown.Item) []string {
	if len(item.Expected) > 0 {
		return item.Expected
	}
	return item.Scope
}

// Rank orders items as selection offers them.
func (v *View) Rank(items []int) []selection.Candidate { return v.RankBest(items, len(items)) }

// RankBest is [View.Rank] for the first count places, as [selection.Graph.RankBest] has it.
func (v *View) RankBest(items []int, count int) []selection.Candidate {
	knowsMore := v.others != nil && v.others.widened
	if v.derived && !knowsMore && len(items) > 1 {
		return v.pickRanked(items)
	}
	return v.sortedBest(items, count)
}

func (v *View) sorted(items []int) []selection.Candidate { return v.sortedBest(items, len(items)) }

func (v *View) sortedBest(items []int, count int) []selection.Candidate {
	candidates := make([]selection.Candidate, len(items))
	for at, i := range items {
		candidates[at] = selection.Candidate{Index: i, Returned: v.Records[i].Returned() != nil, FilerPriority: v.FollowUps[i]}
		v.personalize(&candidates[at])
	}
	var claimed []int
	for i, record := range v.Records {
		if record.Lease.Live(v.Now) {
			claimed = append(claimed, i)
		}
	}
	v.Graph.RankBest(candidates, claimed, count)
	return candidates
}

// personalize sets all of a candidate that depends on the caller.
func (v *View) personalize(candidate *selection.Candidate) {
	i := candidate.Index
	candidate.Assigned = v.WS.Policy.Among(v.Caller, v.Page(i).Item.Assignees)
	candidate.Overlaps, candidate.OnlyUnlanded = overlaps(v, i)
}
