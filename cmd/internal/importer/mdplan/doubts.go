package mdplan

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

// This file lists what the author may have meant as a task, and was not read as one.

var statusBox = plan.Pattern(`(?i)^\W*status\W*\[`)

var taskTable = plan.Pattern(`(?i)^\|(?:.*\|)?\W*(?:tasks?|title|id|#)\W*\|(?:.*\|)?\W*(?:status|done)\W*\|`)

// listNearTasks lists the lines of the prose that the author may have meant as tasks.
func (r *listReader) listNearTasks() {
	own := r.headings.of[r.section]
	// The notes that end a spec-kit file name tasks, and are none.
	if own.aboutTasks || r.isID != nil && !r.inStage() || tasktree.IsAboutOrder(own.title) {
		return
	}
	// In a plain checklist any bullet may be a task. In a plan with more structure, only one among the tasks.
	anyBullet := !r.headings.structured && r.begun == "" && !r.steps && !tasktree.IsAboutRules(own.title) && !isChapter(own)
	var label criteriaLabel
	for i, l := range r.prose {
		afterTask := len(r.group.Children) > 0 && l.Number > r.group.Children[0].Line && (i == 0 || r.prose[i-1].Number != l.Number-1)
		_, isItem := outline.ListItem(l)
		_, isBox := outline.BoxOf(l)
		switch {
		case label.step(l) || l.Code || isBox || r.Full():
		case strings.HasPrefix(l.Text, "|") && taskTable().MatchString(l.Text):
			r.Plan.Skip(l.Number, "the rows of this table are not read as tasks: a task is a list item that starts with [ ]")
		case taskLike().MatchString(l.Text) && !statusBox().MatchString(l.Text) && !strings.HasPrefix(l.Text, ">"), isItem && l.Indent == 0 && (anyBullet || afterTask && r.isID == nil):
			r.Plan.Skip(l.Number, "%s is not read as a task: a task is a list item that starts with [ ]", plan.Quote(l.Text))
		}
	}
}

// listHiddenTasks lists a task's heading that a stray fence has made code.
func (r *reader) listHiddenTasks() {
	if !r.headings.anyTask {
		return
	}
	for _, l := range r.doc.lines {
		if text, level := outline.Heading(l.Text); l.Code && level > 1 {
			if lead, _ := tasktree.LeadOf(text); rank(lead) > 1 && r.headings.byKey[lead.Key()] == nil {
				r.Plan.Skip(l.Number, "%s is in a code block, so it is not read as a task; if it is one, close the code block above it", plan.Quote(text))
			}
		}
	}
}

// listNumberedHeadings lists a run of numbered headings that is in no item, and has none in it.
func (r *reader) listNumberedHeadings() {
	const fewest = 3
	h := r.headings
	for _, s := range h.all {
		unread := slices.DeleteFunc(slices.Clone(s.Children), func(child *outline.Section) bool { return h.of[child].lead.Role != tasktree.Counted })
		if len(unread) < fewest || r.isID != nil || r.Full() || h.of[s].task || h.above(s, isTask) != nil || slices.ContainsFunc(unread, func(child *outline.Section) bool {
			own := h.of[child]
			return own.task || own.boxes > 0 || h.hasTaskBelow(child) || chapterName().MatchString(own.title)
		}) {
			continue
		}
		r.Plan.Skip(unread[0].Heading.Number, "%s and the %d numbered headings after it are not read as tasks", plan.Quote(unread[0].Heading.Text), len(unread)-1)
	}
}
