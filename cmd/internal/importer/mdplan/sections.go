package mdplan

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
	"pullwork/selection"
)

// A reader builds the tree of one document.
type reader struct {
	*tasktree.Tree
	doc *document
	dialect

	headings *headings
	// ticked has the leads that a list of the plan's parts shows as done.
	ticked map[string]bool
}

// A dialect is how a tool's checkboxes differ from those of any plan.
type dialect struct {
	// begun are the marks of a task that is open, though somebody has started on it.
	begun string
	// steps is true if a checkbox with no id, below a task, is a part of its text.
	steps bool
	// isID, if it is set, tells the ids that every task has.
	isID func(label string) bool
	// clean, if it is set, takes the tool's own words off a task's text or a heading.
	clean func(text string) string
}

// readTasks reads the headings that are tasks, and the checkboxes under the others.
func (r *reader) readTasks() {
	r.headings = classify(r.doc.top)
	r.ticked = map[string]bool{}
	r.Root.Notes = []tasktree.Note{{}}
	r.readGroup(r.doc.top, r.Root)
	r.shareClosingText()
	r.listHiddenTasks()
	r.listNumberedHeadings()
	for _, n := range r.Root.Tasks() {
		if n.Heading && r.ticked[n.Lead.Key()] {
			n.Task.Status = selection.Done
		}
		// A task is at work through its parts, which are open.
		if n.Begun && !strings.ContainsAny(r.begun, "~-") && !slices.ContainsFunc(n.Children, (*tasktree.Node).Open) {
			n.Task.Status = selection.Backlog
			r.Plan.Skip(n.Line, "the mark [~] is unknown, so the task goes to the backlog")
		}
	}
}

// shareClosingText takes from the last task the prose that a rule sets off at its end.
func (r *reader) shareClosingText() {
	tasks := r.Root.Tasks()
	if len(tasks) == 0 || !tasks[len(tasks)-1].Heading {
		return
	}
	last := tasks[len(tasks)-1]
	for i, l := range slices.Backward(last.Detail) {
		if l.Code || isBox(l) || plan.HasAny(l.Text, "**step") {
			return
		}
		if l.Text == "---" && strings.TrimSpace(outline.Join(last.Detail[i:])) != "" {
			r.Root.Notes[0].Lines = slices.Concat(r.Root.Notes[0].Lines, last.Detail[i:])
			last.Detail = last.Detail[:i]
			return
		}
	}
}

// readGroup reads a section that is no task into group.
func (r *reader) readGroup(s *outline.Section, group *tasktree.Node) {
	group.Notes[0].Lines = append(group.Notes[0].Lines, r.readLists(s, group)...)
	lastTask := -1
	for i, child := range s.Children {
		if r.headings.of[child].task {
			lastTask = i
		}
	}
	var before *tasktree.Node // the task that the section before was
	for i, child := range s.Children {
		own := r.headings.of[child]
		switch {
		case r.Full():
			return
		case own.task:
			before = r.readTask(child, group)
		case before != nil && (i < lastTask || own.lead.Role == tasktree.OneTask) && !isStage(own) && !r.headings.hasTaskBelow(child) && !tasktree.IsAboutRules(own.title):
			before.Detail = append(before.Detail, child.Whole()...)
			if own.lead.Role != tasktree.OneTask && before.Open() {
				r.Plan.Skip(child.Heading.Number, "%s names no task, so it is read as a part of the one above it", plan.Quote(child.Heading.Text))
			}
		default:
			before = nil
			r.readPart(child, group)
		}
	}
}

// readPart adds a section to parent: as a group if it has tasks, and else as a note.
func (r *reader) readPart(s *outline.Section, parent *tasktree.Node) {
	own := r.headings.of[s]
	// The title names the whole plan, and says nothing of a status or an order.
	if s.Level == 1 && own.lead.Role == tasktree.NoLead && r.Root.Text == "" {
		r.Root.Text = s.Heading.Text
		r.readGroup(s, r.Root)
		return
	}
	group := &tasktree.Node{Line: s.Heading.Number, Group: true, Lead: own.lead, Parent: parent, Notes: []tasktree.Note{{}}}
	group.SetHeading(r.cleaned(s.Heading.Text))
	r.readGroup(s, group)
	if len(group.Children) > 0 {
		r.Add(parent, group)
		return
	}
	parent.Notes = append(parent.Notes, tasktree.Note{Heading: s.Heading, Lines: subsections(s)})
	if own.lead.Role > tasktree.Counted && r.headings.byKey[own.lead.Key()] == nil && r.isID == nil {
		r.Plan.Skip(s.Heading.Number, "%s is not read as a task, since the plan has its tasks elsewhere", plan.Quote(s.Heading.Text))
	}
}

// subsections returns the lines of s and of the sections below it.
func subsections(s *outline.Section) []outline.Line { return s.Whole()[1:] }

// readTask makes one task of a section such as "Task 3: Add SSO".
func (r *reader) readTask(s *outline.Section, parent *tasktree.Node) *tasktree.Node {
	own := r.headings.of[s]
	n := headingTask(s.Heading, own.lead, own.title)
	n.Detail = slices.Clip(s.Lines)
	r.Add(parent, n)
	r.readBelowTask(s, n)
	if own.box != nil && own.box.Ticked() || strings.Contains(s.Heading.Text, "✅") || allTicked(n.Detail) && !slices.ContainsFunc(n.Children, (*tasktree.Node).Open) {
		n.Task.Status = selection.Done
	}
	n.Begun = r.begun != "" && n.Open() && slices.ContainsFunc(n.Detail, isTicked)
	return n
}

func (r *reader) readBelowTask(s *outline.Section, n *tasktree.Node) {
	for _, child := range s.Children {
		if r.headings.of[child].task {
			r.readTask(child, n)
			continue
		}
		n.Detail = append(append(n.Detail, child.HeadingLine()), child.Lines...)
		r.readBelowTask(child, n)
	}
}

// headingTask returns the open task that a heading names.
func headingTask(line outline.Line, lead tasktree.Lead, title string) *tasktree.Node {
	n := &tasktree.Node{Line: line.Number, Heading: true, Lead: lead, Label: lead.Label()}
	n.Task.Status = selection.Todo
	if strings.HasPrefix(line.Text, "~~") && strings.Contains(title, "~~") {
		title = "~~" + title
	}
	n.SetText(cmp.Or(strings.Trim(title, "* "), line.Text))
	return n
}

func isTicked(l outline.Line) bool {
	box, found := outline.BoxOf(l)
	return found && box.Ticked()
}

// allTicked reports whether lines have checkboxes, and all are ticked.
func allTicked(lines []outline.Line) bool {
	return slices.ContainsFunc(lines, isTicked) && !slices.ContainsFunc(lines, func(l outline.Line) bool {
		box, found := outline.BoxOf(l)
		return found && !box.Ticked()
	})
}

func (r *reader) cleaned(text string) string {
	if r.clean == nil {
		return text
	}
	return r.clean(text)
}
