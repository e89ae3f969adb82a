package selection

import (
	"errors"
	"slices"
	"time"
)

// Why a record refuses a change.
var (
	errClaimed   = errors.New("already claimed")
	ErrElsewhere = errors.New("claimed under the same inferred actor in another place")
	ErrNotHolder = errors.New("not the holder")
	errNoLease   = errors.New("no lease")
	errLongLease = errors.New("a lease lasts at most 24h")
)

// LongestTerm is the longest that a lease can be asked for.
const LongestTerm = 24 * time.Hour

// remembered bounds the earlier leases and losses that one record keeps.
const remembered = 8

// Term returns how long a lease lasts when asked is requested: 30 minutes for
// zero, at least a minute, and in whole seconds.
func Term(asked time.Duration) (time.Duration, error) {
	switch {
	case asked == 0:
		return 30 * time.Minute, nil
	case asked > LongestTerm:
		return 0, errLongLease
	default:
		return max(asked.Truncate(time.Second), time.Minute), nil
	}
}

// Claim is a direct claim: it takes or renews the lease and nothing else, so
// what earlier holders left or finished stays on record. It returns the lapsed
// lease that it replaced, if any.
func (r *Record) Claim(h Holder, now time.Time, term time.Duration) (renewed bool, previous *Lease, err error) {
	previous = r.Lease
	if previous.Live(now) {
		otherClone := previous.Clone != h.Clone && previous.Clone != ""
		switch {
		case previous.Actor != h.Actor:
			return false, nil, errClaimed
		case h.Inferred && (previous.Worktree != h.Worktree || otherClone):
			return false, nil, ErrElsewhere
		case h.Linked || !previous.Linked || previous.Clone != h.Clone:
			// A supervisor that renews from the main worktree does not move the work there.
			previous.Holder = h
		}
		previous.Seconds = int64(term.Seconds())
		previous.ExpiresAt = now.Add(term)
		return true, nil, nil
	}
	if previous != nil && r.Item != "" {
		r.Left = append(r.Left, *previous)
	}
	r.Left = slices.DeleteFunc(r.Left, func(l Lease) bool { return l.Actor == h.Actor && l.samePlace(h) })
	r.Left = trimmed(r.Left)
	r.grant(h, now, term, Loss{Reason: "the lease had lapsed"})
	return false, previous, nil
}

// trimmed bounds a record's earlier leases. It forgets a lease whose place a later one still
// points to, or else the second oldest: the oldest is the one that selection gave out, if any was.
func trimmed(left []Lease) []Lease {
	for len(left) > remembered {
		drop := 1
		for at := range left {
			if slices.ContainsFunc(left[at+1:], func(later Lease) bool { return later.samePlace(left[at].Holder) }) {
				drop = at
				break
			}
		}
		left = slices.Delete(left, drop, drop+1)
	}
	return left
}

func (h Holder) samePlace(other Holder) bool {
	return h.Branch == other.Branch && h.Worktree == other.Worktree && h.Clone == other.Clone
}

// Supersede gives h the item in one step, whatever the record held before. It
// is for selection, which has already looked at all that the record remembers.
func (r *Record) Supersede(h Holder, now time.Time, term time.Duration, reason string) {
	for _, left := range r.Left {
		if !left.GivenUp && left.Actor != h.Actor {
			r.Lost.add(Loss{Holder: left.Holder, By: h.Actor, At: now, Reason: reason, Superseded: true})
		}
	}
	r.Left = nil
	r.voidMerge(now)
	if r.Return != nil {
		r.Return.Holder = h
	} else {
		r.Submission = Submission{FirstTerms: r.Submission.FirstTerms}
	}
	r.Remark = r.Remark.withoutFailure()
	r.grant(h, now, term, Loss{Reason: reason, Superseded: true})
}

// Concede ends the lease, as a [Loss] to an actor whose own claim is kept elsewhere.
// It grants no lease, and does nothing if there is none or it was given up.
func (r *Record) Concede(to string, now time.Time, reason string) {
	if r.Lease != nil && !r.Lease.GivenUp {
		r.Lost.add(Loss{Holder: r.Lease.Holder, By: to, At: now, Reason: reason, Superseded: true})
		r.Lease = nil
	}
}

func (r *Record) grant(h Holder, now time.Time, term time.Duration, loss Loss) {
	if old := r.Lease; old != nil && !old.GivenUp {
		loss.Holder = old.Holder
		loss.By = h.Actor
		loss.At = now
		r.Lost.add(loss)
	}
	r.Lost.forget(h.Actor)
	r.Lease = &Lease{Holder: h, ClaimedAt: now, ExpiresAt: now.Add(term), Seconds: int64(term.Seconds())}
}

// Renew extends actor's lease, live or lapsed, and reports whether it has one.
// A zero term means the lease's own, and then never shortens it.
func (r *Record) Renew(actor string, now time.Time, term time.Duration) bool {
	if !r.HeldBy(actor) {
		return false
	}
	lease := r.Lease
	if term != 0 {
		lease.Seconds = int64(term.Seconds())
		lease.ExpiresAt = now
	}
	if until := now.Add(time.Duration(lease.Seconds) * time.Second); until.After(lease.ExpiresAt) {
		lease.ExpiresAt = until
	}
	lease.Swept = false
	return true
}

