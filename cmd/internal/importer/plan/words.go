package plan

import (
	"strings"

	"pullwork/selection"
)

// Status returns what the word of a task on a line means. No word is todo. One
// that no source uses is listed, and holds the task back.
func (p *Plan) Status(line int, word string) selection.Status {
	switch strings.NewReplacer("-", "", "_", "").Replace(Slug(word)) {
	case "", "open", "pending", "todo", "notstarted":
		return selection.Todo
	case "inprogress", "hooked":
		return selection.InProgress
	case "blocked", "failed", "error":
		return selection.Blocked
	case "review", "inreview":
		return selection.Review
	case "deferred", "backlog":
		return selection.Backlog
	case "done", "complete", "completed", "closed":
		return selection.Done
	case "cancelled", "canceled", "skipped":
		return selection.Cancelled
	}
	p.Skip(line, "the status %s is unknown, so the task goes to the backlog", Quote(word))
	return selection.Backlog
}

// Priority returns what the word of a task on a line means, or zero.
func (p *Plan) Priority(line int, word string) int {
	rank, known := map[string]int{
		"": 0, "critical": 1, "high": 2, "medium": 3, "low": 4, "p0": 1, "p1": 2, "p2": 3, "p3": 4, "p4": 5,
	}[Slug(word)]
	if !known {
		p.Skip(line, "the priority %s is unknown, so the task has none", Quote(word))
	}
	return rank
}
