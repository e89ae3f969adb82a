package selection

import (
	"cmp"
	"time"
)

// The rules that settle a double hold, in the order in which they are tried.
const (
	byFinish   = "already_finished"
	byLapse    = "other_lease_lapsed"
	byOnline   = "online_beats_advisory"
	byTime     = "earlier_claim"
	byActor    = "lower_actor_id"
	byAccepted = "remote_accepted_first"
)

// Arbitrate joins a clone's own record, which it changed out of touch or whose
// ref vanished, with what the claims remote now holds for the same path.
// It reports whether the result has anything that the remote should be told.
//
// When both have a lease, the outcome does not depend on which clone reached
// the remote first: a live lease beats a lapsed one, a claim made online beats
// an advisory one, and between advisory ones the earlier wins, then the lower
// actor id. The loser's [Loss] carries the verdict.
func Arbitrate(local, remote Record, clone string, now time.Time) (joined Record, publish bool) {
	joined = remote.Clone()
	ours := func(h Holder) bool { return h.Clone == clone || h.Clone == "" }
	mine := local.Lease
	theirs := joined.Lease
	if theirs != nil && theirs.GivenUp {
		theirs = nil
	}
	merge := local.Merge
	finishedHere := merge != nil && ours(merge.Holder)
	if finishedHere && joined.Merge == nil && merge.At.After(joined.Voided) {
		// Finished work is never forgotten, even if another has begun it since.
		joined.Merge = new(*merge)
		publish = true
		if theirs != nil && ours(theirs.Holder) {
			joined.Lease = nil
		}
	}
	publish = joinFeedback(&joined, local, ours) || publish
	takenHere := theirs != nil && ours(theirs.Holder)
	switch {
	case mine == nil && takenHere && theirs.Swept:
		joined.Lease = nil
		publish = true // it was released here, and only swept there
		return joined, publish
	case mine == nil || !ours(mine.Holder) || mine.GivenUp:
		return joined, publish
	case theirs != nil && sameClaim(mine, theirs, takenHere):
		if mine.ExpiresAt.After(theirs.ExpiresAt) {
			joined.Lease = new(*mine)
			publish = true
		}
		return joined, publish
	}
	loss := joined.Lost.Of(mine.Actor)
	lostHere := loss != nil && ours(loss.Holder)
	if lostHere && (!mine.Advisory || loss.At.After(mine.ClaimedAt)) {
		return joined, publish // the remote has already ended this lease
	}

	bothOnline := !mine.Advisory && (theirs == nil || !theirs.Advisory)
	if bothOnline && joined.Principal() == mine.Actor {
		return joined, publish // its own holder went on from another clone
	}

	verdict, wins := arbitrate(mine, theirs, remote.Merge, now)
	if !wins {
		joined.Lost.add(Loss{Holder: mine.Holder, By: remote.Principal(), At: now, Reason: verdictText(verdict), Verdict: verdict, Superseded: true})
		return joined, true
	}
	if old := joined.Lease; old != nil && !old.Live(now) {
		joined.Left = append(joined.Left, *old)
	}
	joined.Lost.forget(mine.Actor)
	if theirs != nil {
		joined.Lost.add(Loss{Holder: theirs.Holder, By: mine.Actor, At: now, Reason: verdictText(verdict), Verdict: verdict, Superseded: true})
	}
	joined.Lease = new(*mine)
	return joined, true
}

func arbitrate(mine, theirs *Lease, finished *Merge, now time.Time) (verdict string, wins bool) {
	switch {
	case theirs == nil && finished != nil:
		return byFinish, false
	case theirs == nil:
		return "", true
	case mine.Live(now) != theirs.Live(now):
		return byLapse, mine.Live(now)
	case mine.Advisory != theirs.Advisory:
		return byOnline, theirs.Advisory
	case !mine.Advisory:
		return byAccepted, false
	case !mine.ClaimedAt.Equal(theirs.ClaimedAt):
		return byTime, mine.ClaimedAt.Before(theirs.ClaimedAt)
	default:
		return byActor, cmp.Or(cmp.Compare(mine.Actor, theirs.Actor), cmp.Compare(mine.Clone, theirs.Clone)) < 0
	}
}

func verdictText(verdict string) string {
	return "two clones held it, and " + map[string]string{
		byFinish:   "the other had finished it",
		byLapse:    "this lease had lapsed",
		byOnline:   "a claim made online beats an advisory one",
		byTime:     "the earlier advisory claim wins",
		byActor:    "of advisory claims made at once, the lower actor id wins",
		byAccepted: "the remote accepted the other claim",
	}[verdict]
}

// joinFeedback keeps a question or a return that the remote has not heard of, and
// reports whether there was one. Anything that happened there later outweighs it.
func joinFeedback(joined *Record, local Record, ours func(Holder) bool) bool {
	latest := joined.Voided
	after := func(at time.Time) {
		if at.After(latest) {
			latest = at
		}
	}
	if joined.Merge != nil {
		after(joined.Merge.At)
	}
	if joined.Return != nil {
		after(joined.Return.At)
	}
	if joined.Question != nil {
		after(joined.Question.At)
	}
	switch q, back := local.Question, local.Returned(); {
	case q != nil && q.At.After(latest):
		joined.Question = new(*q)
		lease := joined.Lease
		askersLease := lease != nil && ours(lease.Holder) && lease.Actor == q.Holder.Actor
		if askersLease && local.Lease == nil {
			joined.Lease = nil
		}
	case q == nil && back != nil && back.At.After(latest):
		joined.Reopen(back.At)
		joined.Return = local.Clone().Return
	default:
		return false
	}
	return true
}

// sameClaim reports whether two leases are copies of one. Two clones that were offline may
// each have made a claim for one actor at one moment.
func sameClaim(mine, theirs *Lease, sameClone bool) bool {
	bothOnline := !mine.Advisory && !theirs.Advisory
	alike := theirs.Actor == mine.Actor && theirs.ClaimedAt.Equal(mine.ClaimedAt)
	return alike && (sameClone || bothOnline)
}
