package mdplan

import (
	"slices"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

var planTitle = plan.Pattern(`(?i)(?:^|[^a-z])(?:plan|roadmap|implementation)(?:[^a-z]|$)`)

// readMarkdown reads a plan of no tool. With no numbers it is a flat checklist,
// unless it calls itself a plan, has several parts and says nothing of their order.
func readMarkdown(r *reader) {
	r.doc.boxNumberedSteps()
	r.readTasks()
	parts := slices.DeleteFunc(r.Root.Below(), func(n *tasktree.Node) bool {
		return !n.Group || !slices.ContainsFunc(n.Children, (*tasktree.Node).Open) || tasktree.StatusOf(n.Text) != ""
	})
	r.Sequence = r.Sequence || len(parts) > 1 && planTitle().MatchString(r.doc.top.Title()) || len(r.doc.stepSections()) > 0
}

var (
	stepsHeading = plan.Pattern(`(?i)^[^\pL]*(?:(?:\w+ )?implementation (?:steps|tasks|order|plan)|plan of work|steps|tasks)[^\pL]*$`)
	numberedItem = plan.Pattern(`^(\d{1,4}[.)]\s+)`)
)

// stepSections returns the sections such as "Implementation steps" that have a numbered list.
func (d *document) stepSections() []*outline.Section {
	return slices.DeleteFunc(d.top.All(), func(s *outline.Section) bool {
		return !stepsHeading().MatchString(s.Heading.Text) || !slices.ContainsFunc(s.Lines, isNumberedItem)
	})
}

func isNumberedItem(l outline.Line) bool {
	return !l.Code && l.Indent == 0 && numberedItem().MatchString(l.Text)
}

// boxNumberedSteps makes tasks of the one numbered list of steps in a plan that has no other sign of a task.
func (d *document) boxNumberedSteps() {
	sections := d.stepSections()
	if len(sections) != 1 || slices.ContainsFunc(d.lines, isBox) || slices.ContainsFunc(d.top.All(), func(s *outline.Section) bool {
		lead, _ := tasktree.LeadOf(s.Heading.Text)
		return lead.Role > tasktree.Counted && s.Level > 1 || lead.Role == tasktree.Counted && s.Parent == sections[0]
	}) {
		return
	}
	for i, l := range sections[0].Lines {
		if isNumberedItem(l) {
			sections[0].Lines[i].Text = numberedItem().ReplaceAllString(l.Text, "$1[ ] ")
		}
	}
}
