package github

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// storeVersion is part of every file's name, so another format is a miss.
const storeVersion = "github-1"

// A store is a folder of answers that can be asked for again. A file that is
// damaged or cannot be written is only a miss, so no failure is reported.
type store string

func (s store) path(key ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return filepath.Join(string(s), storeVersion+"-"+hex.EncodeToString(sum[:16]))
}

func load[T any](path string) (value T, found bool) {
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &value) != nil {
		return *new(T), false
	}
	return value, true
}

func save[T any](path string, value T) {
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // CreateTemp fails if this did
	file, err := os.CreateTemp(filepath.Dir(path), "new-*")
	if err != nil {
		_ = os.Remove(path)
		return
	}
	err = json.NewEncoder(file).Encode(value)
	if file.Close() != nil || err != nil || os.Rename(file.Name(), path) != nil {
		// What stayed behind would be out of date.
		_ = os.Remove(file.Name())
		_ = os.Remove(path)
	}
}

// lock makes the processes of a clone take turns at a file, so that one fetch serves them all.
func lock(ctx context.Context, path string) (unlock func()) {
	const poll, patience = 10 * time.Millisecond, 2 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	file := flock.New(path+".lock", flock.SetPermissions(0o666))
	_, _ = file.TryLockContext(ctx, poll) // without the lock, a fetch may be made twice
	return func() { _ = file.Close() }
}

// trim removes the answers that have not changed for a week.
func (s store) trim() {
	const kept = 7 * 24 * time.Hour
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > kept && filepath.Ext(entry.Name()) != ".lock" {
			_ = os.Remove(filepath.Join(string(s), entry.Name()))
		}
	}
}
