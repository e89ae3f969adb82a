package gitstore

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/state"
)

// Leases is the records that this clone's worktrees share. It is safe for
// concurrent use, by any number of processes.
type Leases struct {
	dir   state.Dir
	files leasefile.Store
}

// Leases returns the clone's leases. Nothing is created until one is changed.
func (r *Repo) Leases() *Leases { return &Leases{dir: r.State(), files: leasefile.In(r.State())} }

// Dir is the folder of the lease files.
func (s *Leases) Dir() string { return s.files.Dir() }

// Read returns the records that q picks. Changes to them are not stored.
func (s *Leases) Read(ctx context.Context, q Query) (*Ledger, error) {
	if _, err := os.Lstat(s.Dir()); errors.Is(err, fs.ErrNotExist) {
		return &Ledger{}, nil
	}
	entries, err := s.read(ctx, q.filter())
	if err != nil {
		return nil, err
	}
	return ledgerOf(entries), nil
}

// read holds the lock only for the listing, since each file changes by rename. If a
// listed file has gone by the time it is read, it reads all of them under the lock.
func (s *Leases) read(ctx context.Context, wanted leasefile.Filter) ([]*leasefile.Entry, error) {
	unlock, err := s.dir.LockLeases(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.files.FinishBatch(); err != nil {
		defer unlock()
		return s.files.ReadThroughBatch(wanted)
	}
	names, err := s.files.List(wanted)
	unlock()
	if err != nil {
		return nil, err
	}
	entries, err := s.files.Load(names)
	if !errors.Is(err, fs.ErrNotExist) {
		return entries, err
	}
	err = s.locked(ctx, func() (err error) {
		entries, err = s.files.Find(wanted)
		return err
	})
	return entries, err
}

// Update calls change on the records that q picks, with every other process
// kept out, and stores what it changed: durably, and all or none. If change
// returns an error, nothing is stored.
func (s *Leases) Update(ctx context.Context, q Query, change func(*Ledger) error) error {
	if _, err := s.dir.Make(state.ClaimsFolder); err != nil {
		return err
	}
	return s.locked(ctx, func() error {
		entries, err := s.files.Find(q.filter())
		if err != nil {
			return err
		}
		ledger := ledgerOf(entries)
		if err := change(ledger); err != nil {
			return err
		}
		if err := s.files.Commit(ledger.Revise()); err != nil {
			return state.ErrorAt(s.Dir(), err)
		}
		// The journal only explains, so failing to write it must not make the change look failed.
		_ = s.dir.Journal().Append(ledger.events)
		return nil
	})
}

// locked runs do under the lock, after finishing any change that a crash cut short.
func (s *Leases) locked(ctx context.Context, do func() error) error {
	unlock, err := s.dir.LockLeases(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.files.FinishBatch(); err != nil {
		return state.ErrorAt(s.files.BatchFile(), err)
	}
	return do()
}
