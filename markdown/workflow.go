package markdown

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/wording"
)

// CheckMove refuses a change of status that the board's workflow does not allow,
// which [Dialect.Set] does not check. A board with no workflow allows any.
// Since a claim edits no page, an item to do also has the moves of one in
// progress, and finishing that passes through any columns between.
func (d *Dialect) CheckMove(item Item, status string) error {
	to, _ := d.spellStatus(status, item.StatusText) // Set refuses a status that the board lacks
	from := d.column(item.StatusText)
	to = d.column(to)
	if d.spec.Moves == nil || from == "" || to == "" || from == to {
		return nil
	}
	allowed := slices.Clone(d.spec.Moves[from])
	for at := 0; at < len(allowed); at++ {
		through := d.meaning(allowed[at])
		if through == statusInProgress || isFinished(d.meaning(to)) && isInReview(through) {
			for _, next := range d.spec.Moves[allowed[at]] {
				if !slices.Contains(allowed, next) {
					allowed = append(allowed, next)
				}
			}
		}
	}
	switch {
	case slices.Contains(allowed, to):
		return nil
	case len(allowed) == 0:
		return fmt.Errorf("the board's workflow allows no move from %s", from)
	}
	return fmt.Errorf("the board's workflow allows no move from %s to %s, only to %s", from, to, strings.Join(d.spec.Moves[from], ", "))
}

// column returns the board's column that a word names, or "".
func (d *Dialect) column(word string) string {
	if i := slices.IndexFunc(d.spec.Columns, func(c string) bool { return wording.Fold(c) == wording.Fold(word) }); i >= 0 {
		return d.spec.Columns[i]
	}
	return ""
}

// meaning returns the neutral status of a word in a page, or "".
func (d *Dialect) meaning(word string) string {
	if status, ok := wording.Lookup(d.onPages, word); ok {
		return status
	}
	status, _ := d.Status(word)
	return status
}

// stamps returns the edits of the times that the board's tool keeps when an item
// is finished, and drops when it is reopened.
func (d *Dialect) stamps(item Item, status edit) []edit {
	if d.spec.FinishedAt == "" || d.now == nil || status.key != keyStatus {
		return nil
	}
	finished := isFinished(d.meaning(strings.Join(status.Values, "")))
	if finished == isFinished(item.Status) {
		return nil
	}
	stamp := d.newEdit(keyOther)
	stamp.name = d.spec.FinishedAt
	if finished {
		stamp.Values = []string{d.now().UTC().Format(time.RFC3339)}
	}
	return []edit{stamp}
}
