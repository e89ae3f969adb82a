package selection

import (
	"slices"
	"time"
)

// Sweep marks a lapsed lease, and reports whether it had not been marked yet.
// It also forgets what has been of no use to any rule for longer than keep:
// losses, and lapsed leases on files that are not pages.
func (r *Record) Sweep(now time.Time, keep time.Duration) (expired bool) {
	r.Lost = slices.DeleteFunc(r.Lost, func(l Loss) bool { return now.Sub(l.At) > keep })
	if now.Sub(r.Voided) > keep {
		r.Voided = time.Time{}
	}
	lease := r.Lease
	if lease == nil || lease.Live(now) {
		return false
	}
	expired = !lease.Swept && !lease.GivenUp
	lease.Swept = true
	if r.Item == "" && now.Sub(lease.ExpiresAt) > keep {
		r.Lease = nil
	}
	return expired
}

// A Cleared is a finish that [Record.Tidy] stopped waiting for.
type Cleared struct {
	Merge
	// Dropped is set if the target shows no sign of its code, and its branch has gone.
	Dropped bool
}

// Tidy forgets what no rule needs any more: a finish that is merged, and all that is known
// of work on an item that is over. st is the state that r was read in, and keep is how long
// an idle pull request is remembered. It returns the finish, if it forgot one.
func (r *Record) Tidy(st State, now time.Time, keep time.Duration) (cleared *Cleared) {
	switch evidence := st.merged; {
	case evidence == nil:
	case evidence.Undone:
		r.Merge = nil
	default:
		cleared = &Cleared{Merge: *r.Merge, Dropped: evidence.Code == CodeDropped}
		r.Merge = nil
		r.Return = nil
		r.Remark = nil
		r.Landing = Landing{}
		r.Submission = Submission{}
	}
	if r.remembersWork() && st.Over() {
		r.Lease = nil
		r.Left = nil
		r.Return = nil
		r.Question = nil
		r.Remark = nil
		r.StaleBase = ""
		r.Submission = Submission{}
	}
	atWork := r.Merge != nil || r.WorkPutAside() != nil || r.Lease != nil
	switch {
	case r.Pull == nil:
	case cleared != nil:
		r.Pull.At = now // a landing has yet to learn of the merge, and to clear up after it
	case !atWork && r.Pull.idle(now, keep):
		r.Pull = nil
	}
	return cleared
}

// remembersWork reports whether the record has anything that only an open item needs.
func (r *Record) remembersWork() bool {
	leases := r.Lease != nil || len(r.Left) > 0
	return leases || r.WorkPutAside() != nil || r.Remark != nil
}

// Over reports whether the item is closed for good in every clone, as against reopened
// here or not yet committed, and no work on it is left to land.
func (s State) Over() bool {
	record := s.facts.Record
	if s.Phase != PhaseClosed || s.Stranded != nil {
		return false
	}
	return record != nil && record.Item != "" && s.facts.Repo.Evidence(record, Merge{Status: Done}).Merged()
}
