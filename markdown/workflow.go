package markdown

import (
	"strings"
	"time"

	"pullwork/markdown/internal/neutral"
)

// CheckMove refuses a change of status that the board's workflow does not allow,
// which [Dialect.Set] does not check. A board with no workflow allows any.
// Since a claim edits no page, an item to do also has the moves of one in
// progress, and finishing that passes through any columns between.
func (d *Dialect) CheckMove(item Item, status string) error {
	to, _ := d.statuses.Spell(status, item.StatusText) // Set refuses a status that the board lacks
	return d.statuses.CheckMove(item.StatusText, to)
}

// stamps returns the edits of the times that the board's tool keeps when an item
// is finished, and drops when it is reopened.
func (d *Dialect) stamps(item Item, status edit) []edit {
	if d.spec.FinishedAt == "" || d.now == nil || status.key != neutral.KeyStatus {
		return nil
	}
	finished := neutral.IsFinished(d.statuses.OnPage(strings.Join(status.Values, "")))
	if finished == neutral.IsFinished(item.Status) {
		return nil
	}
	stamp := d.newEdit(neutral.KeyOther)
	stamp.name = d.spec.FinishedAt
	if finished {
		stamp.Values = []string{d.now().UTC().Format(time.RFC3339)}
	}
	return []edit{stamp}
}
