package checklist

import (
	"cmp"
	"slices"
	"strings"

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
		`(backlog|deferred|postponed|icebox|someday|later|maybe|future(?: work| ideas| enhancements| improvements)?|ideas|parking lot|parked)|` +
		`(blocked|on hold|waiting)|(in[ _-]progress|doing|wip)|(in review))(?: tasks| items)?[^\pL(]*(?:\(.*)?$`)
	// remark finds what is set off at either end of a title: [BLOCKED], (done), — deferred, DONE:.
	remark     = plan.Pattern(`^[*_]*(?:[\[(]([^\])]{3,24})[\])]|([A-Z]{3,10}):)|(?:[\[(]([^\])]{3,24})[\])]|\s[-–—✅]\s([^-–—]{3,24}))[*_.]*$`)
	statusLine = plan.Pattern(`(?i)^[-*+_ ]*status[*_]*:[*_ ]*(.+)`)
)

func statusOf(words string) selection.Status {
	const longest = 60
	if words == "" || len(words) > longest {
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
		if status := statusOf(strings.Join(found[1:], "")); status != "" {
			return status
		}
	}
	if strings.HasPrefix(text, "✅") || strings.HasSuffix(text, "✅") {
		return selection.Done
	}
	return ""
}

// findStatuses gives an unticked task the status that its words or its headings state.
func (r *reader) findStatuses() {
	byHeading := map[*section]selection.Status{}
	for _, e := range r.entries {
		if e.task.Status != selection.Todo {
			continue
		}
		status := r.ownStatus(e)
		where := "its text"
		for s := e.section; status == "" && s.level > 1; s = s.parent {
			if _, known := byHeading[s]; !known {
				byHeading[s] = headingStatus(s)
			}
			status = byHeading[s]
			where = "the heading " + plan.Quote(s.heading.text)
		}
		if status != "" {
			e.task.Status = status
			r.plan.Skip(e.first.number, "%s is not ticked, and is %s as %s says", plan.Quote(e.text), status, where)
		}
	}
}

func (r *reader) ownStatus(e *entry) selection.Status {
	for _, l := range e.detail {
		if found := statusLine().FindStringSubmatch(l.text); found != nil && !l.code {
			return statusOf(found[1])
		}
	}
	return remarkedStatus(e.text)
}

// headingStatus reads "Done" and "Phase 4 (deferred)". "Phase 1 ✅" over an unticked
// task names what is left of the phase, and "Phase 2 (in progress)" what is next.
func headingStatus(s *section) selection.Status {
	remarked := remarkedStatus(s.heading.text)
	if remarked == selection.Done || remarked == selection.InProgress {
		remarked = ""
	}
	return cmp.Or(statusOf(s.heading.text), remarked)
}
