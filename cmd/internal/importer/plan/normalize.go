package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

// Normalize makes a plan, as it was read, one that a board can work through. Ids
// become unique slugs, and links that would deadlock a family go. It refuses a
// plan that is over a limit, or in which unfinished tasks wait on each other.
func (p *Plan) Normalize() error {
	links := 0
	for i := range p.Tasks {
		links += len(p.Tasks[i].BlockedBy)
	}
	switch {
	case len(p.Tasks) > MaxTasks:
		return OverLimit(MaxTasks, "tasks")
	case len(p.Skipped) > MaxSkips:
		return OverLimit(MaxSkips, "parts that are not tasks")
	case links > MaxLinks:
		return OverLimit(MaxLinks, "blockers")
	}
	p.normalizeIDs()
	family := newFamily(p.Tasks)
	for i := range p.Tasks {
		p.dropFamilyBlockers(i, family)
		if parent := family.parent[i]; parent != none {
			// A parent is in progress through its children, and has to be
			// offered when they are finished.
			if task := &p.Tasks[parent]; task.Status == selection.InProgress {
				task.Status = selection.Todo
			}
		}
	}
	p.holdChildren(family)
	return p.checkCycles()
}

// holdChildren keeps the parts of a task from starting where the whole is put off,
// blocked or given up.
func (p *Plan) holdChildren(f *family) {
	parentsFirst := make([]int, len(p.Tasks))
	for i := range parentsFirst {
		parentsFirst[i] = i
	}
	slices.SortFunc(parentsFirst, func(a, b int) int { return f.entered[a] - f.entered[b] })
	for _, i := range parentsFirst {
		task := &p.Tasks[i]
		if f.parent[i] == none || task.Status != selection.Todo {
			continue
		}
		parent := &p.Tasks[f.parent[i]]
		switch parent.Status {
		case selection.Backlog, selection.Blocked, selection.Cancelled:
			p.Skip(task.Line, "%s goes to the backlog, since %s, which it is a part of, is %s", task.ID, parent.ID, parent.Status)
			task.Status = selection.Backlog
		default:
		}
	}
}

func (p *Plan) normalizeIDs() {
	const longestID = 100
	first := map[string]Task{}
	count := map[string]int{}
	kept := p.Tasks[:0]
	for _, task := range p.Tasks {
		task.ID = Slug(task.ID)
		task.Parent = Slug(task.Parent)
		task.Title = OneLine(task.Title)
		earlier, taken := first[task.ID]
		switch {
		case task.ID == "" || len(task.ID) > longestID:
			p.Skip(task.Line, "%s has no id of 1 to %d bytes", Quote(task.Title), longestID)
			continue
		case task.Title == "":
			p.Skip(task.Line, "%s has no title", task.ID)
			continue
		case taken && earlier.Title == task.Title:
			p.Skip(task.Line, "%s repeats line %d", task.ID, earlier.Line)
			continue
		}
		for id := task.ID; taken; {
			count[id]++
			task.ID = id + "-" + strconv.Itoa(count[id]+1)
			_, taken = first[task.ID]
			if !taken {
				p.Skip(task.Line, "line %d has the id %s too, so this task is %s", earlier.Line, id, task.ID)
			}
		}
		first[task.ID] = task
		kept = append(kept, task)
	}
	p.Tasks = kept
}

// dropFamilyBlockers drops the blockers within a task's own family. Other tools
// allow them, but here a parent waits on its children and hands its blockers
// down to them, so each would be a cycle.
func (p *Plan) dropFamilyBlockers(i int, f *family) {
	task := &p.Tasks[i]
	seen := map[string]bool{}
	var kept []string
	for _, written := range task.BlockedBy {
		id := written
		if _, exact := f.index[id]; !exact {
			id = Slug(written)
		}
		blocker, inPlan := f.index[id]
		switch {
		case id == "" || seen[id]:
		case !inPlan:
			kept = append(kept, OneLine(written))
		case f.below(blocker, i):
		case f.below(i, blocker):
			p.Skip(task.Line, "%s cannot wait on %s, which it is a part of, so that link is left out", task.ID, id)
		default:
			kept = append(kept, id)
		}
		seen[id] = true
	}
	task.BlockedBy = kept
}

const none = -1

// A family knows which tasks are below which.
type family struct {
	index  map[string]int
	parent []int
	// A task's descendants are entered after it and before it is left. Both
	// are zero in a loop of parents.
	entered, left []int
}

func newFamily(tasks []Task) *family {
	f := &family{index: map[string]int{}, entered: make([]int, len(tasks)), left: make([]int, len(tasks))}
	for i := range tasks {
		f.index[tasks[i].ID] = i
	}
	children := map[int][]int{}
	for i := range tasks {
		parent, found := f.index[tasks[i].Parent]
		if !found {
			parent = none
		}
		f.parent = append(f.parent, parent)
		children[parent] = append(children[parent], i)
	}
	clock := 0
	var visit func(parent int)
	visit = func(parent int) {
		for _, child := range children[parent] {
			clock++
			f.entered[child] = clock
			visit(child)
			f.left[child] = clock
		}
	}
	visit(none)
	return f
}

func (f *family) below(task, ancestor int) bool {
	return f.entered[ancestor] < f.entered[task] && f.entered[task] <= f.left[ancestor]
}

// checkCycles asks the board's own rules, so that it finds exactly the cycles
// that would stop a fleet.
func (p *Plan) checkCycles() error {
	items := make([]selection.Item, len(p.Tasks))
	for i, task := range p.Tasks {
		items[i] = selection.Item{ID: task.ID, Status: task.Status, Parent: task.Parent, BlockedBy: task.BlockedBy}
	}
	graph := selection.NewGraph(items, "", strings.ToLower)
	var names []string
	line := 0
	for i, task := range p.Tasks {
		if !graph.Finished(i) && slices.Contains(graph.WhyNot(i), selection.Cycle) {
			names = append(names, fmt.Sprintf("%s (line %d)", task.ID, task.Line))
			line = cmp.Or(line, task.Line)
		}
	}
	if names == nil {
		return nil
	}
	return &Error{
		Line: line, Fault: Cycle, Message: "a cycle of blockers keeps these tasks from ever starting: " + plain.Some(names, 20),
		Hint: "remove one of their blockers, and import again; a task also waits on its children, and on its parent's blockers",
	}
}
