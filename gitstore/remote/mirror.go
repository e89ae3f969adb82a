package remote

import (
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/internal/refstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A mirror changes one clone's ledger to say what the remote holds.
type mirror struct {
	ledger *gitstore.Ledger
	clone  string
	now    time.Time
}

// copyRef sets e, which may be nil, from what the remote holds in ref. Where this clone
// knows something that the remote does not, [selection.Arbitrate] joins the two.
func (m mirror) copyRef(e *leasefile.Entry, ref, commit string, document refstore.Document) {
	var local selection.Record
	if e != nil {
		local = e.Record
	}
	record, err := recordFrom(ref, document)
	if err != nil {
		record = standIn(ref, commit, local, err, m.now)
	}
	published := leasefile.Publication{Ref: ref, Commit: commit, Revision: record.Revision}
	differs := err == nil && local.Revision != record.Revision
	if e == nil {
		e = m.ledger.Add(record)
	} else if differs && (e.Unpublished() || m.hasOwnClaim(&e.Record)) {
		var publish bool
		record, publish = selection.Arbitrate(local, record, m.clone, m.now)
		if publish {
			record.Revise(leasefile.NewRevision())
		}
	}
	m.logLosses(&local, &record)
	e.Record = record
	e.Remote = published
	e.Mirrored = true
}

// logLosses journals what this clone lost or won between two states of a record.
func (m mirror) logLosses(before, after *selection.Record) {
	holdsIt := after.Lease != nil && after.Lease.Clone == m.clone
	for _, loss := range after.Lost {
		known := before.Lost.Of(loss.Actor)
		lostHere := loss.Clone == m.clone && (known == nil || !known.At.Equal(loss.At))
		contested := loss.Verdict != ""
		event := state.Event{At: m.now, Actor: loss.By, Path: after.Path, ID: after.ID, Reason: loss.Reason}
		switch {
		case lostHere && contested:
			event.Event = "conceded"
			event.Actor = loss.Actor
		case lostHere:
			event.Event = "superseded"
		case holdsIt && known == nil && contested:
			event.Event = "prevailed"
		default:
			continue
		}
		if contested {
			event.Settlement = &state.Settlement{Verdict: loss.Verdict, Winner: loss.By, Loser: loss.Actor, Conceded: lostHere}
		}
		m.ledger.Log(event)
	}
}

// hasOwnClaim reports whether a record has this clone's live lease or work. A ref
// that was deleted and made again by another clone knows nothing of those.
func (m mirror) hasOwnClaim(record *selection.Record) bool {
	ownLiveLease := record.Lease.Live(m.now) && record.Lease.Clone == m.clone
	return ownLiveLease || m.hasOwnWork(record)
}

// hasOwnWork reports whether a record has work that this clone finished or put aside.
func (m mirror) hasOwnWork(record *selection.Record) bool {
	if record.Merge != nil && record.Merge.Clone == m.clone {
		return true
	}
	aside := record.WorkPutAside()
	return aside != nil && aside.Clone == m.clone
}

// forgetRef notes that e's ref is gone. Another clone's record goes with it. This
// clone's lease or work stays, since whoever ends those for it says so in the ref. It
// reports whether a live lease of this clone's was left without a ref.
func (m mirror) forgetRef(e *leasefile.Entry) (vanished bool) {
	lease := e.Record.Lease
	ownLease := lease != nil && lease.Clone == m.clone
	if !ownLease && !m.hasOwnWork(&e.Record) {
		e.Record = selection.Record{Path: e.Record.Path}
	}
	e.Remote = leasefile.Publication{}
	e.Mirrored = true
	return ownLease && lease.Live(m.now)
}
