package workspace

import (
	"context"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/selection"
)

// Mirror returns the board if it shows leases, and otherwise nil.
func (ws *Workspace) Mirror() board.Mirror {
	mirror, _ := ws.Board.(board.Mirror)
	return mirror
}

// mirroredLeases tells the board of each lease that ends, whatever ends it. The
// leases are the truth, so a failure to do that is only a notice.
type mirroredLeases struct {
	ws     *Workspace
	leases Leases
}

// Read implements [Leases].
func (m mirroredLeases) Read(ctx context.Context, q gitstore.Query) (*gitstore.Ledger, error) {
	return m.leases.Read(ctx, q)
}

// Update implements [Leases].
func (m mirroredLeases) Update(ctx context.Context, q gitstore.Query, change func(*gitstore.Ledger) error) error {
	var ended map[string]board.Ending
	err := m.leases.Update(ctx, q, func(ledger *gitstore.Ledger) error {
		records := ledger.Records()
		before := make([]board.Ending, len(records))
		for at, record := range records {
			before[at] = shownOf(record)
		}
		ended = map[string]board.Ending{}
		err := change(ledger)
		for at, record := range records {
			if after := shownOf(record); record.Item != "" && after.Actor == "" && after != before[at] {
				ended[record.Path] = board.Ending{Actor: before[at].Actor, Waiting: after.Waiting}
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for path, end := range ended {
		if err := m.ws.Mirror().End(ctx, path, end); err != nil {
			m.ws.Notice(api.ReasonNotMirrored, path+" still shows its claim, until `next` or `sweep` finds that it has expired: "+api.AsError(err).Error())
		}
	}
	return nil
}

// shownOf returns who holds a record's item or, if nobody does, what it waits for.
func shownOf(record *selection.Record) board.Ending {
	switch record.Phase() {
	case selection.PhaseHeld:
		return board.Ending{Actor: record.Lease.Actor}
	case selection.PhaseFinished:
		return board.Ending{Waiting: "awaiting merge"}
	case selection.PhaseAsking:
		return board.Ending{Waiting: board.AwaitingAnswer}
	case selection.PhaseReturned:
		return board.Ending{Waiting: "returned"}
	default:
		return board.Ending{}
	}
}
