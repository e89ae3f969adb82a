package tasktree

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/selection"
)

// OrderList applies the rules of order and of tests to a flat list of tasks, which have
// their ids, titles, statuses and blockers from fields. Share the plan's text afterwards.
func OrderList(p *plan.Plan, order plan.Order) error {
	// This makes the ids unique, and spells each blocker as its task is spelled.
	if err := p.Normalize(); err != nil {
		return err
	}
	t := New(p, order)
	t.Sequence = true
	t.fromFields = true
	byID := map[string]*Node{}
	for _, task := range p.Tasks {
		byID[task.ID] = nodeOf(task)
		t.Add(t.Root, byID[task.ID])
	}
	p.Tasks = nil
	t.Graph = func() {
		for _, n := range t.nodes {
			t.stateFields(n, byID)
		}
	}
	return t.Finish()
}

func nodeOf(task plan.Task) *Node {
	n := &Node{Line: task.Line, Text: task.Title, Task: task}
	n.Task.Body = ""
	var fence plan.Fence
	for text := range strings.SplitSeq(task.Body, "\n") {
		// A page leaves out rules and repeated blank lines, unless they are code.
		verbatim := fence.Step(text) || text == "" || text == "---"
		n.Detail = append(n.Detail, outline.Line{Number: task.Line, Text: text, Code: verbatim})
	}
	if task.Status == selection.Backlog {
		n.Aside = plan.ForLater
	}
	return n
}

// stateFields states the blockers of n and of the tests that were joined to it.
// Those that are not in the list stay as they are written.
func (t *Tree) stateFields(n *Node, byID map[string]*Node) {
	ids := slices.Clone(n.Task.BlockedBy)
	for _, test := range n.tests {
		ids = append(ids, test.Task.BlockedBy...)
	}
	n.Task.BlockedBy = nil
	for _, id := range ids {
		if blocker := byID[id]; blocker == nil {
			n.Task.BlockedBy = append(n.Task.BlockedBy, id)
		} else if blocker != n {
			t.stateFor(n, []*Node{blocker})
		}
	}
}
