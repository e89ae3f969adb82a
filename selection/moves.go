package selection

import (
	"slices"
	"time"
)

// While a page is moved or merged, both of its names are leased to whoever does that: by
// their own lease, or by a guard that is taken for them. A guard is known by its group.
const (
	guardGroup = "restructuring"
	guardTerm  = 30 * time.Minute
	// displaced is the note of a guard that keeps a lapsed lease in Left meanwhile.
	displaced = "in place of a lapsed lease"
)

// Guard keeps others from claiming the path while h moves it. It renews h's own lease,
// leaves any other live one as it is, and otherwise takes a guard.
func (r *Record) Guard(h Holder, now time.Time) {
	if r.Renew(h.Actor, now, 0) || r.Lease.Live(now) {
		return
	}
	guard := &Lease{Holder: h, ClaimedAt: now, ExpiresAt: now.Add(guardTerm), Seconds: int64(guardTerm.Seconds()), Group: guardGroup}
	if r.Lease != nil {
		r.Left = append(r.Left, *r.Lease)
		guard.Note = displaced
	}
	r.Lease = guard
}

// Unguard returns the record to what it was before h's [Record.Guard].
func (r *Record) Unguard(h Holder) {
	isGuard := func(l Lease) bool { return l.Group == guardGroup && l.Worktree == h.Worktree }
	r.Left = slices.DeleteFunc(r.Left, isGuard)
	guard := r.Lease
	if guard == nil || !isGuard(*guard) {
		return
	}
	r.Lease = nil
	if last := len(r.Left) - 1; guard.Note == displaced && last >= 0 {
		r.Lease = new(r.Left[last])
		r.Left = r.Left[:last]
	}
}

// RemovedBy reports whether the record's finish only stands for a name that h's worktree has removed.
func (r *Record) RemovedBy(h Holder) bool {
	return r.Merge != nil && r.Merge.Status == Deleted && r.Merge.Worktree == h.Worktree
}

// A Move is a page that gets another name, or is merged into another page.
type Move struct {
	// By is who moves it.
	By           Holder
	From, FromID string
	To, ToID     string
	// Merged is set if the page at To was there before, and Claimed if the mover's lease goes to it.
	Merged, Claimed bool
}

// Carry moves what is remembered of a page to the record of its new name, which may be the same.
// removal, unless it is nil, is the deletion of the old name. It stays on record if there was any
// work, because other branches still have that name and must not be offered the item.
func (move Move) Carry(from, to *Record, removal *Merge) {
	to.Path = move.To
	to.ID = move.ToID
	if from == to {
		return
	}
	if to.RemovedBy(move.By) {
		to.Merge = nil
	}
	// That a page was finished says nothing of the one that it is merged into.
	finished := from.Merge != nil && !from.RemovedBy(move.By) && !move.Merged
	hadWork := finished || from.Lease != nil || len(from.Left) > 0
	if finished {
		to.Merge = from.Merge
		from.Merge = nil
	}
	if !move.Merged {
		to.MovedFrom = from.MovedFrom
		from.MovedFrom = ""
		to.Submission = from.Submission
		from.Submission = Submission{}
	}
	carryLeases(from, to, move.Claimed)

	othersHaveIt := removal != nil && removal.OnTarget
	if hadWork && othersHaveIt && from.Merge == nil {
		from.Merge = removal
		if !move.Merged {
			to.MovedFrom = move.From
		}
	}
}

// carryLeases moves all of a record's leases. Of two latest leases, one becomes an earlier one.
func carryLeases(from, to *Record, claimed bool) {
	to.Left = append(to.Left, from.Left...)
	if earlier := from.Lease; earlier != nil {
		if to.Lease == nil || claimed {
			earlier = to.Lease
			to.Lease = from.Lease
		}
		if earlier != nil && earlier.Actor != to.Lease.Actor {
			to.Left = append(to.Left, *earlier)
		}
	}
	from.Lease = nil
	from.Left = nil
}

// TakeBack reverses [Move.Carry], for a move that was begun at a time and then undone.
func (move Move) TakeBack(from, to *Record, begun time.Time) {
	carried := from == to || from.Lease == nil && !to.Excludes(move.By.Actor, begun)
	switch {
	case !move.Merged && carried:
		back := Move{By: move.By, To: move.From, ToID: move.FromID}
		back.Carry(to, from, nil)
	case move.Claimed && from.Lease == nil && to.HeldBy(move.By.Actor):
		from.Lease = to.Lease
		to.Lease = nil
	}
	if from.RemovedBy(move.By) {
		from.Merge = nil
	}
}
