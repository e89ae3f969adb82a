package selection

import "slices"

// A Graph is a board's items, joined by their blockers and parents. Items are
// named by their index in the slice given to [NewGraph]. Building one is linear
// in the size of the board. It is not safe for concurrent use.
type Graph struct {
	items []Item
	names *names

	blockers, dependents, children adjacency
	parent                         []int32
	unknown                        map[int32][]string

	obstacles []Obstacles
	urgency   []int8
	chains    []int32
}

const noParent = -1

// NewGraph joins items, whose pages are under the folder board. Two ids are the
// same when key maps them to the same text.
func NewGraph(items []Item, board string, key func(id string) string) *Graph {
	g := &Graph{
		items:   items,
		names:   newNames(items, board, key),
		parent:  make([]int32, len(items)),
		unknown: map[int32][]string{},
	}
	var waits, family []edge
	var found []int32
	for index := range items {
		i := int32(index)
		page := items[index].Path
		g.parent[i] = noParent
		for _, earlier := range items[index].After {
			for _, blocker := range g.names.appendMatches(found[:0], earlier, page) {
				waits = append(waits, edge{i, blocker})
			}
		}
		for version := &items[i]; version != nil; version = version.Other {
			for _, text := range version.BlockedBy {
				found = g.names.appendLinked(found[:0], text, page)
				if len(found) == 0 && !slices.Contains(g.unknown[i], text) {
					g.unknown[i] = append(g.unknown[i], text)
				}
				for _, blocker := range found {
					waits = append(waits, edge{i, blocker})
				}
			}
			for _, text := range version.MaybeBlockedBy {
				found = g.names.appendLinked(found[:0], text, page)
				for _, blocker := range found {
					if blocker != i {
						waits = append(waits, edge{i, blocker})
					}
				}
			}
			for _, text := range version.Blocks {
				found = g.names.appendLinked(found[:0], text, page)
				for _, waiter := range found {
					waits = append(waits, edge{waiter, i})
				}
			}
			if version.Parent != "" && g.parent[i] == noParent {
				found = g.names.appendLinked(found[:0], version.Parent, page)
				if len(found) > 0 {
					g.parent[i] = found[0]
					family = append(family, edge{found[0], i})
				}
			}
		}
	}
	g.blockers = newAdjacency(len(items), waits)
	g.children = newAdjacency(len(items), family)
	for i, wait := range waits {
		waits[i] = edge{wait.to, wait.from}
	}
	g.dependents = newAdjacency(len(items), waits)
	g.assess()
	return g
}

// Find returns the items that text names as an id, a path or a ref, in any
// letter case. A path may be relative to the folder of page.
func (g *Graph) Find(text, page string) []int {
	return indexes(g.names.appendMatches(nil, text, page))
}

// FindLink is [Graph.Find] for a link in page, as blockers and parents are read. If
// nothing else matches, a link may give only the number with which an id starts, or
// the path that a page had in another folder. Such a near match is never page itself.
func (g *Graph) FindLink(text, page string) []int {
	return indexes(g.names.appendLinked(nil, text, page))
}

// WithID returns the items with that id. It is cheaper than Find when there is none.
func (g *Graph) WithID(id string) []int { return indexes(g.names.appendWithID(nil, id)) }

// Ref returns the item's ref, which no other item's id produces.
func (g *Graph) Ref(i int) string { return g.names.ref(i) }

// Blockers returns the items that i waits on directly, finished or not.
func (g *Graph) Blockers(i int) []int { return indexes(g.blockers.of(int32(i))) }

// UnknownBlockers returns the blockers of i that name no item, as written.
func (g *Graph) UnknownBlockers(i int) []string { return g.unknown[int32(i)] }

// Dependents returns the items that wait on i directly, finished or not.
func (g *Graph) Dependents(i int) []int { return indexes(g.dependents.of(int32(i))) }

// Children returns the items whose parent is i.
func (g *Graph) Children(i int) []int { return indexes(g.children.of(int32(i))) }

// Parent returns the item's parent, if it names one that exists.
func (g *Graph) Parent(i int) (int, bool) { return int(g.parent[i]), g.parent[i] != noParent }

// Prerequisites returns everything that has to be finished before i: its
// blockers and its ancestors' blockers, and theirs in turn, nearest first.
func (g *Graph) Prerequisites(i int) []int {
	var found []int
	visited := map[int32]bool{int32(i): true}
	listed := map[int32]bool{int32(i): true}
	queue := []int32{int32(i)}
	visit := func(next int32) {
		if next != noParent && !visited[next] {
			visited[next] = true
			queue = append(queue, next)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, blocker := range g.blockers.of(queue[0]) {
			if !listed[blocker] {
				listed[blocker] = true
				found = append(found, int(blocker))
			}
			visit(blocker)
		}
		visit(g.parent[queue[0]])
	}
	return found
}

// Finished reports whether i no longer holds up what waits on it: its page,
// here or on the target, is done or cancelled.
func (g *Graph) Finished(i int) bool {
	item := &g.items[i]
	inOtherCopy := item.Other != nil && item.Other.Status.Finished()
	return !item.Unreadable && (item.Status.Finished() || inOtherCopy)
}

func indexes(nodes []int32) []int {
	list := make([]int, len(nodes))
	for i, node := range nodes {
		list[i] = int(node)
	}
	return list
}
