package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Candidate is an item in the running. The caller of [Graph.Rank] fills in
// the exported fields.
type Candidate struct {
	Index    int
	Assigned bool // to the caller
	Overlaps bool // with another's live claim, or with work that has not landed
	Returned bool // its work came back
	// FilerPriority is zero for planned work. For a follow-up, which an agent filed, it is the priority of
	// that agent's item. The follow-up then ranks after all planned work of that priority, whatever its page says.
	FilerPriority int
	// OnlyUnlanded says that no live claim has a part in Overlaps. It changes the
	// [Graph.Rationale], and not the rank.
	OnlyUnlanded bool

	urgency, risk int8
	underWay      bool
	chain         int32
	unblocks      int32
}

func (c Candidate) isFollowUp() bool { return c.FilerPriority > 0 }

// Rank sorts candidates, best first: returned; assigned to the caller; priority, raised to
// that of the most urgent open item waiting on it; no follow-up; no overlap; manual order; a longer chain of
// items waiting on it; more items unblocked; a milestone under way; lower risk; id in natural order.
// A milestone is under way once one of its items is started or in claimed.
func (g *Graph) Rank(candidates []Candidate, claimed []int) {
	g.RankBest(candidates, claimed, len(candidates))
}

// RankBest is [Graph.Rank] for the first count places, of which there is at least one. The other
// candidates follow in no order, and sorting by [Graph.Compare] gives them theirs.
func (g *Graph) RankBest(candidates []Candidate, claimed []int, count int) {
	g.weigh(candidates, claimed)
	best := candidates[:min(count, len(candidates))]
	slices.SortFunc(best, g.Compare)
	for at := len(best); at < len(candidates); at++ {
		challenger := candidates[at]
		last := best[len(best)-1]
		if g.Compare(challenger, last) > 0 {
			continue
		}
		place, _ := slices.BinarySearchFunc(best, challenger, g.Compare)
		copy(best[place+1:], best[place:])
		best[place] = challenger
		candidates[at] = last
	}
}

// weigh fills in the fields of candidates that the graph knows.
func (g *Graph) weigh(candidates []Candidate, claimed []int) {
	underWay := map[string]bool{}
	for i := range g.items {
		item := &g.items[i]
		begun := item.Status == InProgress || item.Status == Done || item.Status.InReview()
		if begun && item.Milestone != "" {
			underWay[strings.ToLower(item.Milestone)] = true
		}
	}
	for _, i := range claimed {
		underWay[strings.ToLower(g.items[i].Milestone)] = true
	}
	for at := range candidates {
		c := &candidates[at]
		item := &g.items[c.Index]
		c.urgency = min(g.urgency[c.Index], int8(item.Priority))
		if c.FilerPriority > 0 {
			c.urgency = max(c.urgency, int8(c.FilerPriority))
			c.Assigned = false
		}
		c.risk = riskLevel(item.Risk)
		c.underWay = item.Milestone != "" && underWay[strings.ToLower(item.Milestone)]
		c.chain = g.chains[c.Index]
		c.unblocks = 0
		for _, waiter := range g.dependents.of(int32(c.Index)) {
			if !g.Finished(int(waiter)) {
				c.unblocks++
			}
		}
	}
}

// Compare is the order of [Graph.Rank], for candidates that it has ranked.
func (g *Graph) Compare(a, b Candidate) int {
	if order := g.compareMerit(a, b); order != 0 {
		return order
	}
	if order := compareNatural(g.items[a.Index].ID, g.items[b.Index].ID); order != 0 {
		return order
	}
	return cmp.Compare(a.Index, b.Index)
}

// measureChains finds, for each node of the graph of waiting, the most open items that have
// to be done one after another once it is. A parent is no link of its children's chains, since
// they do its work, but what waits on the parent is. A cycle is not followed round.
func (g *Graph) measureChains(waiting adjacency, nodes, ends []int32) {
	count := int32(len(g.items))
	g.chains = make([]int32, len(nodes))
	for at, end := range slices.Backward(ends) {
		begin := int32(0)
		if at > 0 {
			begin = ends[at-1]
		}
		longest := int32(0)
		for _, node := range nodes[begin:end] {
			longest = max(longest, g.chains[node])
		}
		for _, node := range nodes[begin:end] {
			for _, awaited := range waiting.of(node) {
				length := longest
				toOwnEntrance := node < count && awaited >= count
				if toOwnEntrance && !g.Finished(int(node)) {
					length++
				}
				g.chains[awaited] = max(g.chains[awaited], length)
			}
		}
	}
}

