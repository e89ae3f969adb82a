// Package graph draws what waits on what, as a tree or as a Mermaid flowchart.
package graph

import (
	"strings"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/kanban"
)

// deepestBranch bounds a tree's indentation, which would otherwise make the
// output of a chain quadratic in its length.
const deepestBranch = 12

// A blockerTree prints each node's blockers once, however many wait on it.
type blockerTree struct {
	out     *tty.Stream
	nodes   []kanban.BlockerNode
	waitsOn [][]kanban.BlockerEdge
	// expanded marks the nodes whose blockers are printed or queued, and above
	// those on the branch being printed.
	expanded, above []bool
	queued          []int
}

// PrintTree draws each item above those that it waits on.
func PrintTree(p *tty.Printer, g *kanban.BlockerGraph) {
	if len(g.Nodes) == 0 {
		p.Say("No open item waits on another.")
		return
	}
	count := len(g.Nodes)
	t := &blockerTree{out: &p.Out, nodes: g.Nodes, waitsOn: make([][]kanban.BlockerEdge, count), expanded: make([]bool, count), above: make([]bool, count)}
	awaited := make([]bool, count)
	for _, edge := range g.Edges {
		t.waitsOn[edge.Waiter] = append(t.waitsOn[edge.Waiter], edge)
		awaited[edge.Blocker] = true
	}
	for n := range count {
		if !awaited[n] {
			t.tree(n)
		}
	}
	// What is left is in a cycle, or under one.
	for n := range count {
		if !t.expanded[n] && len(t.waitsOn[n]) > 0 {
			t.tree(n)
		}
	}
}

func (t *blockerTree) tree(root int) {
	note := ""
	t.queued = []int{root}
	for len(t.queued) > 0 {
		t.node("", t.queued[0], note)
		t.branch(t.queued[0], "", 1)
		t.queued = t.queued[1:]
		note = "continued"
	}
}

func (t *blockerTree) branch(n int, indent string, depth int) {
	t.expanded[n] = true
	t.above[n] = true
	for at, edge := range t.waitsOn[n] {
		fork := "├─ "
		trunk := "│  "
		if at == len(t.waitsOn[n])-1 {
			fork = "└─ "
			trunk = "   "
		}
		var notes []string
		if edge.Child {
			notes = append(notes, "child")
		}
		next := edge.Blocker
		descend := false
		switch {
		case len(t.waitsOn[next]) == 0:
		case t.above[next]:
			notes = append(notes, "cycle")
		case t.expanded[next]:
			notes = append(notes, "repeated")
		case depth == deepestBranch:
			notes = append(notes, "continued below")
			t.expanded[next] = true
			t.queued = append(t.queued, next)
		default:
			descend = true
		}
		t.node(indent+fork, next, strings.Join(notes, ", "))
		if descend {
			t.branch(next, indent+trunk, depth+1)
		}
	}
	t.above[n] = false
}

func (t *blockerTree) node(lead string, n int, note string) {
	node := t.nodes[n]
	state := strings.ReplaceAll(string(node.Column), "_", " ")
	style := tty.Dim
	switch node.Column {
	case "":
		state = "no such item"
		style = tty.Red
	case kanban.ColumnReady:
		style = tty.Green
	case kanban.ColumnInProgress, kanban.ColumnReview:
		style = tty.Yellow
	default:
	}
	if note != "" {
		state += ", " + note
	}
	title := ""
	if node.Title != "" && node.Title != node.ID {
		title = "  " + plain.Clip(node.Title, 60)
	}
	t.out.Line(tty.Dim(lead), tty.Bold(plain.Clip(node.ID, 100)), tty.Plain(title+"  "), style("("+state+")"))
}
