package issues

import (
	"cmp"
	"context"
	"time"
)

// CheckedAt implements [board.Fetched].
func (b *Board) CheckedAt() time.Time {
	if b.store.snapshot == nil {
		return time.Time{}
	}
	return cmp.Or(b.store.snapshot.CheckedAt, b.store.snapshot.ListedAt)
}

// HasCopy implements [board.Fetched].
func (b *Board) HasCopy() bool { return b.store.snapshot != nil || b.tracker.Cached() != nil }

// Refresh implements [board.Fetched].
func (b *Board) Refresh(ctx context.Context, tolerated time.Duration) (asked bool, err error) {
	now := b.options.Now()
	if cached := b.tracker.Cached(); cached != nil {
		age := now.Sub(cached.CheckedAt)
		if age >= 0 && age < tolerated {
			return false, nil
		}
	}
	snapshot, err := b.tracker.Snapshot(ctx, 0)
	if err != nil {
		return true, Failure(err)
	}
	b.store.snapshot = snapshot
	b.store.listedAt = now
	return true, nil
}

// UsesPriorityField reports whether an open issue in the clone's copy has a value in the organization's field Priority.
func (b *Board) UsesPriorityField() bool {
	cached := b.tracker.Cached()
	if cached == nil {
		return false
	}
	for _, issue := range cached.Issues {
		if !issue.Closed && issue.FieldPriority() != "" {
			return true
		}
	}
	return false
}
