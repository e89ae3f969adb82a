package selection

// Never is the wave of an item that finishing other items does not make ready.
const Never = -1

// Waves returns for each item its wave: 1 if it is ready, and else one more than the last
// of those that it waits on. A finished item has 0. An item has [Never] if it has any other
// obstacle, if withheld accepts it, or if it waits on such a one.
func (g *Graph) Waves(withheld func(item int) bool) []int {
	w := waves{graph: g, withheld: withheld, own: make([]int, len(g.items)), entrances: map[int32]int{}}
	for i := range g.items {
		w.of(int32(i))
	}
	return w.own
}

// waves works out each wave once. It never goes round a cycle, since that is an obstacle.
type waves struct {
	graph    *Graph
	withheld func(item int) bool
	// own is 0 while it is unknown. entrances has the last wave among the blockers of an item and its ancestors.
	own       []int
	entrances map[int32]int
}

func (w *waves) of(i int32) int {
	g := w.graph
	if w.own[i] != 0 || g.Finished(int(i)) {
		return w.own[i]
	}
	w.own[i] = Never
	if g.obstacles[i]&^(openBlocker|openChildren) != 0 || w.withheld(int(i)) {
		return Never
	}
	if last := w.lastOf(w.entrance(i), g.children.of(i)); last != Never {
		w.own[i] = last + 1
	}
	return w.own[i]
}

func (w *waves) entrance(i int32) int {
	if last, known := w.entrances[i]; known {
		return last
	}
	w.entrances[i] = Never
	inherited := 0
	if parent := w.graph.parent[i]; parent != noParent {
		inherited = w.entrance(parent)
	}
	last := w.lastOf(inherited, w.graph.blockers.of(i))
	w.entrances[i] = last
	return last
}

// lastOf returns the latest of a wave and those of some items.
func (w *waves) lastOf(last int, items []int32) int {
	for _, i := range items {
		wave := w.of(i)
		if last == Never || wave == Never {
			return Never
		}
		last = max(last, wave)
	}
	return last
}
