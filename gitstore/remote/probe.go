package remote

import (
	"context"
	"errors"

	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/internal/refstore"
	"pullwork/selection"
)

// Probe finds out whether the remote takes leases, by making, replacing, reading and
// deleting the ref of a lapsed one on a path that nobody uses. The error is a
// [*Error], or one of the state.
func (l *Leases) Probe(ctx context.Context) error {
	clone, err := l.repo.State().CloneID(ctx)
	if err != nil {
		return err
	}
	store, err := l.store(ctx)
	if err != nil {
		return err
	}
	record := selection.Record{Path: "pull-work-probe-" + clone, Lease: &selection.Lease{
		Holder: selection.Holder{Actor: "agent:doctor", Clone: clone}, ClaimedAt: l.now(), ExpiresAt: l.now(), Swept: true,
	}}
	ref := refOf(record.Path, "")
	refs, err := store.List(ctx)
	at := refs[ref]
	for step := 0; step < 2 && err == nil; step++ {
		record.Revise(leasefile.NewRevision())
		swap := &refstore.Swap{Ref: ref, Expected: at}
		swap.Data, err = leasefile.Encode(record, leasefile.Publication{})
		if err != nil {
			return err
		}
		err = store.Push(ctx, []*refstore.Swap{swap})
		if err == nil {
			at = swap.Commit
		}
	}
	if err == nil {
		refs, err = store.List(ctx)
	}
	hidden := err == nil && refs[ref] == ""
	if at != "" {
		err = errors.Join(err, store.Push(ctx, []*refstore.Swap{{Ref: ref, Expected: at}}))
	}
	if err != nil {
		return l.failure(err)
	}
	if hidden {
		failure := l.failure(errors.New("it takes pushes to " + l.prefix + " but hides those refs, so no other clone can see a lease"))
		failure.RefusedPrefix = l.prefix
		return failure
	}
	return nil
}
