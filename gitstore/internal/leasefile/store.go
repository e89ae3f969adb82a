// Package leasefile stores lease records: one JSON file for each, landed by rename, and
// a batch file that makes a change to several of them one.
//
// These files are the only truth. They are never cached, and one that cannot be
// trusted is a [*state.Error], never a free path.
package leasefile

import (
	"os"
	"path/filepath"
	"slices"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/state"
)

// A Store is a clone's folder of lease files. Apart from [Store.Load], its methods need
// [state.Dir.LockLeases].
type Store struct{ dir state.Dir }

// In returns the lease files in a clone's state folder.
func In(dir state.Dir) Store { return Store{dir: dir} }

// Dir is the folder of the lease files.
func (s Store) Dir() string { return s.dir.Path(state.ClaimsFolder) }

// Find reads the files that wanted passes.
func (s Store) Find(wanted Filter) ([]*Entry, error) {
	names, err := s.List(wanted)
	if err != nil {
		return nil, err
	}
	return s.Load(names)
}

// List returns the names that wanted passes, in order.
func (s Store) List(wanted Filter) ([]string, error) {
	dir, err := os.Open(s.Dir())
	if err != nil {
		return nil, state.ErrorAt(s.Dir(), err)
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return nil, state.ErrorAt(s.Dir(), err)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !wanted(name) })
	slices.Sort(names)
	return names, nil
}

// Load reads the named files. It needs no lock, since each file changes by rename.
func (s Store) Load(names []string) ([]*Entry, error) {
	dir := s.Dir()
	return loadFrom(names, func(name string) string { return filepath.Join(dir, name) })
}

func loadFrom(names []string, pathOf func(name string) string) ([]*Entry, error) {
	entries := make([]*Entry, len(names))
	for i, name := range names {
		path := pathOf(name)
		data, err := disk.Read(path)
		if err != nil {
			return nil, state.ErrorAt(path, err)
		}
		file, err := Decode(data)
		if err != nil {
			return nil, state.ErrorAt(path, err)
		}
		entries[i] = &Entry{Record: file.Record, Stored: file.Clone(), Name: name, Remote: file.Remote}
	}
	return entries, nil
}
