package leasefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/state"
)

// batchVersion is the format of the file that makes several changes one.
const batchVersion = 1

// stagedPrefix starts the name of each staged file.
const stagedPrefix = "staged-"

// A batch is a change to several lease files. Their new contents are staged
// first; the change happens when the batch file lands; and whoever holds the
// lock next finishes the renames if its writer did not.
type batch struct {
	Version int `json:"version"`
	// Write names the lease file that each staged file becomes, by position.
	Write  []string `json:"write"`
	Remove []string `json:"remove"`
}

// BatchFile is where a batch is until it is finished.
func (s Store) BatchFile() string { return s.dir.Path("batch.json") }

func (s Store) stagedFile(position int) string {
	return s.dir.Path(stagedPrefix + strconv.Itoa(position) + ".tmp")
}

// StagedFiles lists the files that some batch has staged, whether or not it can be read.
func (s Store) StagedFiles() (paths []string) {
	entries, _ := os.ReadDir(s.dir.Path()) // a folder that cannot be listed has none to show
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagedPrefix) {
			paths = append(paths, s.dir.Path(entry.Name()))
		}
	}
	return paths
}

// Commit stores changed entries: durably, and all or none.
func (s Store) Commit(changed []*Entry) error {
	b := batch{Version: batchVersion}
	mode := s.dir.FileMode()
	for _, e := range changed {
		name := ""
		if e.NeedsFile() {
			name = nameOf(&e.Record)
			data, err := Encode(e.Record, e.Remote)
			if err != nil {
				return err
			}
			if err := disk.Stage(s.stagedFile(len(b.Write)), data, mode); err != nil {
				return err
			}
			b.Write = append(b.Write, name)
		}
		if e.Name != "" && e.Name != name {
			b.Remove = append(b.Remove, e.Name)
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
	if err := disk.Replace(s.stagedFile(len(b.Write)), s.BatchFile(), data, mode); err != nil {
		return err
	}
	// The change has happened. If finishing it fails, the next command does so
	// before it reads anything.
	_ = s.FinishBatch()
	return nil
}

// readBatch returns the batch that is on disk, or nil.
func (s Store) readBatch() (*batch, error) {
	data, err := disk.Read(s.BatchFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var b batch
	err = json.Unmarshal(data, &b)
	switch {
	case b.Version > batchVersion:
		return nil, state.ErrNewerFormat
	case err != nil:
		return nil, fmt.Errorf("%w: %w", state.ErrDamaged, err)
	case b.Version < 1 || slices.ContainsFunc(slices.Concat(b.Write, b.Remove), hasFolder):
		return nil, state.ErrDamaged
	}
	return &b, nil
}

func hasFolder(name string) bool { return name != filepath.Base(name) }

// FinishBatch finishes the batch that is on disk, if there is one.
func (s Store) FinishBatch() error {
	b, err := s.readBatch()
	if b == nil {
		return err
	}
	if err := s.apply(*b, true); err != nil {
		return err
	}
	// The removal must be durable before the staged names are used again.
	if err := disk.Remove(s.BatchFile()); err != nil {
		return err
	}
	disk.SyncFolder(s.dir.Path())
	return nil
}

// ReadThroughBatch reads the records as they will be once the batch on disk is finished.
// So a disk too full to finish it does not make a change that happened look failed.
func (s Store) ReadThroughBatch(wanted Filter) ([]*Entry, error) {
	b, err := s.readBatch()
	if err != nil {
		return nil, state.ErrorAt(s.BatchFile(), err)
	}
	names, err := s.List(wanted)
	if err != nil || b == nil {
		return s.Find(wanted)
	}
	names = slices.DeleteFunc(append(names, b.Write...), func(name string) bool { return !wanted(name) || slices.Contains(b.Remove, name) })
	slices.Sort(names)
	return loadFrom(slices.Compact(names), func(name string) string {
		if position := slices.Index(b.Write, name); position >= 0 && disk.Exists(s.stagedFile(position)) {
			return s.stagedFile(position)
		}
		return filepath.Join(s.Dir(), name)
	})
}

// apply moves the staged files into place. When it may be a repeat, a staged
// file that is gone has been moved already.
func (s Store) apply(b batch, repeat bool) error {
	for position, name := range b.Write {
		err := disk.Rename(s.stagedFile(position), filepath.Join(s.Dir(), name))
		movedAlready := repeat && errors.Is(err, fs.ErrNotExist)
		if err != nil && !movedAlready {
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
