package gitstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pullwork/gitstore/internal/refstore"
	"pullwork/selection"
)

// swap pushes a ledger's changes and stores them. It reports false, with the
// lease files refreshed, if another clone got there first.
func (m *Remote) swap(ctx context.Context, ledger *Ledger) (landed bool, err error) {
	clone, err := m.repo.CloneID(ctx)
	if err != nil {
		return false, err
	}
	for _, e := range ledger.entries {
		// A lease that the remote lacks goes along, even if nothing about it changed.
		if e.unpublished() && e.record.Lease.Live(m.now()) {
			e.record.Revision = newRevision()
		}
	}
	changed := ledger.revise()
	swaps, err := m.swapsFor(ledger, changed, clone)
	if err != nil {
		return false, err
	}
	if len(swaps) > 0 {
		landed, err = m.push(ctx, swaps)
		if !landed {
			return false, err
		}
	}
	err = m.storeLanded(context.WithoutCancel(ctx), changed, swaps, ledger.events)
	if len(swaps) > 0 {
		return true, nil // the remote is the truth, and the next refresh copies it
	}
	return true, err
}

func (m *Remote) swapsFor(ledger *Ledger, changed []*entry, clone string) ([]*refstore.Swap, error) {
	var swaps []*refstore.Swap
	for _, e := range changed {
		e.sign(clone, m.now())
		expected := e.remote.Commit
		if expected != "" && (e.record.Empty() || e.publishedRef() != e.ref()) {
			swaps = append(swaps, &refstore.Swap{Ref: e.publishedRef(), Expected: expected})
			expected = ""
		}
		if e.record.Empty() {
			continue
		}
		for _, other := range ledger.byItem[e.record.Item] {
			if other != e && other.remote.Ref == e.ref() && !other.record.Empty() {
				return nil, m.failure(fmt.Errorf("%s and %s have the same id, and so one lease between them", e.record.Path, other.record.Path))
			}
		}
		data, err := encodeRecord(e.record, publication{})
		if err != nil {
			return nil, err
		}
		if len(data) > refstore.MaxSize/2 {
			return nil, m.failure(fmt.Errorf("the lease on %s is too large to share; shorten its note or reason", e.record.Path))
		}
		swaps = append(swaps, &refstore.Swap{Ref: e.ref(), Expected: expected, Data: data})
	}
	return swaps, nil
}

// sign readies a record for other clones. Holders from before the remote was
// turned on are this clone's. And where this clone releases another's live
// lease, a loss stays behind: a lease that just went would be restored.
func (e *entry) sign(clone string, now time.Time) {
	record := &e.record
	for _, h := range holdersOf(record) {
		if h.Clone == "" {
			h.Clone = clone
		}
	}
	released := (record.Lease == nil || record.Lease.GivenUp) && (record.Merge == nil || e.stored.Merge != nil)
	if old := e.stored.Lease; released && old.Live(now) && old.Clone != clone && old.Clone != "" && old.Problem == "" {
		record.Lost = append(record.Lost, selection.Loss{Holder: old.Holder, By: old.Actor, At: now, Reason: "it was released from another clone"})
	}
}

// push reports whether the swaps landed. It goes by the refs, not by git's
// message, because a loser's has many spellings and a winner's can be lost.
func (m *Remote) push(ctx context.Context, swaps []*refstore.Swap) (bool, error) {
	const attempts = 3
	store, err := m.store(ctx)
	if err != nil {
		return false, err
	}
	for attempt := 1; ; attempt++ {
		pushErr := store.Push(ctx, swaps)
		if pushErr == nil {
			return true, nil
		}
		refs, _, err := m.refresh(ctx)
		for again := 1; err != nil && again < attempts && !isTimeout(pushErr) && ctx.Err() == nil; again++ {
			time.Sleep(time.Duration(again) * 100 * time.Millisecond)
			refs, _, err = m.refresh(ctx)
		}
		if err != nil {
			failure := m.failure(pushErr)
			failure.InDoubt = true
			return false, failure
		}
		switch {
		case !slices.ContainsFunc(swaps, func(s *refstore.Swap) bool { return refs[s.Ref] != s.Commit || s.Data != nil && s.Commit == "" }):
			return true, nil
		case slices.ContainsFunc(swaps, func(s *refstore.Swap) bool { return refs[s.Ref] != s.Expected }):
			return false, nil
		case attempt == attempts || isTimeout(pushErr):
			failure := m.failure(pushErr)
			failure.InDoubt = isTimeout(pushErr)
			return false, failure
		}
		// Nothing moved: the request was dropped, or met the lock of a push that is still landing.
		time.Sleep(time.Duration(attempt) * 50 * time.Millisecond)
	}
}

func isTimeout(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

// storeLanded makes the lease files say what the remote now holds.
func (m *Remote) storeLanded(ctx context.Context, changed []*entry, swaps []*refstore.Swap, events []Event) error {
	commits := map[string]string{}
	for _, swap := range swaps {
		commits[swap.Ref] = swap.Commit
	}
	var q Query
	for _, e := range changed {
		q.Add(e.record.Path, e.record.Item)
		q.Add(e.stored.Path, e.stored.Item)
	}
	return m.local.Update(ctx, q, func(ledger *Ledger) error {
		for _, e := range changed {
			for _, old := range ledger.entries {
				if !old.mirrored && (old.name == e.name || old.remote.Ref == e.ref() && commits[e.ref()] != "") {
					old.record = selection.Record{Path: old.record.Path}
					old.remote = publication{}
					old.mirrored = true
				}
			}
			if !e.record.Empty() {
				landed := ledger.add(e.record, "")
				landed.remote = publication{Ref: e.ref(), Commit: commits[e.ref()], Revision: e.record.Revision}
				landed.mirrored = true
			}
		}
		ledger.events = events
		return nil
	})
}