// Touch is a sign of life from h: it renews h's lease, if it has one, and
// records where h now works. An inferred actor does not move a lease from another
// clone, since that may be one person on two machines.
func (r *Record) Touch(h Holder, now time.Time) bool {
	otherClone := r.Lease != nil && r.Lease.Clone != "" && r.Lease.Clone != h.Clone
	if h.Inferred && otherClone || !r.Renew(h.Actor, now, 0) {
		return false
	}
	r.Lease.Holder = h
	return true
}

// CheckHolder returns nil if actor has a lease to release.
func (r *Record) CheckHolder(actor string, now time.Time) error {
	switch {
	case r.HeldBy(actor):
		return nil
	case r.Lease.Live(now):
		return ErrNotHolder
	default:
		return errNoLease
	}
}

// Release ends actor's lease. With workLeft the lease is kept as given up, so
// that whoever comes next finds the branch and the note.
func (r *Record) Release(actor string, now time.Time, workLeft bool, note string) error {
	if err := r.CheckHolder(actor, now); err != nil {
		return err
	}
	if !workLeft {
		r.Lease = nil
		return nil
	}
	r.Lease.GivenUp = true
	r.Lease.Note = note
	r.Lease.ExpiresAt = now
	return nil
}

// PutDownToRun notes how the holder's run ended, on a lease that has just been given up with work left.
func (r *Record) PutDownToRun(end RunEnd) { r.Lease.RunEnded = end }

// Finish ends the item's lease, whoever's lapsed one it is. merge is the work
// that now awaits its merge, or nil where none is needed.
func (r *Record) Finish(actor string, now time.Time, merge *Merge) error {
	if r.Excludes(actor, now) {
		return ErrNotHolder
	}
	if old := r.Lease; old != nil && !old.GivenUp && old.Actor != actor {
		r.Lost.add(Loss{Holder: old.Holder, By: actor, At: now, Reason: "the item was finished"})
	}
	r.Lease = nil
	r.Left = nil
	r.Merge = merge
	r.Voided = time.Time{}
	r.Question = nil
	r.Remark = nil
	r.StaleBase = ""
	r.Landing = Landing{}
	r.Submission.Held = nil
	if merge == nil {
		r.Return = nil
		r.Submission = Submission{}
	}
	return nil
}

// Reopen forgets that the item was finished, returned or asked about, and every
// lease that has ended.
func (r *Record) Reopen(now time.Time) {
	if aside := r.WorkPutAside(); aside != nil && aside.Clone != "" {
		r.Voided = now
	}
	r.Left = nil
	r.Return = nil
	r.Question = nil
	reopened := Submission{}
	if r.Lease.Live(now) { // its holder goes on, and is judged by the page that it was given
		reopened.Given(r.Submission.Brief, r.Submission.FirstTerms)
		reopened.Stack = r.Submission.Stack
	}
	r.Submission = reopened
	r.voidMerge(now)
	if !r.Lease.Live(now) {
		r.Lease = nil
	}
}

// voidMerge drops finished work that was never merged.
func (r *Record) voidMerge(now time.Time) {
	r.Landing = Landing{}
	if merge := r.Merge; merge != nil && merge.Clone != "" {
		r.Voided = now
		if merge.At.After(now) {
			r.Voided = merge.At // the finisher's clock runs ahead
		}
	}
	r.Merge = nil
}

// A Grant is how a lease that has just been given differs from a plain one.
type Grant struct {
	// Path, ID and Item name what it is on, as the page now has them.
	Path, ID, Item string
	// Group and Advisory are as in a [Lease].
	Group    string
	Advisory bool
}

// Describe completes the lease that [Record.Claim] or [Record.Supersede] has just given.
func (r *Record) Describe(g Grant) {
	r.Path = g.Path
	r.ID = g.ID
	r.Item = g.Item
	r.Lease.Group = g.Group
	r.Lease.Advisory = g.Advisory
}

// RequireReplan keeps the item from being finished while its page still has that planned base.
func (r *Record) RequireReplan(staleBase string) { r.StaleBase = staleBase }

// StandOn says what the branch of the lease that has just been given is built on.
func (r *Record) StandOn(stack Stack) { r.Submission.Stack = stack }

// Restack notes that finished work is about to be rebuilt, from its current footing on the next.
func (r *Record) Restack(current, next Footing, step Rebuild) {
	s := &r.Submission
	if s.Awaited == step.From {
		s.Awaited = step.To
	}
	if held := s.HeldAt(step.From); held != nil {
		held.Commit = step.To
	}
	next.Replaces = step.From
	s.Stack = s.Stack.Given(current, next)
	if s.Stack.Rebuilt.To == step.From {
		s.Stack.Rebuilt.To = step.To
	} else {
		s.Stack.Rebuilt = step
	}
}

// MoveLease records that the lease's work was found in another place.
func (r *Record) MoveLease(h Holder) { r.Lease.Holder = h }

// DropLease forgets a lease that has lapsed and left nothing.
func (r *Record) DropLease() { r.Lease = nil }

// TellLoss notes that actor has been told of the lease that it lost here, if it lost one.
func (r *Record) TellLoss(actor string) {
	if loss := r.Lost.Of(actor); loss != nil {
		loss.Told = true
	}
}

// Restore makes the record what it was, or is to be, in a copy.
func (r *Record) Restore(saved Record) { *r = saved.Clone() }
