package gitstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"pullwork/gitstore/internal/disk"
)

// batchVersion is the format of the file that makes several changes one.
const batchVersion = 1

// A batch is a change to several lease files. Their new contents are staged
// first; the change happens when the batch file lands; and whoever holds the
// lock next finishes the renames if its writer did not.
type batch struct {
	Version int `json:"version"`
	// Write names the lease file that each staged file becomes, by position.
	Write  []string `json:"write"`
	Remove []string `json:"remove"`
}

func (s *Leases) batchFile() string { return filepath.Join(s.repo.StateDir(), "batch.json") }

func (s *Leases) stagedFile(position int) string {
	return filepath.Join(s.repo.StateDir(), "staged-"+strconv.Itoa(position)+".tmp")
}

func (s *Leases) commit(changed []*entry) error {
	b := batch{Version: batchVersion}
	mode := s.repo.fileMode()
	for _, e := range changed {
		name := ""
		if e.kept() {
			name = leaseName(&e.record)
			data, err := encodeRecord(e.record, e.remote)
			if err != nil {
				return err
			}
			if err := disk.Stage(s.stagedFile(len(b.Write)), data, mode); err != nil {
				return err
			}
			b.Write = append(b.Write, name)
		}
		if e.name != "" && e.name != name {
			b.Remove = append(b.Remove, e.name)
		}
	}
	b.Remove = slices.DeleteFunc(b.Remove, func(name string) bool { return slices.Contains(b.Write, name) })
	switch len(b.Write) + len(b.Remove) {
	case 0:
		return nil
	case 1:
		return s.apply(b, false)
	}
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	if err := disk.Replace(s.stagedFile(len(b.Write)), s.batchFile(), data, mode); err != nil {
		return err
	}
	// The change has happened. If finishing it fails, the next command does so
	// before it reads anything.
	_ = s.recoverBatch()
	return nil
}

// readBatch returns the batch that is on disk, or nil.
func (s *Leases) readBatch() (*batch, error) {
	data, err := disk.Read(s.batchFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var b batch
	err = json.Unmarshal(data, &b)
	switch {
	case b.Version > batchVersion:
		return nil, ErrNewerFormat
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	case b.Version < 1 || slices.ContainsFunc(slices.Concat(b.Write, b.Remove), func(name string) bool { return name != filepath.Base(name) }):
		return nil, ErrDamaged
	}
	return &b, nil
}

// recoverBatch finishes the batch that is on disk, if there is one.
func (s *Leases) recoverBatch() error {
	b, err := s.readBatch()
	if b == nil {
		return err
	}
	if err := s.apply(*b, true); err != nil {
		return err
	}
	// The removal must be durable before the staged names are used again.
	if err := disk.Remove(s.batchFile()); err != nil {
		return err
	}
	disk.SyncFolder(s.repo.StateDir())
	return nil
}

// readThroughBatch reads the records as they will be once the batch on disk is finished.
// So a disk too full to finish it does not make a change that happened look failed.
func (s *Leases) readThroughBatch(q Query) (*Ledger, error) {
	b, err := s.readBatch()
	if err != nil {
		return nil, stateError(s.batchFile(), err)
	}
	names, err := s.list(q)
	if err != nil || b == nil {
		return s.find(q)
	}
	wanted := q.nameFilter()
	names = slices.DeleteFunc(append(names, b.Write...), func(name string) bool { return !wanted(name) || slices.Contains(b.Remove, name) })
	slices.Sort(names)
	return loadFrom(slices.Compact(names), func(name string) string {
		if position := slices.Index(b.Write, name); position >= 0 && present(s.stagedFile(position)) {
			return s.stagedFile(position)
		}
		return filepath.Join(s.Dir(), name)
	})
}

// apply moves the staged files into place. When it may be a repeat, a staged
// file that is gone has been moved already.
func (s *Leases) apply(b batch, repeat bool) error {
	for position, name := range b.Write {
		err := disk.Rename(s.stagedFile(position), filepath.Join(s.Dir(), name))
		if err != nil && (!repeat || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
	}
	for _, name := range b.Remove {
		if err := disk.Remove(filepath.Join(s.Dir(), name)); err != nil {
			return err
		}
	}
	disk.SyncFolder(s.Dir())
	return nil
}
