package land

import (
	"context"
	"os"
	"time"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore"
	"pullwork/selection"
)

// longestPush is how long other clones take a landing's push to be under way.
const longestPush = 10 * time.Minute

// announce tells the clones that share the leases that the work is landing. The claims remote takes either
// this or a rejection first, and the other then fails. It is [queue.ErrRaced] if the rejection won.
func (r *round) announce(links []link) error {
	if r.ws.Remote == nil {
		return nil
	}
	clone, err := r.ws.Repo.State().CloneID(r.ctx)
	if err != nil {
		return err
	}
	landing := selection.Landing{Clone: clone}
	landing.Host, _ = os.Hostname() // it only helps people find the clone
	if r.commands.Push {
		landing.Until = r.ws.Now().Add(longestPush)
	}
	return r.changeRecords(r.ctx, links, func(record, seen *selection.Record) error {
		if !stillFinished(record, seen, r.ws.Now()) {
			return queue.ErrRaced
		}
		record.AnnounceLanding(landing)
		return nil
	})
}

// retract takes back what announce said, since the target did not move.
func (r *round) retract(links []link) {
	if r.ws.Remote == nil {
		return
	}
	// If this fails, a rejection from another clone is refused for longer than need be.
	_ = r.changeRecords(context.WithoutCancel(r.ctx), links, func(record, _ *selection.Record) error {
		if record != nil && !r.ws.InOtherClone(selection.Holder{Clone: record.Landing.Clone}) {
			record.RetractLanding()
		}
		return nil
	})
}

// changeRecords changes the records of all the items at once. record is nil if it has gone since it was seen.
func (r *round) changeRecords(ctx context.Context, links []link, change func(record, seen *selection.Record) error) error {
	var query gitstore.Query
	var records []*selection.Record
	for _, l := range links {
		for _, it := range l.Items {
			query.Add(it.Record.Path, it.Record.Item)
			records = append(records, it.Record)
		}
	}
	return r.ws.Leases.Update(ctx, query, func(ledger *gitstore.Ledger) error {
		for _, seen := range records {
			if err := change(ledger.Find(backlog.KeyOf(seen)), seen); err != nil {
				return err
			}
		}
		return nil
	})
}
