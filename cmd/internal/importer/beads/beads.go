// Package beads reads the issues that `bd export` or `bd list --json` prints.
package beads

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/selection"
)

// Format names this kind of source.
const Format = "beads"

type record struct {
	Kind    string      `json:"_type"`
	Schema  string      `json:"_schema"`
	Version jsonat.Word `json:"schema_version"`

	ID, Status, Priority jsonat.Word
	Title, Assignee      string
	Type                 string `json:"issue_type"`
	Labels               []string
	Dependencies         []dependency
	DeferUntil           string `json:"defer_until"`

	DependencyCount int `json:"dependency_count"`
	DependentCount  int `json:"dependent_count"`

	Description, Design, Notes jsonat.Lines
	Criteria                   jsonat.Lines `json:"acceptance_criteria"`
	Comments                   []struct{ Author, Text string }

	Pinned, Ephemeral bool
	Template          bool `json:"is_template"`
}

type dependency struct {
	On   jsonat.Word `json:"depends_on_id"`
	Type string
}

type issue struct {
	line int
	record
}

// Is reports whether a JSON object looks like a line of an export.
func Is(value jsonat.Value) bool {
	fields := value.Fields("_type", "_schema", "id", "title", "number", "state")
	return fields["_type"] || fields["_schema"] || fields["id"] && fields["title"] && !fields["number"] && !fields["state"]
}

// read returns the issues that are work. One that is deferred past now goes to
// the backlog.
func read(values iter.Seq2[string, jsonat.Value], now time.Time) (*plan.Plan, error) {
	p := &plan.Plan{Format: Format}
	issues, err := decode(p, values)
	if err != nil {
		return nil, err
	}
	r := reader{plan: p, left: map[jsonat.Word]bool{}, children: map[jsonat.Word][]string{}}
	issues = slices.DeleteFunc(issues, func(i issue) bool {
		kind := i.noWork()
		if kind == "" {
			return false
		}
		p.Skip(i.line, "%s is %s, not a task", cmp.Or(string(i.ID), "this line"), kind)
		// As in beads, what is closed, deleted or pinned blocks nothing.
		r.left[i.ID] = slices.Contains([]string{"closed", "tombstone", "pinned"}, strings.ToLower(string(i.Status)))
		return true
	})
	for _, i := range issues {
		for _, d := range i.Dependencies {
			if d.kind() == "parent-child" {
				r.children[d.On] = append(r.children[d.On], string(i.ID))
			}
		}
	}
	marks := map[string]mark{}
	links := 0
	for _, i := range issues {
		if p.Full() || links > plan.MaxLinks {
			break
		}
		task := r.task(i, now)
		links += len(task.BlockedBy)
		marks[plan.Slug(task.ID)] = i.mark()
		p.Tasks = append(p.Tasks, task)
	}
	holdUnlinked(p, issues)
	return p, takeOutMarks(p, marks)
}

// decode keeps the last line with each id, as `bd import` does.
func decode(p *plan.Plan, values iter.Seq2[string, jsonat.Value]) ([]issue, error) {
	var issues []issue
	position := map[jsonat.Word]int{}
	for _, value := range values {
		number := value.Line
		r, err := jsonat.Decode[record](value)
		switch at, repeated := position[r.ID]; {
		case p.Full() || len(issues) > plan.MaxTasks+plan.MaxSkips:
			return issues, nil
		case !isKnown(r.Version) || r.Schema != "" && r.Schema != exportSchema:
			return nil, unknownVersion(number, cmp.Or(string(r.Version), r.Schema))
		case err != nil:
			p.Skip(number, "the line is not an issue: %v", err)
		case r.Schema != "":
		case repeated && r.ID != "":
			p.Skip(issues[at].line, "%s appears again on line %d, and that line is used", r.ID, number)
			issues[at] = issue{number, r}
		default:
			position[r.ID] = len(issues)
			issues = append(issues, issue{number, r})
		}
	}
	return issues, nil
}

