package pick

import (
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// mostEventsRead bounds the search of the journal for double holds.
const mostEventsRead = 1000

// reportDoubleHolds tells of the items that two clones held at once and that have been
// given to one: by this pass, which began at began, or by another of the caller's commands
// since its last claim.
func (p *pass) reportDoubleHolds(ledger *gitstore.Ledger, began time.Time) {
	contested := func(r *selection.Record) bool {
		return slices.ContainsFunc(r.Lost, func(loss selection.Loss) bool { return loss.Verdict != "" })
	}
	if !slices.ContainsFunc(ledger.Records(), contested) {
		return
	}
	read := 0
	_ = p.ws.Repo.State().Journal().Read(func(e state.Event) bool { // sync and renew tell of a loss too
		own := e.Actor == p.holder.Actor
		if e.Settlement != nil && (own || !e.At.Before(began)) {
			p.result.Settled = append(p.result.Settled, api.Settled{Path: e.Path, ID: e.ID, Settlement: *e.Settlement})
			if e.Conceded {
				p.result.Warnings.Add(api.ReasonConceded, e.Loser+" lost "+e.Path+" to "+e.Winner+": "+e.Reason+"; stop working on it, and keep its branch")
			}
		}
		read++
		ownClaim := own && (e.Event == "claimed" || e.Event == "superseded")
		return read < mostEventsRead && !ownClaim
	})
}
