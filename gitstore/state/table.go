package state

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"time"
)

// tableVersion is the format of a table's files.
const tableVersion = 1

// A Table keeps values by key, each in a file of its own, so that writers of
// different keys need no lock. A file that is damaged, or from a newer version,
// is left out.
type Table[T any] struct {
	Folder Folder
	// Earlier, if it is set, returns what a release that had no such table left
	// elsewhere. It stands in for the table until the first write, which saves it.
	Earlier func() map[string]T
}

type row[T any] struct {
	Version int    `json:"version"`
	Key     string `json:"key"`
	Value   T      `json:"value"`
}

// upgraded is the file that says that a table has all that Earlier had.
const upgraded = "upgraded"

func fileName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:12]) + ".json"
}

func (t Table[T]) file(key string) string { return filepath.Join(t.Folder.Path, fileName(key)) }

func (t Table[T]) needsUpgrade() bool {
	if t.Earlier == nil {
		return false
	}
	_, err := os.Stat(filepath.Join(t.Folder.Path, upgraded))
	return err != nil
}

// Put stores a value.
func (t Table[T]) Put(key string, value T) error {
	if t.needsUpgrade() {
		for key, value := range t.Earlier() {
			if err := t.write(key, value); err != nil {
				return err
			}
		}
		if err := t.Folder.Write(upgraded, nil); err != nil {
			return err
		}
	}
	return t.write(key, value)
}

func (t Table[T]) write(key string, value T) error {
	data, err := json.Marshal(row[T]{tableVersion, key, value})
	if err != nil {
		return err
	}
	return t.Folder.Write(fileName(key), append(data, '\n'))
}

// Get returns the value that was put under key.
func (t Table[T]) Get(key string) (T, bool) {
	r, ok := readRow[T](t.file(key))
	return r.Value, ok
}

// All returns every value by its key.
func (t Table[T]) All() map[string]T {
	all := map[string]T{}
	if t.needsUpgrade() {
		maps.Copy(all, t.Earlier())
	}
	entries, _ := os.ReadDir(t.Folder.Path) // a table that was never written is empty
	for _, entry := range entries {
		if r, ok := readRow[T](filepath.Join(t.Folder.Path, entry.Name())); ok && entry.Name() == fileName(r.Key) {
			all[r.Key] = r.Value
		}
	}
	return all
}

func readRow[T any](path string) (r row[T], ok bool) {
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &r) != nil || r.Version != tableVersion {
		return row[T]{}, false
	}
	return r, true
}

// Delete forgets a key. If that fails, whoever next finds it of no use tries again.
func (t Table[T]) Delete(key string) { _ = os.Remove(t.file(key)) }

// Touch keeps a key from being trimmed.
func (t Table[T]) Touch(key string) { _ = os.Chtimes(t.file(key), time.Time{}, time.Now()) }

// Trim forgets the keys that were neither put nor touched for so long, by the
// system's clock.
func (t Table[T]) Trim(age time.Duration) {
	entries, _ := os.ReadDir(t.Folder.Path)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != upgraded && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(t.Folder.Path, entry.Name()))
		}
	}
}
