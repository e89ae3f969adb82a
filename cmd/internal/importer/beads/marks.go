package beads

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

// A mark is a type of issue that holds no work, although `bd ready` offers it.
type mark int

const (
	noMark mark = iota
	// A milestone is reached once its blockers and its children are finished.
	milestone
	// A decision is a person's to make.
	decision
)

func (r *record) mark() mark {
	switch strings.ToLower(r.Type) {
	case "milestone":
		return milestone
	case "decision":
		return decision
	}
	return noMark
}

// takeOutMarks keeps open milestones and decisions from agents. A milestone is
// left out, and what waited on it waits on all that it did. A decision goes to
// the backlog. The children of either move up, and take its blockers along.
func takeOutMarks(p *plan.Plan, marks map[string]mark) error {
	// This drops the links within a family, which would become cycles when handed down.
	if err := p.Normalize(); err != nil {
		return err
	}
	g := graph{tasks: map[string]plan.Task{}, children: map[string][]string{}, open: map[string]mark{}, reached: map[string][]string{}}
	for _, task := range p.Tasks {
		g.tasks[task.ID] = task
		g.children[task.Parent] = append(g.children[task.Parent], task.ID)
		// One that is deferred or blocked is not offered, and holds back what it should.
		if !task.Status.Finished() && task.Status != selection.Backlog && task.Status != selection.Blocked {
			g.open[task.ID] = marks[task.ID]
		}
	}
	var kept []plan.Task
	for _, task := range p.Tasks {
		switch g.open[task.ID] {
		case milestone:
			p.Skip(task.Line, "%s is a milestone, not a task; what waits on it waits on its blockers and its children", task.ID)
			continue
		case decision:
			p.Skip(task.Line, "%s is an open decision, not a task, so it goes to the backlog; once it is made, `git pull-work done ITEM` frees what waits on it", task.ID)
			task.Status = selection.Backlog
		case noMark:
		}
		kept = append(kept, g.relink(task))
		if g.steps > mostSteps {
			return plan.OverLimit(plan.MaxLinks, "blockers")
		}
	}
	p.Tasks = kept
	return nil
}

// mostSteps bounds the work of handing links on, which can multiply them.
const mostSteps = 10 * plan.MaxLinks

type graph struct {
	tasks    map[string]plan.Task
	children map[string][]string
	open     map[string]mark
	// reached has, for a milestone, the tasks that have to be finished first.
	reached map[string][]string
	steps   int
}

func (g *graph) relink(task plan.Task) plan.Task {
	blockers := slices.Clone(task.BlockedBy)
	if g.open[task.Parent] == decision {
		task.Body = plan.Paragraphs(task.Body, "This is a part of the decision "+task.Parent+".")
	}
	for g.open[task.Parent] != noMark && g.step(1) {
		parent := g.tasks[task.Parent]
		if g.open[parent.ID] == milestone {
			task.Milestone = cmp.Or(task.Milestone, parent.Title)
		}
		task.Parent = parent.Parent
		blockers = append(blockers, parent.BlockedBy...)
		g.step(len(parent.BlockedBy))
	}
	task.BlockedBy = g.withoutMilestones(blockers)
	return task
}

func (g *graph) withoutMilestones(ids []string) []string {
	var tasks []string
	for _, id := range ids {
		if g.open[id] != milestone {
			tasks = append(tasks, id)
		} else if before := g.before(id); g.step(len(before)) {
			tasks = append(tasks, before...)
		}
	}
	return plain.Distinct(tasks)
}

// before returns the tasks that a milestone waits on: its own blockers, those of
// the issues that it is a part of, and its children.
func (g *graph) before(id string) []string {
	if tasks, known := g.reached[id]; known {
		return tasks
	}
	g.reached[id] = nil // a loop through a finished parent is no cycle, and ends here
	ids := slices.Clone(g.children[id])
	for task := g.tasks[id]; task.ID != "" && !task.Status.Finished(); task = g.tasks[task.Parent] {
		if !g.step(1 + len(task.BlockedBy)) {
			break
		}
		ids = append(ids, task.BlockedBy...)
	}
	g.reached[id] = g.withoutMilestones(ids)
	return g.reached[id]
}

// step counts work, and reports whether more may be done.
func (g *graph) step(work int) bool {
	g.steps += work
	return g.steps <= mostSteps
}
