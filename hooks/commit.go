package hooks

import (
	"context"
	"slices"
	"sync"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
)

// A Verdict is what the commit guard found.
type Verdict struct {
	// Violations is empty if the commit may go ahead.
	Violations []Violation
	// NotExtended says why a lease could not be extended. It stops no commit.
	NotExtended error
}

// Commit judges the commit in progress, and counts it as a sign of life on its
// maker's leases. An error means that it could not judge, and is no reason to
// let the commit through.
func (g Guard) Commit(ctx context.Context) (Verdict, error) {
	// Git's reading of the index and the lease's durable write are the two slow
	// steps, so they run side by side. An attempt is a sign of life too.
	var verdict Verdict
	extend := sync.OnceFunc(func() { verdict.NotExtended = g.extendOwn(ctx) })
	edited, err := g.edited(ctx, extend)
	extend()
	if err != nil || len(edited) == 0 && verdict.NotExtended == nil {
		return Verdict{}, err
	}
	keys := g.keys(edited)
	query := queryOf(keys)
	if verdict.NotExtended != nil {
		query.Actor = g.Actor.Actor // A lease that cannot be written is a warning, but not one that cannot be read.
	}
	ledger, err := g.Leases.Read(ctx, query)
	if err != nil {
		return Verdict{}, err
	}
	var worked []gitstore.Key
	for _, key := range keys {
		switch record := ledger.Find(key); {
		case record == nil:
		case g.Bars(record):
			verdict.Violations = append(verdict.Violations, g.violation(key.Path, record))
		case g.worksOnLeaseElsewhere(record):
			worked = append(worked, key)
		}
	}
	if len(worked) > 0 && len(verdict.Violations) == 0 && verdict.NotExtended == nil {
		verdict.NotExtended = g.extendEdited(ctx, worked)
	}
	return verdict, nil
}

// edited lists the files that the commit itself changes, without those that it
// only carries.
func (g Guard) edited(ctx context.Context, meanwhile func()) ([]string, error) {
	pending := githooks.PendingIn(g.Repo)
	op := pending.Operation()
	if len(op.Carried) == 0 {
		return pending.Staged(ctx, meanwhile)
	}
	beyond, err := pending.StagedBeyond(ctx, op)
	if err != nil {
		// Without the trial merge, every change counts as the commit's own.
		return pending.Staged(ctx, meanwhile)
	}
	if op.Merge {
		// A merge that drops the other side's edit undoes it for good.
		return beyond, nil
	}
	staged, err := pending.Staged(ctx, meanwhile)
	slices.Sort(beyond)
	return slices.DeleteFunc(staged, func(path string) bool {
		_, own := slices.BinarySearch(beyond, path)
		return !own
	}), err
}

func queryOf(keys []gitstore.Key) (q gitstore.Query) {
	for _, key := range keys {
		q.Add(key.Path, key.Item)
	}
	return q
}
