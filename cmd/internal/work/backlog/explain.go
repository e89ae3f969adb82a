package backlog

import (
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// Explain words what keeps item i from being ready.
func Explain(v *View, i int) string { return explainEach(v, i, v.Graph.WhyNot(i)) }

func explainEach(v *View, i int, reasons []selection.WhyNot) string {
	var parts []string
	for _, why := range reasons {
		parts = append(parts, ExplainOne(v, i, why))
	}
	return strings.Join(parts, "; ")
}

// inherited words the first fact found about item i or, failing that, about its
// nearest ancestor.
func inherited(v *View, i int, fact func(int) string) string {
	seen := map[int]bool{}
	for at, ok := i, true; ok && !seen[at]; at, ok = v.Graph.Parent(at) {
		seen[at] = true
		if found := fact(at); found != "" && at == i {
			return "it " + found
		} else if found != "" {
			return "its ancestor " + v.ID(at) + " " + found
		}
	}
	return "one of its parent items changed on " + v.Target.Ref
}

func waitsOn(ids []string, suffix string) string {
	if len(ids) == 0 {
		return ""
	}
	return "waits on " + plain.Some(ids, 3) + suffix
}

// ExplainOne words one reason for which item i is not ready.
func ExplainOne(v *View, i int, why selection.WhyNot) string {
	page := v.Page(i)
	switch why {
	case selection.WrongStatus:
		switch {
		case v.Status(i) == selection.Backlog && v.WS.Config.GitHub.On():
			return "its status is backlog until it has " + v.WS.Config.GitHub.ReadyMark()
		case !v.Status(i).Startable():
			return "its status is " + string(v.Status(i)) + InIndex(page)
		case page.Theirs == nil:
			return "its page was deleted on " + v.Target.Ref
		case page.Missing:
			return "its page was deleted here"
		}
		return "its status on " + v.Target.Ref + " is " + page.Theirs.Item.Status
	case selection.UnknownStatus:
		if v.Status(i) != "" {
			return "its status on " + v.Target.Ref + " is unknown"
		}
		return "its status " + page.Item.StatusText + InIndex(page) + " is unknown (map it under `statuses` in the config)"
	case selection.OpenBlocker:
		return inherited(v, i, func(at int) string { return waitsOn(unfinished(v, v.Graph.Blockers(at)), addedOn(v, at)) })
	case selection.UnknownBlocker:
		return inherited(v, i, func(at int) string {
			return waitsOn(v.Graph.UnknownBlockers(at), ", which is not on the board"+addedOn(v, at))
		})
	case selection.Cycle:
		return "it waits on itself through a cycle" + addedOn(v, i)
	case selection.OpenChildren:
		return "it has open children: " + plain.Some(unfinished(v, v.Graph.Children(i)), 3)
	case selection.ParentCancelled:
		return inherited(v, i, func(at int) string {
			if at == i || v.Status(at) != selection.Cancelled {
				return ""
			}
			return "is cancelled"
		})
	case selection.Parked:
		if reason := parkedBy(v.WS, &page.Item); reason != "" {
			return "it is parked: " + reason
		}
		if page.Unplanned != "" {
			return "waits on phase " + page.Unplanned + ", which has no plans yet (plan it with GSD, or tick it in ROADMAP.md)"
		}
		return "it is parked on " + v.Target.Ref
	case selection.OpenQuestion:
		if record := v.Records[i]; record != nil && record.Question != nil {
			if by := record.Question.StoppedBy; by != "" {
				return by + " stopped its agent, so it waits for an answer"
			}
			return record.Question.Holder.Actor + " asked: " + plain.Clip(plain.Line(record.Question.Text), 200)
		}
		return "a question about it has no answer yet"
	case selection.Unvouched:
		return page.Unvouched.Why
	case selection.DuplicateID:
		return "another page has its id"
	}
	if page.Problem != nil {
		return api.At(page.Path, page.Problem.Line) + ": " + page.Problem.Message
	}
	return "its page on " + v.Target.Ref + " cannot be read"
}

func unfinished(v *View, items []int) []string {
	var ids []string
	for _, i := range items {
		if !v.Graph.Finished(i) {
			ids = append(ids, v.ID(i))
		}
	}
	return ids
}

// InIndex says where a page's status stands, if that is in another file.
func InIndex(page *pages.Page) string {
	if page.IndexFile == "" {
		return ""
	}
	return " in " + page.IndexFile
}

// addedOn says where item i got the blockers that its page here lacks, if it has any.
func addedOn(v *View, i int) string {
	if branch := v.addedOn[i]; branch != "" {
		return " (by its page on " + branch + ")"
	}
	return ""
}

// ClosedWord says what was done to a page that is done, cancelled or deleted.
func ClosedWord(status selection.Status) string {
	if status == selection.Done {
		return "closed"
	}
	return string(status)
}
