package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/internal/refstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// swap pushes a ledger's changes and stores them. It reports false, with the
// lease files refreshed, if another clone got there first.
func (l *Leases) swap(ctx context.Context, ledger *gitstore.Ledger) (landed bool, err error) {
	clone, err := l.repo.State().CloneID(ctx)
	if err != nil {
		return false, err
	}
	for _, e := range ledger.Entries() {
		// A lease that the remote lacks goes along, even if nothing about it changed.
		if e.Unpublished() && e.Record.Lease.Live(l.now()) {
			e.Record.Revise(leasefile.NewRevision())
		}
	}
	changed := ledger.Revise()
	swaps, err := l.swapsFor(ledger, changed, clone)
	if err != nil {
		return false, err
	}
	if len(swaps) > 0 {
		landed, err = l.push(ctx, swaps)
		if !landed {
			return false, err
		}
	}
	err = l.storeLanded(context.WithoutCancel(ctx), changed, swaps, ledger.Events())
	if len(swaps) > 0 {
		return true, nil // the remote is the truth, and the next refresh copies it
	}
	return true, err
}

func (l *Leases) swapsFor(ledger *gitstore.Ledger, changed []*leasefile.Entry, clone string) ([]*refstore.Swap, error) {
	var swaps []*refstore.Swap
	for _, e := range changed {
		e.Record.Share(e.Stored, clone, l.now())
		expected := e.Remote.Commit
		if expected != "" && (e.Record.Empty() || publishedRef(e) != ownRef(e)) {
			swaps = append(swaps, &refstore.Swap{Ref: publishedRef(e), Expected: expected})
			expected = ""
		}
		if e.Record.Empty() {
			continue
		}
		for _, other := range ledger.EntriesOf(e.Record.Item) {
			if other != e && other.Remote.Ref == ownRef(e) && !other.Record.Empty() {
				return nil, l.failure(fmt.Errorf("%s and %s have the same id, so they would share one lease", e.Record.Path, other.Record.Path))
			}
		}
		data, err := leasefile.Encode(e.Record, leasefile.Publication{})
		if err != nil {
			return nil, err
		}
		if len(data) > refstore.MaxSize/2 {
			return nil, l.failure(fmt.Errorf("the lease on %s is too large to share; shorten its note or reason", e.Record.Path))
		}
		swaps = append(swaps, &refstore.Swap{Ref: ownRef(e), Expected: expected, Data: data})
	}
	return swaps, nil
}

// push reports whether the swaps landed. It goes by the refs, not by git's
// message, because a loser's has many spellings and a winner's can be lost.
func (l *Leases) push(ctx context.Context, swaps []*refstore.Swap) (bool, error) {
	const attempts = 3
	store, err := l.store(ctx)
	if err != nil {
		return false, err
	}
	for attempt := 1; ; attempt++ {
		pushErr := store.Push(ctx, swaps)
		if pushErr == nil {
			return true, nil
		}
		refs, err := l.refsAfterFailure(ctx, pushErr)
		if err != nil {
			failure := l.failure(pushErr)
			failure.InDoubt = true
			return false, failure
		}
		switch {
		case allLanded(swaps, refs):
			return true, nil
		case anyMoved(swaps, refs):
			return false, nil
		case attempt == attempts || isTimeout(pushErr):
			failure := l.failure(pushErr)
			failure.InDoubt = isTimeout(pushErr)
			return false, failure
		}
		// Nothing moved: the request was dropped, or met the lock of a push that is still landing.
		time.Sleep(time.Duration(attempt) * 50 * time.Millisecond)
	}
}

// refsAfterFailure refreshes, to find out what a failed push did. It tries a few times,
// unless the remote has stopped answering.
func (l *Leases) refsAfterFailure(ctx context.Context, pushErr error) (map[string]string, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		refs, _, err := l.refresh(ctx)
		worthRetrying := attempt < attempts && !isTimeout(pushErr) && ctx.Err() == nil
		if err == nil || !worthRetrying {
			return refs, err
		}
		time.Sleep(time.Duration(attempt) * 100 * time.Millisecond)
	}
}

// allLanded reports whether each ref is as its swap would leave it.
func allLanded(swaps []*refstore.Swap, refs map[string]string) bool {
	for _, swap := range swaps {
		neverCommitted := swap.Data != nil && swap.Commit == ""
		if neverCommitted || refs[swap.Ref] != swap.Commit {
			return false
		}
	}
	return true
}

// anyMoved reports whether some ref is no longer where its swap expected it.
func anyMoved(swaps []*refstore.Swap, refs map[string]string) bool {
	return slices.ContainsFunc(swaps, func(swap *refstore.Swap) bool { return refs[swap.Ref] != swap.Expected })
}

func isTimeout(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

// storeLanded makes the lease files say what the remote now holds.
func (l *Leases) storeLanded(ctx context.Context, changed []*leasefile.Entry, swaps []*refstore.Swap, events []state.Event) error {
	commits := map[string]string{}
	for _, swap := range swaps {
		commits[swap.Ref] = swap.Commit
	}
	var q gitstore.Query
	for _, e := range changed {
		q.Add(e.Record.Path, e.Record.Item)
		q.Add(e.Stored.Path, e.Stored.Item)
	}
	return l.local.Update(ctx, q, func(ledger *gitstore.Ledger) error {
		for _, e := range changed {
			ref := ownRef(e)
			for _, old := range ledger.Entries() {
				replaced := old.Name == e.Name || old.Remote.Ref == ref && commits[ref] != ""
				if replaced && !old.Mirrored {
					old.Record = selection.Record{Path: old.Record.Path}
					old.Remote = leasefile.Publication{}
					old.Mirrored = true
				}
			}
			if !e.Record.Empty() {
				landed := ledger.Add(e.Record)
				landed.Remote = leasefile.Publication{Ref: ref, Commit: commits[ref], Revision: e.Record.Revision}
				landed.Mirrored = true
			}
		}
		for _, event := range events {
			ledger.Log(event)
		}
		return nil
	})
}
