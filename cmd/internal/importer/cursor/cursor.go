// Package cursor reads the plans that Cursor's plan mode saves: a document, with
// its to-dos in the front matter or, in older ones, in a checklist at the end.
package cursor

import (
	"cmp"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
	"pullwork/cmd/internal/plain"
)

// Format names this kind of source.
const Format = "cursor"

// A document is a plan in either form.
type document struct {
	name, overview string
	todos          []todo
	body           string
	bodyLine       int
}

type todo struct {
	line                int
	id, content, status string
	// detail is what is indented under a checkbox.
	detail, phase string
	dependencies  []string
}

// Read returns a plan's to-dos, or nil if the text is not such a plan or has
// none. name is the prefix that the file's name gives, if it has one.
func Read(text, name string, order plan.Order) (*plan.Plan, error) {
	p := &plan.Plan{Format: Format, Renumbered: true}
	d, err := readFrontMatter(text)
	if err != nil {
		return nil, err
	}
	if len(d.todos) == 0 && (idComment().MatchString(text) || strings.HasSuffix(name, ".plan")) {
		d.readChecklist()
	}
	switch {
	case len(d.todos) == 0:
		return nil, nil
	case len(d.todos) > plan.MaxTasks:
		return nil, plan.OverLimit(plan.MaxTasks, "tasks")
	}
	for _, t := range d.todos {
		p.Tasks = append(p.Tasks, t.task(p))
	}
	p.Prefix = cmp.Or(name, d.title(), "plan")
	all := outline(p.Tasks)
	if err := tasktree.OrderList(p, order); err != nil {
		return nil, err
	}
	for i := range p.Tasks {
		p.Tasks[i].Body = plan.Paragraphs(p.Tasks[i].Body, onePart)
	}
	p.ShareQuoted(d.bodyLine, plan.Paragraphs(d.overview, d.body, all))
	return p, nil
}

var firstHeading = plan.Pattern(`(?m)^# +(.+)`)

func (d *document) title() string {
	if found := firstHeading().FindStringSubmatch(d.body); found != nil {
		return plan.ShortSlug(found[1])
	}
	return plan.ShortSlug(d.name)
}

const onePart = "This is one to-do of the plan that is quoted below, which says how to do it. The other to-dos are items of their own, so leave them."

func (t todo) task(p *plan.Plan) plan.Task {
	const longestTitle = 120
	title := plain.Clip(plan.OneLine(strings.ReplaceAll(t.content, "**", "")), longestTitle)
	task := plan.Task{
		Line: t.line, ID: cmp.Or(t.id, plan.ShortSlug(title)), Title: title, Milestone: t.phase,
		Body:   plan.Paragraphs(t.detail),
		Status: p.Status(t.line, t.status), BlockedBy: t.dependencies, Scope: plan.Paths(t.content, t.detail),
	}
	if t.content != title {
		task.Body = plan.Paragraphs(t.content, task.Body)
	}
	p.SetAside(&task, task.Title, plan.AsideOf(t.content))
	return task
}

// outline shows an agent where its own to-do ends.
func outline(tasks []plan.Task) string {
	var list strings.Builder
	for _, task := range tasks {
		list.WriteString("- " + task.Title + "\n")
	}
	return plan.Section("All to-dos", list.String())
}