func (g *Graph) compareMerit(a, b Candidate) int {
	switch {
	case a.Returned != b.Returned:
		return firstIf(a.Returned)
	case a.Assigned != b.Assigned:
		return firstIf(a.Assigned)
	case a.urgency != b.urgency:
		return firstIf(a.urgency < b.urgency)
	case a.isFollowUp() != b.isFollowUp():
		return firstIf(b.isFollowUp())
	case a.Overlaps != b.Overlaps:
		return firstIf(b.Overlaps)
	}
	switch left, right := g.items[a.Index].Order, g.items[b.Index].Order; {
	case left != right:
		return firstIf(right == "" || left != "" && left < right)
	case a.chain != b.chain:
		return firstIf(a.chain > b.chain)
	case a.unblocks != b.unblocks:
		return firstIf(a.unblocks > b.unblocks)
	case a.underWay != b.underWay:
		return firstIf(a.underWay)
	}
	return cmp.Compare(a.risk, b.risk)
}

// Rationale says in a few words what earned a ranked candidate its place.
func (g *Graph) Rationale(c Candidate) string {
	item := &g.items[c.Index]
	var parts []string
	if c.Returned {
		parts = append(parts, "its work was returned")
	}
	if c.Assigned {
		parts = append(parts, "assigned to you")
	}
	switch {
	case c.isFollowUp():
		parts = append(parts, fmt.Sprintf("a follow-up, after planned work of priority %d", c.urgency))
	case int(c.urgency) < item.Priority:
		parts = append(parts, fmt.Sprintf("priority %d (raised from %d by what waits on it)", c.urgency, item.Priority))
	default:
		parts = append(parts, fmt.Sprintf("priority %d", item.Priority))
	}
	if c.chain > min(c.unblocks, 1) { // a chain of one adds nothing to "unblocks"
		parts = append(parts, "a chain of "+countOf(int(c.chain), "item")+" waits on it")
	}
	if c.unblocks > 0 {
		parts = append(parts, "unblocks "+countOf(int(c.unblocks), "item"))
	}
	switch {
	case c.Overlaps && c.OnlyUnlanded:
		parts = append(parts, "overlaps work that has not landed")
	case c.Overlaps:
		parts = append(parts, "overlaps a live claim")
	default:
		parts = append(parts, "no overlap with other work")
	}
	if item.Order != "" {
		parts = append(parts, "ranked by the board's order")
	}
	if c.underWay {
		parts = append(parts, "milestone "+item.Milestone+" is under way")
	}
	if item.Risk != "" {
		parts = append(parts, item.Risk+" risk")
	}
	return strings.Join(parts, ", ")
}

func firstIf(first bool) int {
	if first {
		return -1
	}
	return 1
}

// riskLevel counts a page that states no risk as medium.
func riskLevel(risk string) int8 {
	switch risk {
	case "low":
		return 0
	case "high":
		return 2
	default:
		return 1
	}
}

// compareNatural orders without case, and runs of digits by their value, so
// that task-9 comes before TASK-10.
func compareNatural(a, b string) int {
	for a != "" && b != "" {
		if isDigit(a[0]) && isDigit(b[0]) {
			var left, right string
			left, a = cutNumber(a)
			right, b = cutNumber(b)
			if len(left) != len(right) {
				return cmp.Compare(len(left), len(right))
			}
			if left != right {
				return strings.Compare(left, right)
			}
			continue
		}
		if left, right := lowerByte(a[0]), lowerByte(b[0]); left != right {
			return cmp.Compare(left, right)
		}
		a = a[1:]
		b = b[1:]
	}
	return cmp.Compare(len(a), len(b))
}

func cutNumber(text string) (digits, rest string) {
	begin := 0
	for begin < len(text) && text[begin] == '0' {
		begin++
	}
	end := begin
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[begin:end], text[end:]
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func lowerByte(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
