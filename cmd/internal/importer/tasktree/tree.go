// Package tasktree holds the tasks of a markdown plan under their headings, and
// the rules that all its formats share: what a task's words say of its status and
// its blockers, what its place says, and what its item is told.
package tasktree

import (
	"slices"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
)

// A Node is a task, or a heading over tasks.
type Node struct {
	Line     int
	Parent   *Node
	Children []*Node
	// Group is true for a heading that is no item, and Heading for one that is.
	Group, Heading bool

	// Label is the id that leads its text, and Position its number in a numbered
	// list. Lead is a heading's word and number, as "phase 2". Each may be empty.
	Label, Position string
	Lead            Lead
	// Text is a task's first paragraph less its id and marks, or a group's heading.
	Text string
	// Detail is a task's further text, and Notes is the text in a group that is no task's.
	Detail []outline.Line
	Notes  []Note

	// Task has what a reader knows of the item to be.
	Task plan.Task
	// Parallel shares a place in the order with the neighbours that have it too.
	Parallel bool
	// Aside says why no fleet is to take it. Nothing waits on it by its place.
	Aside plan.Aside
	// NeedsPerson is true for work that no fleet can finish, and that the rest has to wait for.
	NeedsPerson bool
	// Begun is true if the plan says that somebody has started on it.
	Begun bool

	// sideBySide is true for a heading that marks its tasks as parallel.
	sideBySide bool
	// host is the task that this one was joined to, and tests those joined to this one.
	host  *Node
	tests []*Node
	// code is the later task that this test, or one below this heading, waits for.
	code *Node

	// waits are blockers by the plan's words, and follows by its order.
	waits, follows []*Node
	// states is true if the plan says what it waits on, and named if the plan says so of another.
	states, named bool
	place
}

// A Note is a section with no tasks, or the prose of one that has some.
type Note struct {
	// Heading has no text for prose.
	Heading outline.Line
	Lines   []outline.Line
}

// Statements says what becomes of the order of the tasks where a plan states blockers.
type Statements int

// The choices.
const (
	// ReplaceIfUsual lets them replace the order if half of the tasks have one.
	ReplaceIfUsual Statements = iota
	AddToOrder
	ReplaceOrder
)

// A Tree is one plan on its way from a reader to its items.
type Tree struct {
	Plan *plan.Plan
	Root *Node
	// Order is the user's choice, and Sequence is true if the format runs in order
	// even where it has no numbers.
	Order      plan.Order
	Sequence   bool
	Statements Statements
	// Ranked is true if the tasks have priorities that say more than their places.
	Ranked bool
	// OwnIDs is true if the format gives every task an id of its own, so that one which stands twice is a mistake.
	OwnIDs bool
	// Graph, if it is set, states the blockers that the format has a notation for.
	Graph func()

	// fromFields is true if ids, titles, statuses and blockers are given, and not to be read from words.
	fromFields bool

	tasks int
	// nodes are all but the root, each before its children.
	nodes []*Node
	names *names
	// links counts the blockers, and timesNamed the tasks that clauses name.
	links, timesNamed int
}

// New returns a tree with no tasks.
func New(p *plan.Plan, order plan.Order) *Tree {
	return &Tree{Plan: p, Root: &Node{Group: true}, Order: order}
}

// Add makes n the last child of parent.
func (t *Tree) Add(parent, n *Node) {
	n.Parent = parent
	n.Task.Line = n.Line
	parent.Children = append(parent.Children, n)
	if !n.Group {
		t.tasks++
	}
}

// Full reports whether the plan is over a limit, so that a reader can stop.
func (t *Tree) Full() bool { return t.tasks > plan.MaxTasks || t.Plan.Full() }

// Finish applies the rules, and puts the tasks in the plan.
func (t *Tree) Finish() error {
	if t.tasks > plan.MaxTasks {
		return plan.OverLimit(plan.MaxTasks, "tasks")
	}
	if !t.fromFields {
		t.findStatuses()
		t.giveIDs()
	}
	t.Sequence = t.Sequence || t.isNumbered()
	t.names = newNames(t.Root.Below())
	t.joinTests()
	t.nodes = t.Root.Below()
	t.Root.number(0)
	if t.Graph != nil {
		t.Graph()
	}
	var mentions []mention
	if !t.fromFields {
		t.readStatements()
		mentions = t.readMentions()
	}
	t.orderByPlace()
	t.orderByMention(mentions)
	if t.links <= plan.MaxLinks {
		t.links = 0 // what counts from here is the links between items
		t.writeTasks()
	}
	if t.links > plan.MaxLinks {
		return plan.OverLimit(plan.MaxLinks, "blockers")
	}
	return nil
}

// Below returns the nodes below n, each before its children.
func (n *Node) Below() []*Node { return n.appendBelow(nil) }

func (n *Node) appendBelow(nodes []*Node) []*Node {
	for _, child := range n.Children {
		nodes = child.appendBelow(append(nodes, child))
	}
	return nodes
}

// Tasks returns the tasks below n, each before its children.
func (n *Node) Tasks() []*Node {
	return slices.DeleteFunc(n.Below(), func(n *Node) bool { return n.Group })
}

// Open reports whether n is a task that is not finished.
func (n *Node) Open() bool { return !n.Group && !n.Task.Status.Finished() }

// Holds reports whether there is work in n that what comes after it has to wait for.
// A finished task may have open parts. It is known from [Tree.Graph] on.
func (n *Node) Holds() bool { return n.holds }

// apart reports whether n is set aside from the work around it.
func (n *Node) apart() bool { return n.Aside != "" && n.Parent.Aside == "" }

// State says that n waits on blockers, and on nothing else by its place.
func (t *Tree) State(n *Node, blockers ...*Node) {
	n.states = true
	for _, blocker := range blockers {
		blocker.named = true
	}
	t.wait(n, blockers...)
}

// wait adds blockers, unless the plan is over its limit already.
func (t *Tree) wait(n *Node, blockers ...*Node) {
	if t.count(len(blockers)) {
		n.waits = append(n.waits, blockers...)
	}
}

// count reports whether the plan has room for more blockers.
func (t *Tree) count(links int) bool {
	t.links += links
	return t.links <= plan.MaxLinks
}
