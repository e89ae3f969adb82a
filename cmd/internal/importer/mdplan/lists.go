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

// A listReader walks the lines of one section.
type listReader struct {
	*reader
	section *outline.Section
	group   *tasktree.Node
	// open is the tasks that an indented line could belong to, outermost first.
	open     []openTask
	labelled map[string]*tasktree.Node
	criteria criteriaLabel

	prose []outline.Line
	// listed has the reasons that were given already, since one line speaks for its whole list.
	listed map[string]bool
	// inSummary is true below a checkbox that only repeats a heading.
	inSummary bool
}

type openTask struct {
	*tasktree.Node
	indent int
	// heads is true for a title in bold, as "**Unit 2: Store**", whose text needs no indentation.
	heads bool
}

// readLists adds the tasks of a section's own lines to group, and returns the other lines.
func (r *reader) readLists(s *outline.Section, group *tasktree.Node) []outline.Line {
	lists := listReader{reader: r, section: s, group: group, labelled: map[string]*tasktree.Node{}, listed: map[string]bool{}}
	for i, l := range s.Lines {
		if r.Full() {
			break
		}
		lists.read(l, i > 0 && s.Lines[i-1].Text != "" && !s.Lines[i-1].Code)
	}
	lists.listNearTasks()
	return lists.prose
}

var labelledLine = plan.Pattern(`^\W*\pL+( \pL+)?[*_]*:`)

var taskLike = plan.Pattern(`\[ ?[xX ] ?\]\s|^[☐☑☒]|^(?:[-*+]\s+|\d+\.\s+|\|\s*)?\W*T-?\d{3}\b`)

func (r *listReader) read(l outline.Line, adjoins bool) {
	// longestParagraph bounds what is searched for a task's title and blockers.
	const longestParagraph = 4 << 10
	box, isBox := outline.BoxOf(l)
	_, isItem := outline.ListItem(l)
	isCriterion := r.criteria.step(l)
	var n *tasktree.Node
	if isBox {
		n = r.boxTask(l, box)
	}
	// A line that only continues a paragraph needs no indentation.
	wraps := adjoins && !isBox && !isItem && !l.Code && l.Text != "" && !strings.ContainsAny(l.Text[:1], "*|>-") && !taskLike().MatchString(l.Text)
	if l.Text != "" && !wraps && (!l.Code || l.Text[0] == '`' || l.Text[0] == '~') {
		// One space is a slip, not nesting.
		r.open = slices.DeleteFunc(r.open, func(o openTask) bool {
			return l.Indent < o.indent+2 && (!o.heads || isBox && (!isCriterion || hasTaskID(n)))
		})
	}
	if len(r.open) == 0 {
		r.readOutside(l, n, box, isCriterion)
		return
	}
	switch owner := r.open[len(r.open)-1].Node; {
	case isBox && (isCriterion && !hasTaskID(n) || r.isID != nil && !r.isID(n.Label)):
		owner.Task.Criteria = append(owner.Task.Criteria, plan.ListItems(l.Text)...)
	case isBox && (!r.steps || n.Label != ""):
		r.start(owner, n, l, box)
	case wraps && len(owner.Detail) == 0 && len(owner.Text) < longestParagraph && !labelledLine().MatchString(l.Text) && !tasktree.StartsWithBlockers(l.Text):
		owner.Text += " " + l.Text
	default:
		owner.Detail = append(owner.Detail, l)
	}
}

func (r *reader) boxTask(l outline.Line, box outline.Box) *tasktree.Node {
	n := &tasktree.Node{Line: l.Number, Position: box.Position}
	switch {
	case box.Ticked():
		n.Task.Status = selection.Done
	case box.Mark == "":
		n.Task.Status = selection.Todo
	case strings.Contains("~"+r.begun, box.Mark):
		n.Task.Status = selection.Todo
		n.Begun = true
	default:
		n.Task.Status = selection.Backlog
	}
	if box.Starred {
		n.SetOptional()
	}
	text := r.cleaned(box.Text)
	n.SetText(text)
	// The lead may be the id that was taken off, or may have stood behind a date.
	for _, words := range []string{n.Text, text} {
		if lead, _ := tasktree.LeadOf(words); lead.Role > tasktree.Counted {
			n.Lead = lead
		}
	}
	return n
}

