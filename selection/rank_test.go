package selection

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheLongestChainGoesFirstAmongEquals(t *testing.T) {
	const broad, deep = 0, 1
	for name, c := range map[string]struct {
		change func(items []Item, candidates []Candidate)
		first  int
	}{
		"over more dependents":   {func([]Item, []Candidate) {}, deep},
		"not over priority":      {func(items []Item, _ []Candidate) { items[broad].Priority = 1 }, broad},
		"not over manual order":  {func(items []Item, _ []Candidate) { items[broad].Order = "1" }, broad},
		"not over assignment":    {func(_ []Item, c []Candidate) { c[broad].Assigned = true }, broad},
		"not over returned work": {func(_ []Item, c []Candidate) { c[broad].Returned = true }, broad},
		"not if it overlaps":     {func(_ []Item, c []Candidate) { c[deep].Overlaps = true }, broad},
		"not if it is cut":       {func(items []Item, _ []Candidate) { items[len(items)-1].Status = Cancelled }, broad},
	} {
		var items []Item
		for _, link := range []string{"a", "b", "a1 a", "a2 a", "a3 a", "b1 b", "b2 b1"} {
			names := strings.Fields(link)
			items = append(items, Item{ID: names[0], Status: Todo, Priority: 3, BlockedBy: names[1:]})
		}
		candidates := []Candidate{{Index: broad}, {Index: deep}}
		c.change(items, candidates)
		g := graphOf(items)
		g.Rank(candidates, nil)
		why := g.Rationale(candidates[0])
		if candidates[0].Index != c.first || strings.Contains(why, "a chain of 2 items waits on it") != (c.first == deep) {
			t.Errorf("%s: %s is first, for %s", name, items[candidates[0].Index].ID, why)
		}
	}
}

// chain searches a board that has no cycle.
func (o oracle) chain(i int) (longest int) {
	for _, waiter := range o.open(func(int) bool { return true }) {
		if slices.Contains(o.blockers(waiter), i) {
			longest = max(longest, 1+o.chain(waiter))
		}
		if slices.Contains(o.children(waiter), i) {
			longest = max(longest, o.chain(waiter))
		}
	}
	return longest
}

func TestChainsAgreeWithAnOracle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := oracle(drawBoard(t))
		for i := range o { // it drops the links of items in cycles, one item at a time
			if g := graphOf(o); g.Obstacles(i).Has(Cycle) {
				o[i].BlockedBy = nil
				o[i].Blocks = nil
				o[i].Parent = ""
			}
		}
		g := graphOf(o)
		if len(o.open(func(i int) bool { return g.Obstacles(i).Has(Cycle) })) > 0 {
			t.Skip("a cycle is left")
		}
		for _, i := range o.open(func(int) bool { return true }) {
			if want := o.chain(i); int(g.chains[i]) != want {
				t.Fatalf("t%d: a chain of %d, want %d", i, g.chains[i], want)
			}
		}
	})
}

func TestRankingTheBestPutsTheSameOnesFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var items []Item
		var all []Candidate
		for i, id := range rapid.SliceOfN(rapid.StringMatching(`[ab][0-9]{1,2}`), 0, 30).Draw(t, "ids") {
			items = append(items, Item{ID: id, Status: Todo, Priority: rapid.IntRange(1, 3).Draw(t, "priority")})
			all = append(all, Candidate{Index: i, Overlaps: rapid.Bool().Draw(t, "overlaps")})
		}
		count := rapid.IntRange(1, 35).Draw(t, "count")
		g := graphOf(items)
		best := slices.Clone(all)
		g.Rank(all, nil)
		g.RankBest(best, nil, count)
		count = min(count, len(all))
		slices.SortFunc(best[count:], g.Compare)
		if !slices.Equal(best, all) {
			t.Fatalf("the best %d and the rest are %v, and the whole order is %v", count, best, all)
		}
	})
}
