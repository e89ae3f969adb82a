package pick

import (
	"slices"
	"strconv"
	"time"

	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// reportSettled tells of the double holds that this pass settled, and of the caller's
// that another command settled after the caller's last claim.
func (p *pass) reportSettled(ledger *gitstore.Ledger, began time.Time) {
	contested := func(r *selection.Record) bool {
		return slices.ContainsFunc(r.Lost, func(loss selection.Loss) bool { return loss.Verdict != "" })
	}
	if !slices.ContainsFunc(ledger.Records(), contested) {
		return
	}
	budget := 1000
	_ = p.ws.Repo.State().Journal().Read(func(e state.Event) bool { // sync and renew tell of a loss too
		own := e.Actor == p.holder.Actor
		if e.Settlement != nil && (own || !e.At.Before(began)) {
			p.result.Settled = append(p.result.Settled, api.Settled{Path: e.Path, ID: e.ID, Settlement: *e.Settlement})
			if e.Conceded {
				p.result.Warnings.Add(api.ReasonConceded, e.Loser+" conceded "+e.Path+" to "+e.Winner+": "+e.Reason+"; stop working on it, and keep its branch")
			}
		}
		budget--
		return budget > 0 && (!own || e.Event != "claimed" && e.Event != "superseded")
	})
}

func (p *pass) noteSettled(note *handoff.Note) {
	for _, s := range p.result.Settled {
		note.Section("Double hold of " + s.Path)
		note.Field("verdict_reason", s.Verdict)
		note.Field("winner_actor", s.Winner)
		note.Field("loser_actor", s.Loser)
		note.Field("conceded", strconv.FormatBool(s.Conceded))
	}
}
