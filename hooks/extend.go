package hooks

import (
	"context"
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// extendOwn extends all of the actor's leases, whatever the commit changes.
func (g Guard) extendOwn(ctx context.Context) error {
	return g.Leases.Update(ctx, gitstore.Query{Actor: g.Actor.Actor}, func(ledger *gitstore.Ledger) error {
		own := slices.DeleteFunc(ledger.Records(), func(r *selection.Record) bool { return !r.HeldBy(g.Actor.Actor) })
		for _, record := range own {
			g.extend(ledger, record, g.movesHere(record.Lease, len(own) == 1))
		}
		return nil
	})
}

// movesHere reports whether a commit says where a lease's work now is. It does not if it
// could be for another of the actor's leases, or is a supervisor's in the main worktree.
func (g Guard) movesHere(lease *selection.Lease, onlyLease bool) bool {
	if g.here(lease.Holder) {
		return true
	}
	groupWithoutWorktree := !lease.Linked && lease.Group != ""
	return g.Actor.Linked && (onlyLease || groupWithoutWorktree)
}

// worksOnLeaseElsewhere reports whether editing a record's path is work on a lease that
// extendOwn did not place here: the actor's own, or one that it stands in for.
func (g Guard) worksOnLeaseElsewhere(record *selection.Record) bool {
	if record.HeldBy(g.Actor.Actor) {
		return !g.here(record.Lease.Holder)
	}
	return g.standsIn(record)
}

func (g Guard) extendEdited(ctx context.Context, keys []gitstore.Key) error {
	return g.Leases.Update(ctx, queryOf(keys), func(ledger *gitstore.Ledger) error {
		for _, key := range keys {
			if record := ledger.Find(key); record != nil && g.worksOnLeaseElsewhere(record) {
				g.extend(ledger, record, record.HeldBy(g.Actor.Actor))
			}
		}
		return nil
	})
}

// extend renews a lease for its holder, and if asked moves it to the actor's place.
func (g Guard) extend(ledger *gitstore.Ledger, record *selection.Record, move bool) {
	lease := record.Lease
	before := *record.Lease
	// An inferred name may be a sibling's too, whose commit is no news of this lease's worktree.
	elsewhere := lease.Linked && !g.here(lease.Holder) && lease.Branch != g.Actor.Branch
	sibling := g.Actor.Inferred && elsewhere
	if move && !sibling {
		record.Touch(g.placeOf(lease), g.Now)
	} else {
		record.Renew(lease.Actor, g.Now, 0)
	}
	if *lease != before {
		ledger.Log(state.Event{
			At: g.Now, Event: "renewed", Actor: lease.Actor, Path: record.Path, ID: record.ID, Reason: "a commit",
			Branch: lease.Branch, Worktree: lease.Worktree, ExpiresAt: lease.ExpiresAt,
		})
	}
}

// placeOf is the actor as a lease should remember it. The detached HEAD of a
// rebase does not make the lease forget its branch.
func (g Guard) placeOf(lease *selection.Lease) selection.Holder {
	place := g.Actor
	if place.Branch == "" && g.here(lease.Holder) {
		place.Branch = lease.Branch
	}
	return place
}
