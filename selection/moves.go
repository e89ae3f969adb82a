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

// Carry moves what r remembers to the record of its page's new name, which may be r itself.
// removal, unless it is nil, is the deletion of the old name. It stays on r if there was any
// work, because other branches still have that name and must not be offered the item.
func (r *Record) Carry(to *Record, move Move, removal *Merge) {
	to.Path = move.To
	to.ID = move.ToID
	if r == to {
		return
	}
	if to.RemovedBy(move.By) {
		to.Merge = nil
	}
	// That a page was finished says nothing of the one that it is merged into.
	finished := r.Merge != nil && !r.RemovedBy(move.By) && !move.Merged
	hadWork := finished || r.Lease != nil || len(r.Left) > 0
	if finished {
		to.Merge = r.Merge
		r.Merge = nil
	}
	if !move.Merged {
		to.MovedFrom = r.MovedFrom
		r.MovedFrom = ""
	}
	r.carryLeases(to, move.Claimed)

	othersHaveIt := removal != nil && removal.OnTarget
	if hadWork && othersHaveIt && r.Merge == nil {
		r.Merge = removal
		if !move.Merged {
			to.MovedFrom = move.From
		}
	}
}

// carryLeases gives to all of r's leases. Of two latest leases, one becomes an earlier one.
func (r *Record) carryLeases(to *Record, claimed bool) {
	to.Left = append(to.Left, r.Left...)
	if earlier := r.Lease; earlier != nil {
		if to.Lease == nil || claimed {
			earlier = to.Lease
			to.Lease = r.Lease
		}
		if earlier != nil && earlier.Actor != to.Lease.Actor {
			to.Left = append(to.Left, *earlier)
		}
	}
	r.Lease = nil
	r.Left = nil
}

// TakeBack reverses [Record.Carry], for a move that was begun at a time and then undone.
func (r *Record) TakeBack(to *Record, move Move, begun time.Time) {
	carried := r == to || r.Lease == nil && !to.Excludes(move.By.Actor, begun)
	switch {
	case !move.Merged && carried:
		to.Carry(r, Move{By: move.By, To: move.From, ToID: move.FromID}, nil)
	case move.Claimed && r.Lease == nil && to.HeldBy(move.By.Actor):
		r.Lease = to.Lease
		to.Lease = nil
	}
	if r.RemovedBy(move.By) {
		r.Merge = nil
	}
}
