package kanban

import (
	"context"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
)

// A BlockersRequest asks what waits on what.
type BlockersRequest struct {
	// Item, if set, keeps only what it waits on and what waits on it, however indirectly.
	Item string
	// All follows the links of finished items too.
	All bool
}

// BlockerGraph is the items that wait on another or are waited on.
type BlockerGraph struct {
	Nodes []BlockerNode `json:"nodes"`
	Edges []BlockerEdge `json:"edges"`
}

// A BlockerNode is an item, or a blocker that names none and so has no column.
type BlockerNode struct {
	ID     string   `json:"id"`
	Path   string   `json:"path,omitempty"`
	Title  string   `json:"title"`
	Column ColumnID `json:"column,omitempty"`
}

// A BlockerEdge says that one node waits on another. They are indexes of
// Nodes, since ids may repeat.
type BlockerEdge struct {
	Waiter  int `json:"waiter"`
	Blocker int `json:"blocker"`
	// Child marks a parent that waits on its open child.
	Child bool `json:"child,omitempty"`
}

// Blockers returns the graph of waiting, in time linear in its size.
func Blockers(ctx context.Context, ws *workspace.Workspace, req BlockersRequest) (*BlockerGraph, error) {
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	g := &blockerGraph{view: v, all: req.All, numbers: map[int]int{}, missing: map[string]int{}}
	g.found.Nodes = []BlockerNode{}
	g.found.Edges = []BlockerEdge{}
	var within map[int]bool
	if req.Item != "" {
		i, err := v.Find(req.Item)
		if err != nil {
			return nil, err
		}
		g.number(i)
		within = g.reach(i, func(i int) []int {
			blockers, children := g.awaited(i)
			return append(blockers, children...)
		})
		for waiter := range g.reach(i, g.waiters) {
			within[waiter] = true
		}
	}
	for i := range v.Listing.Pages {
		if within == nil || within[i] {
			g.link(i, func(blocker int) bool { return within == nil || within[blocker] })
		}
	}
	return &g.found, nil
}

type blockerGraph struct {
	view    *backlog.View
	found   BlockerGraph
	all     bool
	numbers map[int]int
	missing map[string]int
}

func (g *blockerGraph) follows(i int) bool { return g.all || !g.view.Graph.Finished(i) }

func (g *blockerGraph) awaited(i int) (blockers, children []int) {
	if !g.follows(i) {
		return nil, nil
	}
	for _, child := range g.view.Graph.Children(i) {
		if g.follows(child) {
			children = append(children, child)
		}
	}
	return g.view.Graph.Blockers(i), children
}

func (g *blockerGraph) waiters(i int) []int {
	all := g.view.Graph.Dependents(i)
	if parent, ok := g.view.Graph.Parent(i); ok && g.follows(i) {
		all = append(all, parent)
	}
	var waiters []int
	for _, waiter := range all {
		if g.follows(waiter) {
			waiters = append(waiters, waiter)
		}
	}
	return waiters
}

func (g *blockerGraph) reach(start int, step func(int) []int) map[int]bool {
	seen := map[int]bool{start: true}
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range step(queue[0]) {
			if !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return seen
}

func (g *blockerGraph) link(i int, keep func(int) bool) {
	blockers, children := g.awaited(i)
	for at, awaited := range append(blockers, children...) {
		if keep(awaited) {
			g.found.Edges = append(g.found.Edges, BlockerEdge{g.number(i), g.number(awaited), at >= len(blockers)})
		}
	}
	if !g.follows(i) {
		return
	}
	for _, name := range g.view.Graph.UnknownBlockers(i) {
		waiter := g.number(i)
		if _, ok := g.missing[name]; !ok {
			g.missing[name] = len(g.found.Nodes)
			g.found.Nodes = append(g.found.Nodes, BlockerNode{ID: name})
		}
		g.found.Edges = append(g.found.Edges, BlockerEdge{Waiter: waiter, Blocker: g.missing[name]})
	}
}

func (g *blockerGraph) number(i int) int {
	number, ok := g.numbers[i]
	if !ok {
		number = len(g.found.Nodes)
		g.numbers[i] = number
		g.found.Nodes = append(g.found.Nodes, blockerNode(g.view, i))
	}
	return number
}

func blockerNode(v *backlog.View, i int) BlockerNode {
	page := v.Page(i)
	return BlockerNode{ID: page.Item.ID, Path: page.Path, Title: page.Item.Title, Column: columnOf(v, i, v.State(i))}
}
