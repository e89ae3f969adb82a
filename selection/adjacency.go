package selection

type edge struct{ from, to int32 }

// adjacency is a directed graph in two flat slices, so that a board of any
// size costs a handful of allocations.
type adjacency struct{ start, to []int32 }

// newAdjacency keeps each node's edges in the order given, without repeats.
func newAdjacency(nodes int, edges []edge) adjacency {
	end := make([]int32, nodes+1)
	for _, e := range edges {
		end[e.from+1]++
	}
	for i := range nodes {
		end[i+1] += end[i]
	}
	grouped := make([]int32, len(edges))
	for _, e := range edges {
		grouped[end[e.from]] = e.to
		end[e.from]++
	}

	a := adjacency{start: make([]int32, nodes+1), to: grouped[:0]}
	lastSource := make([]int32, nodes)
	begin := int32(0)
	for node := range int32(nodes) {
		for _, to := range grouped[begin:end[node]] {
			if lastSource[to] != node+1 {
				lastSource[to] = node + 1
				a.to = append(a.to, to)
			}
		}
		begin = end[node]
		a.start[node+1] = int32(len(a.to))
	}
	return a
}

func (a adjacency) of(node int32) []int32 { return a.to[a.start[node]:a.start[node+1]] }

// components returns the nodes grouped by strongly connected component, and
// where each group ends. A group comes after every group that it reaches. It is
// Tarjan's algorithm on an explicit stack, because chains are as long as boards.
func (a adjacency) components() (nodes, ends []int32) {
	const placed = -1
	count := int32(len(a.start) - 1)
	nodes = make([]int32, 0, count)
	ends = make([]int32, 0, count)
	number := make([]int32, count)
	low := make([]int32, count)
	type frame struct{ node, next int32 }
	var calls []frame
	var open []int32
	var clock int32
	enter := func(node int32) {
		clock++
		number[node] = clock
		low[node] = clock
		open = append(open, node)
		calls = append(calls, frame{node, a.start[node]})
	}
	for root := range count {
		if number[root] == 0 {
			enter(root)
		}
		for len(calls) > 0 {
			top := &calls[len(calls)-1]
			node := top.node
			if top.next < a.start[node+1] {
				to := a.to[top.next]
				top.next++
				if number[to] == 0 {
					enter(to)
				} else if number[to] != placed {
					low[node] = min(low[node], number[to])
				}
				continue
			}
			calls = calls[:len(calls)-1]
			if low[node] != number[node] {
				caller := calls[len(calls)-1].node
				low[caller] = min(low[caller], low[node])
				continue
			}
			for member := int32(-1); member != node; {
				member = open[len(open)-1]
				open = open[:len(open)-1]
				number[member] = placed
				nodes = append(nodes, member)
			}
			ends = append(ends, int32(len(nodes)))
		}
	}
	return nodes, ends
}
