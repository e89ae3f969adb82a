package usage

import (
	"crypto/rand"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// A Meter keeps the figures of one attempt or review while it runs, so that they outlive a kill.
type Meter struct {
	table  state.Table[attempt]
	name   string
	stored attempt
}

// ForAttempt returns the meter of a new attempt, on the item with that key and id.
func ForAttempt(repo *gitstore.Repo, key, id string) *Meter {
	return &Meter{table: attempts(repo), name: rand.Text(), stored: attempt{Item: key, ID: id}}
}

// ForReview is [ForAttempt] for a review, which adds to the item's cost and not to its attempts.
func ForReview(repo *gitstore.Repo, key, id string) *Meter {
	meter := ForAttempt(repo, key, id)
	meter.stored.Review = true
	return meter
}

// Note keeps what has been used so far, if that is news. A failure shows in [Meter.End].
func (m *Meter) Note(now time.Time, soFar Amount) {
	if soFar == (Amount{}) {
		return
	}
	soFar.Partial = true
	if soFar != m.stored.Amount {
		_ = m.store(now, soFar)
	}
}

// End keeps the last figures, unless there are none.
func (m *Meter) End(now time.Time, used Amount) error {
	if used == (Amount{}) {
		return nil
	}
	m.table.Trim(keptFor)
	return m.store(now, used)
}

func (m *Meter) store(now time.Time, used Amount) error {
	m.stored.Ended = now
	m.stored.Amount = used
	return m.table.Put(m.name, m.stored)
}
