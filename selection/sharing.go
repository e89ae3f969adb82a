package selection

import (
	"slices"
	"time"
)

// Revise marks a write of the record.
func (r *Record) Revise(revision string) { r.Revision = revision }

// Share readies a changed record for other clones. stored is the record before the change.
//
// Holders from before the claims remote was turned on are this clone's. And where this clone
// has released another's live lease, a loss stays behind: a lease that just went would be restored.
func (r *Record) Share(stored Record, clone string, now time.Time) {
	for _, h := range holdersIn(r) {
		if h.Clone == "" {
			h.Clone = clone
		}
	}
	old := stored.Lease
	if !old.Live(now) || old.Problem != "" {
		return
	}
	othersLease := old.Clone != clone && old.Clone != ""
	leaseEnded := r.Lease == nil || r.Lease.GivenUp
	justFinished := r.Merge != nil && stored.Merge == nil
	if othersLease && leaseEnded && !justFinished {
		r.Lost = append(r.Lost, Loss{Holder: old.Holder, By: old.Actor, At: now, Reason: "it was released from another clone"})
	}
}

// Received returns a record that another clone wrote as this clone may believe it, and
// whether all of its holders are valid. Only a clone's own reading can find a lease unreadable.
func Received(r Record, valid func(Holder) bool) (record Record, ok bool) {
	record = r.Clone()
	if record.Lease != nil {
		record.Lease.Problem = ""
	}
	return record, !slices.ContainsFunc(holdersIn(&record), func(h *Holder) bool { return !valid(*h) })
}

// holdersIn returns the holders of a record's leases and work, to be read or changed.
func holdersIn(r *Record) (holders []*Holder) {
	for at := range r.Left {
		holders = append(holders, &r.Left[at].Holder)
	}
	if r.Lease != nil {
		holders = append(holders, &r.Lease.Holder)
	}
	if r.Merge != nil {
		holders = append(holders, &r.Merge.Holder)
	}
	if r.Return != nil {
		holders = append(holders, &r.Return.Holder)
	}
	if r.Question != nil {
		holders = append(holders, &r.Question.Holder)
	}
	return holders
}
