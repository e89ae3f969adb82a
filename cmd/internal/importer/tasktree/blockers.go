package tasktree

import (
	"slices"

	"pullwork/selection"
)

// A linker turns links to and from headings into links between items.
type linker struct {
	*Tree
	ends map[*Node][]*Node
}

// parentItem returns the task that n's item is a part of, or nil. A parent waits for
// its children, so a task that is set aside has none.
func (n *Node) parentItem() *Node {
	if n.Parent.Group || n.apart() && n.Open() {
		return nil
	}
	return n.Parent
}

// blockers returns the tasks that n's item waits on, in the order of the source.
func (l *linker) blockers(n *Node) []*Node {
	links := slices.Concat(n.waits, n.follows)
	// A board hands a parent's blockers down. A heading's go to what comes first below it.
	for inner := n; inner.Parent != nil && (inner != n || n.parentItem() == nil); inner = inner.Parent {
		if slices.ContainsFunc(inner.follows, (*Node).Holds) && inner.turn > 1 {
			break
		}
		links = slices.Concat(links, inner.Parent.waits, inner.Parent.follows)
	}
	if !n.Parent.Group && n.parentItem() == nil && !slices.ContainsFunc(n.Parent.Children, (*Node).Holds) {
		links = append(links, n.Parent)
	}
	var tasks []*Node
	for _, link := range links {
		ends := l.endsOf(link)
		if !l.count(len(ends)) {
			return nil
		}
		tasks = append(tasks, ends...)
	}
	slices.SortFunc(tasks, func(a, b *Node) int { return a.index - b.index })
	return slices.Compact(tasks)
}

// endsOf returns the fewest tasks that are finished only when all of n is.
func (l *linker) endsOf(n *Node) []*Node {
	if n.Open() || !n.Group && n.Task.Status == selection.Cancelled {
		return []*Node{n}
	}
	if ends, known := l.ends[n]; known {
		return ends
	}
	var ends []*Node
	if !n.Group {
		ends = append(ends, n)
	}
	awaited := map[*Node]bool{}
	for _, child := range n.Children {
		if child.Holds() {
			for _, other := range slices.Concat(child.waits, child.follows) {
				awaited[other] = true
			}
		}
	}
	for i, child := range n.Children {
		last := n.Group && i == len(n.Children)-1 && !child.apart()
		if !awaited[child] && (child.Holds() || last) {
			ends = append(ends, l.endsOf(child)...)
		}
	}
	l.ends[n] = ends
	return ends
}
