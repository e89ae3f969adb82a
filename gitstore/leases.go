package gitstore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pullwork/gitstore/internal/disk"
)

const leaseLock = "lock"

// Leases is the records that this clone's worktrees share. It is safe for
// concurrent use, by any number of processes.
type Leases struct{ repo *Repo }

// Leases returns the clone's leases. Nothing is created until one is changed.
func (r *Repo) Leases() *Leases { return &Leases{repo: r} }

// Dir is the folder of the lease files.
func (s *Leases) Dir() string { return filepath.Join(s.repo.StateDir(), claimsFolder) }

// Read returns the records that q picks. Changes to them are not stored.
func (s *Leases) Read(ctx context.Context, q Query) (*Ledger, error) {
	if _, err := os.Lstat(s.Dir()); errors.Is(err, fs.ErrNotExist) {
		return &Ledger{}, nil
	}
	// Only the listing needs the lock, since each file changes by rename. If a
	// listed file has gone by the time it is read, read all under the lock.
	unlock, err := s.repo.lock(ctx, leaseLock, lockWait)
	if err != nil {
		return nil, err
	}
	if s.recoverBatch() != nil {
		defer unlock()
		return s.readThroughBatch(q)
	}
	names, err := s.list(q)
	unlock()
	if err != nil {
		return nil, err
	}
	ledger, err := s.load(names)
	if !errors.Is(err, fs.ErrNotExist) {
		return ledger, err
	}
	err = s.locked(ctx, func() (err error) {
		ledger, err = s.find(q)
		return err
	})
	return ledger, err
}

// Update calls change on the records that q picks, with every other process
// kept out, and stores what it changed: durably, and all or none. If change
// returns an error, nothing is stored.
func (s *Leases) Update(ctx context.Context, q Query, change func(*Ledger) error) error {
	if _, err := s.repo.stateFolder(claimsFolder); err != nil {
		return err
	}
	return s.locked(ctx, func() error {
		ledger, err := s.find(q)
		if err != nil {
			return err
		}
		if err := change(ledger); err != nil {
			return err
		}
		if err := s.commit(ledger.revise()); err != nil {
			return stateError(s.Dir(), err)
		}
		s.repo.appendJournal(ledger.events)
		return nil
	})
}

// locked runs do under the lock, after finishing any change that a crash cut short.
func (s *Leases) locked(ctx context.Context, do func() error) error {
	unlock, err := s.repo.lock(ctx, leaseLock, lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.recoverBatch(); err != nil {
		return stateError(s.batchFile(), err)
	}
	return do()
}

func (s *Leases) find(q Query) (*Ledger, error) {
	names, err := s.list(q)
	if err != nil {
		return nil, err
	}
	return s.load(names)
}

func (s *Leases) list(q Query) ([]string, error) {
	dir, err := os.Open(s.Dir())
	if err != nil {
		return nil, stateError(s.Dir(), err)
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return nil, stateError(s.Dir(), err)
	}
	wanted := q.nameFilter()
	names = slices.DeleteFunc(names, func(name string) bool { return !wanted(name) })
	slices.Sort(names)
	return names, nil
}

func (s *Leases) load(names []string) (*Ledger, error) {
	dir := s.Dir()
	return loadFrom(names, func(name string) string { return filepath.Join(dir, name) })
}

func loadFrom(names []string, pathOf func(name string) string) (*Ledger, error) {
	ledger := &Ledger{}
	for _, name := range names {
		path := pathOf(name)
		data, err := disk.Read(path)
		if err != nil {
			return nil, stateError(path, err)
		}
		file, err := decodeRecord(data)
		if err != nil {
			return nil, stateError(path, err)
		}
		ledger.add(file.Record, name).remote = file.Remote
	}
	return ledger, nil
}
