// Package taskmaster reads Taskmaster's tasks.json.
package taskmaster

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

// Format names this kind of source.
const Format = "taskmaster"

// Prefix starts the ids of the tag master.
const Prefix = "tm"

const defaultTag = "master"

// A record is a task or a subtask.
type record struct {
	ID, Status, Priority jsonat.Word
	Title, Assignee      string
	Dependencies         []jsonat.Word
	Tags                 []string
	RelevantFiles        []struct{ Path string }

	Description, Details, TestStrategy, AcceptanceCriteria jsonat.Lines
	ImplementationApproach, TechnicalConstraints           jsonat.Lines
}

// A tag is a named list of tasks.
type tag struct {
	name  string
	tasks jsonat.Value
}

func tags(file jsonat.Value) []tag {
	var found []tag
	for name, part := range file.Parts() {
		if strings.EqualFold(name, "tasks") && part.IsArray() {
			found = append(found, tag{defaultTag, part})
		} else if tasks := part.Field("tasks"); tasks.IsArray() {
			found = append(found, tag{name, tasks})
		}
	}
	return found
}

// Is reports whether a JSON object has tasks, under tags or not.
func Is(file jsonat.Value) bool { return file.IsObject() && len(tags(file)) > 0 }

// Read returns the tasks of one tag: the one that is named, or else the only
// one, the current one or master.
func Read(file jsonat.Value, name, current string) (*plan.Plan, error) {
	all := tags(file)
	switch {
	case name != "":
	case len(all) == 1:
		name = all[0].name
	case slices.ContainsFunc(all, func(t tag) bool { return t.name == current }):
		name = current
	}
	name = cmp.Or(name, defaultTag)
	p := &plan.Plan{Format: Format, Prefix: Prefix, Renumbered: true}
	if name != defaultTag {
		p.Prefix += "-" + name
	}
	var names []string
	for _, t := range all {
		if t.name == name && !slices.Contains(names, name) {
			readTasks(p, t.tasks)
		} else {
			p.Skip(t.tasks.Line, "the tag %s is left out, and %s is read; import another with --tag", plan.Quote(t.name), plan.Quote(name))
		}
		names = append(names, t.name)
	}
	if !slices.Contains(names, name) {
		return nil, &plan.Error{Fault: plan.Unreadable, Message: "it has no tag " + plan.Quote(name), Hint: "give --tag one of " + plain.Some(names, 20)}
	}
	return p, nil
}

func readTasks(p *plan.Plan, list jsonat.Value) {
	for _, value := range list.Parts() {
		if p.Full() {
			return
		}
		task, ok := readTask(p, value)
		if !ok {
			continue
		}
		p.Tasks = append(p.Tasks, task)
		if subtasks := value.Field("subtasks"); subtasks.IsArray() {
			readSubtasks(p, task, subtasks)
		} else if subtasks.Text != "" && subtasks.Text != "null" {
			p.Skip(subtasks.Line, "the subtasks of %s are not a list", task.ID)
		}
	}
}

func readTask(p *plan.Plan, value jsonat.Value) (plan.Task, bool) {
	r, err := jsonat.Decode[record](value)
	if err != nil {
		p.Skip(value.Line, "the task is left out, with any subtasks: %v", err)
		return plan.Task{}, false
	}
	task := plan.Task{
		Line: value.Line, ID: string(r.ID), Title: r.Title, Labels: r.Tags,
		Status: p.Status(value.Line, string(r.Status)), Priority: p.Priority(value.Line, string(r.Priority)),
		Criteria: plan.ListItems(string(r.AcceptanceCriteria)),
		Body: plan.Paragraphs(string(r.Description), plan.Section("Details", string(r.Details)),
			plan.Section("Approach", string(r.ImplementationApproach)), plan.Section("Constraints", string(r.TechnicalConstraints)),
			plan.Section("Test strategy", string(r.TestStrategy))),
	}
	if r.Assignee != "" {
		task.Assignees = []string{r.Assignee}
	}
	texts := []string{r.Title}
	for _, file := range r.RelevantFiles {
		texts = append(texts, file.Path)
	}
	task.Scope = plan.Paths(append(texts, string(r.Description), string(r.Details))...)
	for _, id := range r.Dependencies {
		task.BlockedBy = append(task.BlockedBy, string(id))
	}
	return task, true
}

func readSubtasks(p *plan.Plan, parent plan.Task, list jsonat.Value) {
	first := len(p.Tasks)
	siblings := map[string]bool{}
	for _, value := range list.Parts() {
		if p.Full() {
			return
		}
		task, ok := readTask(p, value)
		if !ok {
			continue
		}
		if deeper := value.Field("subtasks"); strings.Contains(deeper.Text, "{") {
			p.Skip(deeper.Line, "a subtask's own subtasks are left out, as they are by Taskmaster")
		}
		if task.ID != "" && !strings.HasPrefix(task.ID, parent.ID+".") {
			task.ID = parent.ID + "." + task.ID
		}
		task.Parent = parent.ID
		task.Priority = cmp.Or(task.Priority, parent.Priority)
		// Taskmaster offers no subtask of a task that is finished or put off.
		if !task.Status.Finished() && (parent.Status.Finished() || parent.Status == selection.Backlog) && task.Status != parent.Status {
			p.Skip(task.Line, "%s takes the status %s from its task, in place of %s", task.ID, parent.Status, task.Status)
			task.Status = parent.Status
		}
		siblings[task.ID] = true
		p.Tasks = append(p.Tasks, task)
	}
	for _, task := range p.Tasks[first:] {
		for i, id := range task.BlockedBy {
			// Taskmaster takes a number of 100 or more for a task.
			if sibling := parent.ID + "." + id; !strings.Contains(id, ".") && (siblings[sibling] || len(id) < len("100")) {
				task.BlockedBy[i] = sibling
			}
		}
	}
}
