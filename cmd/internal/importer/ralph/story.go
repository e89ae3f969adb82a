package ralph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

// A story is a task, and its place among the others: the lowest rank goes first.
type story struct {
	plan.Task
	rank float64
}

// fields are what a story says that needs the whole story to be understood.
type fields struct {
	description, status, priority, passes string
	skipped, blocked                      bool
	// other has every field with no meaning here, as markdown.
	other []string
}

func readStory(p *plan.Plan, value jsonat.Value) story {
	const longestTitle = 120
	task := plan.Task{Line: value.Line}
	var f fields
	for name, part := range value.Parts() {
		f.read(&task, name, part)
	}
	task.Title = cmp.Or(task.Title, plain.Clip(plan.OneLine(f.description), longestTitle))
	task.ID = cmp.Or(task.ID, plan.ShortSlug(task.Title))
	task.Body = plan.Paragraphs(f.description, plan.Paragraphs(f.other...))
	task.Scope = plan.Paths(task.Title, task.Body, strings.Join(task.Criteria, "\n"))
	task.Status = f.statusOf(p, task)
	p.SetAside(&task, task.Title, plan.AsideOf(task.Title))

	rank, err := strconv.ParseFloat(f.priority, 64)
	if err != nil {
		task.Priority = p.Priority(task.Line, f.priority)
		rank = cmp.Or(float64(task.Priority), unranked)
	}
	return story{task, rank}
}

func (f *fields) read(task *plan.Task, name string, part jsonat.Value) {
	switch key := keyOf(name); {
	case key == "id":
		task.ID = text(part)
	case key == "title" || key == "name" && task.Title == "":
		task.Title = text(part)
	case key == "description":
		f.description = text(part)
	case key == "acceptancecriteria" || key == "acceptance" || key == "criteria":
		task.Criteria = append(task.Criteria, criteria(part)...)
	case key == "dependson" || key == "dependencies" || key == "blockedby" || key == "deps":
		task.BlockedBy = append(task.BlockedBy, words(part)...)
	case key == "labels" || key == "tags":
		task.Labels = append(task.Labels, words(part)...)
	case key == "priority":
		f.priority = text(part)
	case key == "status":
		f.status = text(part)
	case key == "passes":
		f.passes = strings.ToLower(text(part))
	case key == "complete" || key == "completed" || key == "done":
		f.passes = cmp.Or(f.passes, strings.ToLower(text(part)))
	case key == "skip" || key == "skipped":
		f.skipped = part.Text == "true"
	case key == "blocked" && part.Text == "true":
		f.blocked = true
	default:
		f.other = append(f.other, labelled(name, part))
	}
}

// statusOf goes by passes first, as Ralph does.
func (f *fields) statusOf(p *plan.Plan, task plan.Task) selection.Status {
	switch {
	case f.passes == "true":
		return selection.Done
	case f.skipped:
		return selection.Cancelled
	case f.blocked:
		return selection.Blocked
	case f.passes != "false":
		return p.Status(task.Line, cmp.Or(f.status, f.passes))
	}
	status := p.Status(task.Line, f.status)
	if status == selection.Done {
		p.Skip(task.Line, "%s has the status %s but does not pass, so it stays open", task.ID, plan.Quote(f.status))
		return selection.Todo
	}
	return status
}

func criteria(part jsonat.Value) []string {
	if !part.IsArray() {
		return plan.ListItems(text(part))
	}
	var all []string
	for _, entry := range part.Parts() {
		if line := strings.Join(plan.ListItems(text(entry)), " "); line != "" {
			all = append(all, line)
		}
	}
	return all
}

// words reads a list, or a string of words with commas between.
func words(part jsonat.Value) []string {
	var all []string
	if !part.IsArray() {
		all = strings.Split(text(part), ",")
	} else {
		for _, entry := range part.Parts() {
			all = append(all, text(entry))
		}
	}
	return slices.DeleteFunc(all, func(word string) bool { return strings.TrimSpace(word) == "" || strings.EqualFold(word, "none") })
}
