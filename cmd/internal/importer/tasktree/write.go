package tasktree

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
)

const begunNote = "The plan marks this task as begun. Look at what is there before you add to it."

func (t *Tree) writeTasks() {
	tasks := t.Root.Tasks()
	links := &linker{Tree: t, ends: map[*Node][]*Node{}}
	contexts := newContexts(t.Root, len(tasks))
	t.Plan.Shared = contexts.shared()
	for _, n := range tasks {
		task := n.Task
		task.Milestone = cmp.Or(n.milestone(), task.Milestone)
		n.describe(&task, contexts.of(n.Parent))
		if parent := n.parentItem(); parent != nil {
			task.Parent = parent.Task.ID
		}
		for _, blocker := range links.blockers(n) {
			task.BlockedBy = append(task.BlockedBy, blocker.Task.ID)
		}
		t.Plan.Tasks = append(t.Plan.Tasks, task)
	}
	for _, n := range t.nodes {
		if n.Group && n.Lead.Role == Stage {
			t.Plan.Phases = append(t.Plan.Phases, plan.Task{Line: n.Line, ID: plan.Slug(n.Lead.Label()), Title: n.ownTitle()})
		}
	}
	if !t.Ranked {
		t.Plan.KeepPlaces()
	}
}

// describe gives a task its text, its scope and its criteria, and those of the tests that were joined to it.
func (n *Node) describe(task *plan.Task, context string) {
	detail := outline.Join(n.Detail)
	texts := []string{n.Text, detail}
	var tests []string
	for _, test := range n.tests {
		testDetail := outline.Join(test.Detail)
		texts = append(texts, test.Text, testDetail)
		tests = append(tests, "**"+strings.TrimSpace(test.Label+" "+strings.ReplaceAll(test.Text, "**", ""))+"**", testDetail)
		task.Criteria = append(task.Criteria, test.Task.Criteria...)
	}
	if task.Scope == nil {
		task.Scope = plan.Paths(texts...)
	}
	var parts []string
	if n.Text != task.Title {
		parts = append(parts, n.Text)
	}
	if n.Begun && n.Open() {
		parts = append(parts, begunNote)
	}
	task.Body = plan.Paragraphs(slices.Concat(parts, []string{
		task.Body, detail,
		plan.Section("Tests to write too, which pass when this item is done", plan.Paragraphs(tests...)),
		plan.Section("Context in the plan", context),
	})...)
}

// milestone is the outermost phase above a task, or else the outermost heading over a checkbox.
func (n *Node) milestone() string {
	var stage, outermost string
	for above := n.Parent; above.Parent != nil; above = above.Parent {
		switch {
		case !above.Group:
		case above.Lead.Role == Stage:
			stage = above.Text
		case !n.Heading:
			outermost = above.Text
		}
	}
	if stage == "" {
		stage = outermost
	}
	return plain.Clip(withoutClauses(stage), 100)
}
