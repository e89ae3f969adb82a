package judge

import (
	"context"
	"time"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/selection"
)

// A finish is one item's, as a landing saw it on record.
type finish struct {
	key gitstore.Key
	// at is zero if only the item's page shows it finished.
	at time.Time
	// returns is how often the work had come back.
	returns int
}

func finishOf(record *selection.Record) finish {
	f := finish{key: backlog.KeyOf(record)}
	if record.Merge != nil {
		f.at = record.Merge.At
	}
	if record.Return != nil {
		f.returns = record.Return.Attempts
	}
	return f
}

func finishesOf(w *queue.Work) (finishes []finish) {
	for _, it := range w.Items {
		finishes = append(finishes, finishOf(it.Record))
	}
	return finishes
}

// standsIn reports whether a record, which may be nil, has been neither returned nor finished again since.
func (f finish) standsIn(record *selection.Record) bool {
	if record == nil {
		return false
	}
	now := finishOf(record)
	return now.at.Equal(f.at) && now.returns == f.returns
}

// changeSubmissions changes the submission of each item whose finish still stands.
func changeSubmissions(ctx context.Context, ws *workspace.Workspace, finishes []finish, change func(*selection.Submission)) error {
	var query gitstore.Query
	for _, f := range finishes {
		query.Add(f.key.Path, f.key.Item)
	}
	return ws.Leases.Update(ctx, query, func(ledger *gitstore.Ledger) error {
		for _, f := range finishes {
			if record := ledger.Find(f.key); f.standsIn(record) {
				change(&record.Submission)
			}
		}
		return nil
	})
}
