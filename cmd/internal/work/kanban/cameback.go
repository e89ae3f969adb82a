package kanban

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/selection"
)

// whyBytes bounds the feedback in a list. The open card has all of it.
const whyBytes = 300

// CameBack is an item that a landing returned, and that has been neither finished again nor closed.
type CameBack struct {
	ID     string                 `json:"id"`
	Path   string                 `json:"path"`
	Title  string                 `json:"title"`
	Reason selection.ReturnReason `json:"reason"`
	// Why is the start of its feedback, in one line.
	Why string    `json:"why"`
	At  time.Time `json:"at"`
	// Log names the one of the item's logs that has the failure, if this clone has that.
	Log string `json:"log,omitempty"`
}

// cameBack returns the first few, the latest first, and how many there are.
func cameBack(v *backlog.View) (first []CameBack, total int) {
	type returned struct {
		item int
		selection.Feedback
	}
	var all []returned
	for _, record := range v.Ledger.Records() {
		i, listed := v.ItemOf[record]
		back := record.ReturnedByLanding()
		if listed && back != nil && !v.Graph.Finished(i) {
			all = append(all, returned{i, *back})
		}
	}
	slices.SortStableFunc(all, func(a, b returned) int { return b.At.Compare(a.At) })
	first = []CameBack{}
	for _, back := range all[:min(len(all), glanceCards)] {
		page := v.Page(back.item)
		first = append(first, CameBack{
			ID: v.ID(back.item), Path: page.Path, Title: page.Item.Title, Reason: back.Reason, At: back.At,
			Why: inOneLine(feedback.WithoutAdvice(back.Feedback)), Log: logName(v, back.item, back.Log),
		})
	}
	return first, len(all)
}

// inOneLine is the start of some feedback, less a first line that only introduces the rest.
func inOneLine(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	rest = strings.TrimSpace(rest)
	if strings.HasSuffix(first, ":") && strings.HasPrefix(rest, "- ") {
		text = strings.TrimPrefix(rest, "- ")
	}
	return plain.Clip(strings.Join(strings.Fields(text), " "), whyBytes)
}

// logName is the name of one of item i's logs, or "" if this clone does not have it.
func logName(v *backlog.View, i int, path string) string {
	if path == "" {
		return ""
	}
	name := filepath.Base(path)
	kept := logs.Of(v.WS.Repo, v.Key(i).Item).Paths()
	if !slices.ContainsFunc(kept, func(other string) bool { return filepath.Base(other) == name }) {
		return ""
	}
	return name
}
