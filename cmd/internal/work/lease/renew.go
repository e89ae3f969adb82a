package lease

import (
	"context"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/selection"
)

// Renewal is the answer to a renewal. If a lease was lost it is also a failure,
// though the others are renewed.
type Renewal struct {
	Claims []api.Claim `json:"claims"`
	Lost   []api.Lost  `json:"lost"`
	*api.Error
}

// Renew extends all of the caller's leases: by the duration lease, or if that
// is empty by each one's own.
func Renew(ctx context.Context, ws *workspace.Workspace, lease string) (*Renewal, error) {
	var term time.Duration
	h, err := ws.Holder(ctx)
	if err == nil && lease != "" {
		term, err = Term(lease)
	}
	if err != nil {
		return nil, err
	}
	if err := ws.LearnLeases(ctx); err != nil {
		return nil, err
	}
	seen, err := ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	query := gitstore.Query{Actor: h.Actor}
	ended := map[string]bool{}
	for _, record := range seen.Records() {
		if record.HeldBy(h.Actor) || record.Lost.Of(h.Actor) != nil {
			query.Add(record.Path, record.Item)
			ended[record.Revision] = lapsedForGood(ctx, ws, record, h.Actor)
		}
	}
	result := &Renewal{Claims: []api.Claim{}, Lost: []api.Lost{}}
	if len(query.Paths) == 0 {
		return result, nil
	}
	var renewed []selection.Record
	err = ws.Leases.Update(ctx, query, func(ledger *gitstore.Ledger) error {
		now := ws.Now()
		renewed = nil
		result.Claims = []api.Claim{}
		result.Lost = backlog.LossesOf(ledger, h.Actor)
		for _, record := range ledger.Records() {
			// An inferred name may be another machine's too, and its lease is not this one's to keep alive.
			elsewhere := h.Inferred && record.Lease != nil && ws.InOtherClone(record.Lease.Holder)
			extended := false
			if !ended[record.Revision] && !elsewhere {
				extended = record.Renew(h.Actor, now, term)
			}
			if extended {
				result.Claims = append(result.Claims, *api.ClaimOf(record))
				renewed = append(renewed, record.Clone())
				ledger.Log(Event("renewed", record, h.Actor, now))
			}
			record.TellLoss(h.Actor)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, record := range renewed {
		shown, err := showRenewal(ctx, ws, &record)
		if err != nil {
			return nil, err
		}
		if shown == outbidThere {
			return Renew(ctx, ws, lease)
		}
	}
	SortClaims(result.Claims)
	if len(result.Lost) > 0 {
		result.Error = api.LostLease(result.Lost[0])
	}
	return result, nil
}

// lapsedForGood reports whether actor's lease has lapsed, and its item has been finished or closed.
// That ended it, so there is nothing to renew.
func lapsedForGood(ctx context.Context, ws *workspace.Workspace, record *selection.Record, actor string) bool {
	if record.Item == "" || !record.HeldBy(actor) || record.Lease.Live(ws.Now()) {
		return false
	}
	v, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	return err == nil && v.StateOf(record).Lapsed == nil
}

// Touch is a sign of life on the caller's lease, if it has one, after an edit.
// The edit stands either way, so a failure is only a warning.
func Touch(ctx context.Context, ws *workspace.Workspace, key gitstore.Key, h selection.Holder, w *api.Warnings) {
	var renewed *selection.Record
	err := ws.Leases.Update(ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		renewed = nil
		record := ledger.Open(key)
		extended := record.Touch(h, ws.Now())
		if extended {
			renewed = new(record.Clone())
			ledger.Log(Event("renewed", record, h.Actor, ws.Now()))
		}
		return nil
	})
	if err == nil && renewed != nil {
		var shown showing
		shown, err = showRenewal(ctx, ws, renewed)
		if shown == outbidThere {
			w.Add(api.ReasonLeaseLost, "another holder has taken "+key.Path+" over, so stop working on it")
		}
	}
	if err != nil {
		w.Add(api.ReasonNotRenewed, "the page was changed, but its lease was not extended: "+api.AsError(err).Error())
	}
}
