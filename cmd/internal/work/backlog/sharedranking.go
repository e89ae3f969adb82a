package backlog

import (
	"slices"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// A commonRanking is the whole board in the order that it has for somebody who holds nothing.
// A caller's own order differs from it in few items, so only those are ranked again.
type commonRanking struct {
	order []selection.Candidate
	// place has each item's position in order.
	place []int32
	// hindered has, for each holder, the items with a planned file that only this holder's claims overlap.
	hindered map[string][]int
	// personal are the items that are ranked again for everybody.
	personal []int
}

func newCommonRanking(v *View) *commonRanking {
	stranger := v.as(workspace.Identity{})
	all := make([]int, len(v.Listing.Pages))
	for i := range all {
		all[i] = i
	}
	r := &commonRanking{
		order: stranger.sorted(all), place: make([]int32, len(all)), hindered: map[string][]int{},
		personal: slices.Concat(v.Recorded(), v.Concerning(stranger.Caller)),
	}
	soleHolders := map[string]string{}
	for at, candidate := range r.order {
		r.place[candidate.Index] = int32(at)
		if !candidate.Overlaps {
			continue
		}
		for _, entry := range ExpectedFiles(&v.Page(candidate.Index).Item) {
			holder, known := soleHolders[entry]
			if !known {
				holder = othersOf(stranger).soleHolder(entry)
				soleHolders[entry] = holder
			}
			if holder != "" {
				r.hindered[holder] = append(r.hindered[holder], candidate.Index)
			}
		}
	}
	return r
}

// soleHolder returns the actor whose live claims overlap an entry of a plan, or "" if there are none or several.
func (o *others) soleHolder(entry string) string {
	sole := ""
	for at := range o.live.Claims([]string{entry}) {
		actor := o.list[at].holder.Actor
		if sole != "" && sole != actor {
			return ""
		}
		sole = actor
	}
	return sole
}

// orderFor returns the whole board in the order that it has for the caller of v. Nobody may change the result.
func (r *commonRanking) orderFor(v *View) []selection.Candidate {
	suspects := slices.Concat(r.personal, r.hindered[v.Caller], v.Concerning(v.Caller))
	slices.Sort(suspects)
	var moved []selection.Candidate
	for _, i := range slices.Compact(suspects) {
		candidate := r.order[r.place[i]]
		v.personalize(&candidate)
		if candidate != r.order[r.place[i]] {
			moved = append(moved, candidate)
		}
	}
	slices.SortFunc(moved, v.Graph.Compare)
	if len(moved) == 0 {
		return r.order
	}
	isMoved := make([]bool, len(r.order))
	for _, candidate := range moved {
		isMoved[candidate.Index] = true
	}
	order := make([]selection.Candidate, 0, len(r.order))
	rest := r.order
	keep := func(count int) {
		for _, candidate := range rest[:count] {
			if !isMoved[candidate.Index] {
				order = append(order, candidate)
			}
		}
		rest = rest[count:]
	}
	for _, candidate := range moved {
		before, _ := slices.BinarySearchFunc(rest, candidate, v.Graph.Compare)
		keep(before)
		order = append(order, candidate)
	}
	keep(len(rest))
	return order
}

// pickRanked is [View.sorted] with no sorting, for a view that shares its reading.
func (v *View) pickRanked(items []int) []selection.Candidate {
	if v.common.ranking == nil {
		v.common.ranking = newCommonRanking(v)
	}
	if v.ranking == nil {
		v.ranking = v.common.ranking.orderFor(v)
	}
	wanted := make([]bool, len(v.ranking))
	for _, i := range items {
		wanted[i] = true
	}
	ranked := make([]selection.Candidate, 0, len(items))
	for at := range v.ranking {
		if wanted[v.ranking[at].Index] {
			ranked = append(ranked, v.ranking[at])
		}
	}
	return ranked
}