// readOutside reads a line that is below no task. n is nil unless it has a checkbox.
func (r *listReader) readOutside(l outline.Line, n *tasktree.Node, box outline.Box, isCriterion bool) {
	if n == nil {
		r.prose = append(r.prose, l)
		return
	}
	if r.inSummary = r.repeatsHeading(n) || r.inSummary && l.Indent > 1; r.inSummary {
		if r.repeatsHeading(n) {
			r.ticked[n.Lead.Key()] = box.Ticked()
		}
		return
	}
	reason := r.whyNoTask(n, isCriterion)
	if reason == "" {
		r.place(n, l)
		r.start(r.group, n, l, box)
		return
	}
	r.prose = append(r.prose, l)
	if !r.listed[reason] && !box.Ticked() {
		r.listed[reason] = true
		r.Plan.Skip(l.Number, "%s %s; the same goes for any checkboxes beside it", plan.Quote(n.Text), reason)
	}
}

// place applies what the surroundings of a task say of its turn.
func (r *listReader) place(n *tasktree.Node, l outline.Line) {
	if r.headings.phases > 1 && !r.inStage() && !hasTaskID(n) && r.section.Level > 1 && tasktree.StatusOf(r.section.Heading.Text) == "" {
		n.Aside = cmp.Or(n.Aside, plan.AsideOf(r.section.Heading.Text), plan.InNoPhase)
	}
	if last := len(r.prose) - 1; l.Indent > 1 && last >= 0 && slices.ContainsFunc(r.prose[max(0, last-1):], isNumberedItem) {
		r.Sequence = true // it is under "2. Build"
	}
}

// repeatsHeading reports whether a checkbox only tracks a phase or a task that has a section of its own.
func (r *listReader) repeatsHeading(n *tasktree.Node) bool {
	return n.Lead.Role != tasktree.NoLead && r.headings.byKey[n.Lead.Key()] != nil && !r.inStage() && r.isID == nil
}

func (r *listReader) inStage() bool {
	return isStage(r.headings.of[r.section]) || r.headings.above(r.section, isStage) != nil
}

// hasTaskID reports whether a checkbox starts as a task does, and no criterion.
func hasTaskID(n *tasktree.Node) bool {
	return n.Label != "" && !statementStem().MatchString(n.Label) && !criterionID().MatchString(n.Label) || n.Lead.Role == tasktree.OneTask && n.Label == ""
}

func (r *listReader) whyNoTask(n *tasktree.Node, isCriterion bool) string {
	own := r.headings.of[r.section]
	excluded := func(h *heading) bool { return excludedName().MatchString(h.title) }
	hasID := hasTaskID(n)
	switch {
	case excluded(own) || r.headings.above(r.section, excluded) != nil:
		return "is out of scope"
	case r.isID != nil && r.isID(n.Label):
		return ""
	case !hasID && (isCriterion || own.aboutTasks) || own.aboutTasks && plan.HasAny(own.title, "criteri") || criterionID().MatchString(n.Label):
		return "is a criterion, not a task"
	case r.isID != nil:
		return "has no id such as T001, which every task of this plan has"
	case r.inStage() || plan.AsideOf(own.title) != "" || tasktree.StatusOf(own.title) != "":
		return ""
	case r.headings.anyTask:
		return "is under no task's heading"
	case hasID:
		return ""
	case len(r.headings.byKey) > 0 && r.section.Level > 1 && isChapter(own):
		return "is in no phase of the plan"
	}
	return ""
}

func (r *listReader) start(parent, n *tasktree.Node, l outline.Line, box outline.Box) {
	if plan.Slug(n.Text) == "" {
		r.Plan.Skip(n.Line, "the task has no text")
		return
	}
	if n.Task.Status == selection.Backlog {
		r.Plan.Skip(n.Line, "the mark [%s] is unknown, so the task goes to the backlog", box.Mark)
	}
	// Numbers nest too: 2.1 is a part of 2.
	if dot := strings.LastIndexByte(n.Label, '.'); dot > 0 && parent.Group {
		parent = cmp.Or(r.labelled[n.Label[:dot]], parent)
	}
	r.labelled[cmp.Or(n.Label, n.Position)] = n
	r.Add(parent, n)
	heads := (n.Label != "" || n.Lead.Role != tasktree.NoLead) && strings.HasPrefix(box.Text, "**") && strings.HasSuffix(box.Text, "**")
	r.open = append(r.open, openTask{n, l.Indent, heads})
}
