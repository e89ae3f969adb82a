package tasktree

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/selection"
)

// heldStatuses are what the groups of heldWords mean.
var heldStatuses = [...]selection.Status{
	selection.Done, selection.Cancelled, selection.Backlog, selection.Blocked, selection.InProgress, selection.Review,
}

var (
	// heldWords say that work is not to be started.
	heldWords = plan.Pattern(`(?i)^[^\pL]*(?:(done|completed?|finished|shipped)|` +
		`(cancell?ed|won['’]?t ?(?:do|fix)|dropped|rejected|abandoned|obsolete|superseded|skipped|archived|not planned)|` +
		`(backlog|deferred|postponed|icebox|someday|later|maybe|ideas|parking lot|parked|post-mvp|` +
		`future(?: work| ideas| enhancements| improvements| features| phases| considerations)?)|` +
		`(blocked|on hold|waiting)|(in[ _-]progress|doing|wip)|(in review))(?: tasks| items)?` +
		`(?:[^\pL(]*(?:on |in )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d)?[^\pL(]*(?:\(.*)?$`)
	// remark finds what is set off at either end of a title: [BLOCKED], (done), — deferred, DONE:.
	remark = plan.Pattern(`^[*_]*(?:[\[(]([^\])]{3,24})[\])]|([A-Z]{3,10}):)|` +
		`(?:[\[(]([^\])]{3,24})[\])]|\s(?:[-–—✅]|--)\s?([^-–—]{3,24}))[*_.]*$`)
	partly     = plan.Pattern(`^\W*(?:\d\d?(?:\.\d+)?\s*%|\d+ ?/ ?\d+\s)`)
	statusLine = plan.Pattern(`(?i)^[-*+_> ]*status[*_]*:[*_ ]*(.+)`)
)

// StatusOf returns the status that a few words state, if it is not todo.
func StatusOf(words string) selection.Status {
	const longest = 60
	if words == "" || len(words) > longest || partly().MatchString(words) {
		return ""
	}
	found := heldWords().FindStringSubmatch(words)
	if found == nil {
		return ""
	}
	return heldStatuses[slices.IndexFunc(found[1:], func(word string) bool { return word != "" })]
}

func remarkedStatus(text string) selection.Status {
	if !strings.ContainsAny(text, "[(:-–—✅") {
		return ""
	}
	for _, found := range remark().FindAllStringSubmatch(text, -1) {
		if status := StatusOf(strings.Join(found[1:], "")); status != "" {
			return status
		}
	}
	if strings.HasPrefix(text, "✅") || strings.HasSuffix(text, "✅") {
		return selection.Done
	}
	return ""
}

func statedStatus(lines []outline.Line) selection.Status {
	for _, l := range lines {
		if found := statusLine().FindStringSubmatch(l.Text); found != nil && !l.Code {
			words, _, _ := strings.Cut(found[1], "(") // a remark may be long
			return StatusOf(words)
		}
	}
	return ""
}

// findStatuses gives an unticked task the status that its words or its headings
// state, and sets aside what no fleet is to take.
func (t *Tree) findStatuses() {
	headings := map[*Node]*Node{} // the nearest heading with a status
	for _, n := range t.Root.Below() {
		headings[n] = headings[n.Parent]
		n.Aside = cmp.Or(n.Aside, n.Parent.Aside, plan.AsideOf(n.ownTitle()))
		switch {
		case n.Group:
			n.Task.Status = cmp.Or(n.Task.Status, headingStatus(n))
			if n.Task.Status != "" {
				headings[n] = n
			}
		case n.Task.Status == selection.Todo:
			t.findStatus(n, headings[n])
		}
		if n.Task.Status == selection.Backlog && n.Group {
			n.Aside = cmp.Or(n.Aside, plan.ForLater)
		}
		if n.Aside != "" && n.Open() {
			t.Plan.SetAside(&n.Task, n.Text, n.Aside)
		} else if n.NeedsPerson && n.Open() {
			n.Task.Status = selection.Backlog
			t.Plan.Skip(n.Line, "%s goes to the backlog: it needs a person, and what comes after it waits", plan.Quote(n.Text))
		}
	}
}

// ownTitle is a node's text less the lead of a heading.
func (n *Node) ownTitle() string {
	if !n.Group {
		return n.Text
	}
	_, title := LeadOf(n.Text)
	return title
}

// SetOptional marks a task that the plan can do without.
func (n *Node) SetOptional() {
	n.Aside = plan.Optional
	n.Task.Labels = append(n.Task.Labels, "optional")
}

func (t *Tree) findStatus(n, heading *Node) {
	status := cmp.Or(statedStatus(n.Detail), remarkedStatus(n.Text))
	where := "its text"
	if status == "" && heading != nil {
		status = heading.Task.Status
		where = "the heading " + plan.Quote(heading.Text)
	}
	switch {
	case status == "":
	case status == selection.Backlog:
		n.Aside = cmp.Or(n.Aside, plan.ForLater)
	case status == selection.Done && n.Heading:
		n.Task.Status = status // a heading has no box to tick
	default:
		n.Task.Status = status
		t.Plan.Skip(n.Line, "%s is not ticked, but counts as %s, since %s says so", plan.Quote(n.Text), status, where)
	}
}

// headingStatus reads "Done" and "Phase 4 (deferred)". "Phase 1 ✅" over an unticked
// checkbox names what is left of the phase, and "Phase 2 (in progress)" what is next.
func headingStatus(group *Node) selection.Status {
	remarked := remarkedStatus(group.Text)
	if len(group.Notes) > 0 && group.Notes[0].Heading.Text == "" {
		remarked = cmp.Or(remarked, statedStatus(group.Notes[0].Lines))
	}
	if remarked == selection.InProgress || remarked == selection.Done && slices.ContainsFunc(group.Tasks(), (*Node).canBeTicked) {
		remarked = ""
	}
	if title := group.ownTitle(); StatusOf(title) == selection.Backlog || plan.HasAny(title, "for later", "later stage", "later phase", "later release", "out of scope", "separate change") {
		return selection.Backlog
	}
	return cmp.Or(StatusOf(group.Text), remarked)
}

func (n *Node) canBeTicked() bool {
	return !n.Heading || slices.ContainsFunc(n.Detail, func(l outline.Line) bool {
		box, found := outline.BoxOf(l)
		return found && box.Ticked()
	})
}