// noWork says what a record is, if `bd ready` would never offer it.
func (r *record) noWork() string {
	switch status, kind := strings.ToLower(string(r.Status)), strings.ToLower(r.Type); {
	case r.Kind != "" && r.Kind != "issue":
		return "a " + plan.OneLine(r.Kind)
	case status == "tombstone":
		return "a tombstone"
	case status == "pinned" || r.Pinned:
		return "a pinned note"
	case r.Template:
		return "a template"
	case r.Ephemeral:
		return "ephemeral"
	case slices.Contains([]string{"agent", "event", "gate", "merge-request", "message", "molecule", "rig", "role"}, kind):
		return "of the type " + kind
	}
	return ""
}

func (d dependency) kind() string {
	return cmp.Or(strings.ReplaceAll(plan.Slug(d.Type), "_", "-"), "blocks")
}

type reader struct {
	plan *plan.Plan
	// left has the records that are no work, and whether each is out of the way.
	left     map[jsonat.Word]bool
	children map[jsonat.Word][]string
}

func (r *reader) task(i issue, now time.Time) plan.Task {
	priority := string(i.Priority)
	if len(priority) == 1 {
		priority = "P" + priority
	}
	var comments []string
	for _, comment := range i.Comments {
		comments = append(comments, comment.Author+": "+comment.Text)
	}
	task := plan.Task{
		Line: i.line, ID: string(i.ID), Title: i.Title, Labels: i.Labels,
		Status: r.plan.Status(i.line, string(i.Status)), Priority: r.plan.Priority(i.line, priority),
		Criteria: plan.ListItems(string(i.Criteria)), Scope: plan.Paths(i.Title, string(i.Description), string(i.Design)),
		Body: plan.Paragraphs(string(i.Description), plan.Section("Design", string(i.Design)),
			plan.Section("Earlier notes", string(i.Notes)), plan.Section("Comments", plan.Paragraphs(comments...))),
	}
	if i.Assignee != "" {
		task.Assignees = []string{i.Assignee}
	}
	if task.Status == selection.Todo && r.isDeferred(i, now) {
		task.Status = selection.Backlog
	}
	for _, d := range i.Dependencies {
		r.link(&task, d)
	}
	return task
}

func (r *reader) isDeferred(i issue, now time.Time) bool {
	if i.DeferUntil == "" {
		return false
	}
	until, err := time.Parse(time.RFC3339, i.DeferUntil)
	if err != nil {
		until, err = time.Parse(time.DateOnly, i.DeferUntil[:min(len(i.DeferUntil), len(time.DateOnly))])
	}
	if err != nil {
		r.plan.Skip(i.line, "defer_until %s is not a date, so the task goes to the backlog", plan.Quote(i.DeferUntil))
	}
	return err != nil || until.After(now)
}

func (r *reader) link(task *plan.Task, d dependency) {
	on := string(d.On)
	outOfTheWay, noWork := r.left[d.On]
	switch kind := d.kind(); {
	case on == "":
		r.plan.Skip(task.Line, "a dependency of %s has no depends_on_id", task.ID)
	case kind == "parent-child" && noWork:
	case kind == "parent-child" && task.Parent == "":
		task.Parent = on
	case kind == "parent-child":
		r.plan.Skip(task.Line, "%s can have one parent, so %s is left out", task.ID, on)
	case kind != "blocks" && kind != "conditional-blocks" && kind != "waits-for":
		task.Body = plan.Paragraphs(task.Body, "Linked to "+on+" ("+kind+").")
	case kind == "waits-for" && len(r.children[d.On]) > 0:
		for _, child := range r.children[d.On] {
			if child != task.ID {
				task.BlockedBy = append(task.BlockedBy, child)
			}
		}
	case outOfTheWay:
	case kind == "conditional-blocks":
		task.Body = plan.Paragraphs(task.Body, "This is needed only if "+on+" failed.")
		fallthrough
	default:
		task.BlockedBy = append(task.BlockedBy, on)
	}
}
