package tasktree

import (
	"slices"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/selection"
)

// A place is where a node stands in its plan.
type place struct {
	// index counts the nodes, each before its children, and last is the highest index below it.
	index, last int
	// reach is the highest index that has to be finished before the node is. A node is
	// put in order only behind those whose reach is below its index, which rules out cycles.
	reach int
	// turn counts the places in a list that is in order. It is zero for a node that is free of it.
	turn  int
	holds bool
}

func (n *Node) number(index int) int {
	n.index = index
	n.last = index
	for _, child := range n.Children {
		n.last = child.number(n.last + 1)
	}
	n.holds = !n.apart() && n.Task.Status != selection.Cancelled && (n.Open() || slices.ContainsFunc(n.Children, (*Node).Holds))
	return n.last
}

func (n *Node) contains(other *Node) bool { return n.index <= other.index && other.index <= n.last }

func related(a, b *Node) bool { return a.contains(b) || b.contains(a) }

// inOrder reports whether the places of two nodes already put later behind earlier.
func inOrder(earlier, later *Node) bool {
	for !earlier.Parent.contains(later) {
		earlier = earlier.Parent
	}
	for later.Parent != earlier.Parent {
		later = later.Parent
	}
	return earlier.turn < later.turn
}

// isNumbered reports whether the plan counts its tasks or its parts.
func (t *Tree) isNumbered() bool {
	counted := 0
	for _, n := range t.Root.Below() {
		if n.Lead.Role > Counted {
			return true
		} else if n.Label+n.Position+n.Lead.Number != "" {
			counted++
		}
	}
	return counted > 1
}

// orderByPlace puts each task and heading behind the one before it.
func (t *Tree) orderByPlace() {
	for _, n := range t.nodes {
		n.findReach()
	}
	if t.Order == plan.Parallel || t.Order == plan.AsWritten && !t.Sequence {
		return
	}
	tasksState := t.isUsualToState(false)
	partsState := t.isUsualToState(true)
	for _, parent := range append([]*Node{t.Root}, t.nodes...) {
		firstStated := slices.IndexFunc(parent.Children, func(n *Node) bool { return n.states })
		t.chain(parent.Children, func(at int) bool {
			n := parent.Children[at]
			// What the statements leave out comes after all before it.
			if n.isPart() {
				return partsState && n.states
			}
			return tasksState && firstStated >= 0 && (n.states || n.named || at < firstStated)
		})
	}
}

// isPart reports whether n is a part of the plan, such as a phase, even if it is one item.
func (n *Node) isPart() bool { return n.Group || n.Lead.Role == Stage }

// isUsualToState reports whether the plan's statements replace the order of its parts, or of its tasks.
func (t *Tree) isUsualToState(parts bool) bool {
	if t.Order == plan.InOrder || t.Statements != ReplaceIfUsual {
		return t.Order != plan.InOrder && t.Statements == ReplaceOrder
	}
	stating := 0
	all := 0
	for _, n := range t.nodes {
		if n.isPart() != parts || n.Aside != "" {
			continue
		}
		if n.states {
			stating++
		}
		if n.states || n != n.Parent.Children[0] && (n.Holds() || n.named) {
			all++
		}
	}
	return stating*2 >= all
}

func (n *Node) findReach() int {
	if n.reach > 0 {
		return n.reach
	}
	n.reach = n.last // this also ends a cycle, which the plan is refused for
	for _, child := range n.Children {
		if !child.apart() {
			n.reach = max(n.reach, child.findReach())
		}
	}
	for above := n; above != nil; above = above.Parent {
		for _, blocker := range above.waits {
			if !related(n, blocker) && (blocker.Holds() || blocker.Open()) {
				n.reach = max(n.reach, blocker.findReach())
			}
		}
	}
	return n.reach
}

// chain puts the nodes of one list in order, but for those that are free of it.
func (t *Tree) chain(nodes []*Node, free func(at int) bool) {
	var front []*Node // what the next has to wait for
	turn := 0
	for start := 0; start < len(nodes); {
		end := start + 1
		for end < len(nodes) && t.shareTurn(nodes[end-1], nodes[end]) {
			end++
		}
		covered := false // whether waiting for these is waiting for the front too
		for at, n := range nodes[start:end] {
			if !free(start + at) {
				n.turn = turn + 1
				n.follows = t.before(front, n)
				covered = covered || n.Holds() && n.reach == n.last
			}
		}
		if nodes[start].turn > 0 {
			turn++
			front = slices.DeleteFunc(front, func(n *Node) bool { return !n.Holds() || covered && n.reach < nodes[start].index })
		}
		for _, n := range nodes[start:end] {
			if !n.apart() {
				front = append(front, n)
			}
		}
		start = end
	}
}

func (t *Tree) shareTurn(a, b *Node) bool {
	marked := a.Parallel && b.Parallel || a.Parent.sideBySide
	if t.Order == plan.InOrder || !marked {
		return false
	}
	// A test cannot pass beside the code that it tests, whatever its mark says.
	return a.onlyTests() || !b.onlyTests()
}

// before returns the nodes of front that n can wait for. Of one that has to wait for
// n in its turn, it returns the parts that need not.
func (t *Tree) before(front []*Node, n *Node) []*Node {
	if !t.count(len(front)) {
		return nil
	}
	var nodes []*Node
	for _, other := range front {
		switch {
		case other.apart():
		case other.reach < n.index:
			nodes = append(nodes, other)
		default:
			nodes = append(nodes, t.before(other.Children, n)...)
		}
	}
	return nodes
}
