package state_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"pullwork/gitstore/state"
)

var noon = time.Date(2026, 10, 19, 12, 0, 0, 0, time.UTC)

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	succeeds(t, os.MkdirAll(filepath.Dir(path), 0o777))
	succeeds(t, os.WriteFile(path, []byte(text), 0o666))
}

func TestWhatIsMadeHasTheRepositorysPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no such modes there")
	}
	common := t.TempDir()
	succeeds(t, os.Chmod(common, 0o770))
	dir := state.In(common)
	succeeds(t, dir.Folder("a/b").Write("file", nil))
	for path, want := range map[string]fs.FileMode{dir.Path(): 0o770, dir.Path("a"): 0o770, dir.Path("a", "b", "file"): 0o660} {
		info, err := os.Stat(path)
		succeeds(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode().Perm(), want)
		}
	}
}

func TestAFileInAFoldersPlaceIsNamed(t *testing.T) {
	dir := state.In(t.TempDir())
	write(t, dir.Path("a"), "")
	_, err := dir.Make("a", "b")
	failure, ok := errors.AsType[*state.Error](err)
	if !ok || failure.Path != dir.Path("a") {
		t.Errorf("got %v", err)
	}
}

func TestALockKeepsOthersOutUntilItIsFreed(t *testing.T) {
	dir := state.In(t.TempDir())
	unlock, err := dir.LockLeases(t.Context())
	succeeds(t, err)
	if _, err := dir.Lock(t.Context(), state.LeaseLock, 10*time.Millisecond); !errors.Is(err, state.ErrLockTimeout) {
		t.Errorf("a second holder got %v", err)
	}
	unlockPages, err := dir.LockPages(t.Context())
	succeeds(t, err)
	unlockPages()

	unlock()
	unlock, err = dir.Lock(t.Context(), state.LeaseLock, time.Second)
	succeeds(t, err)
	unlock()
}

func TestAJobsLockShowsThatItLives(t *testing.T) {
	jobs := state.In(t.TempDir()).Folder("jobs")
	lock, err := jobs.TryLock("one")
	succeeds(t, err)
	second, err := jobs.TryLock("one")
	succeeds(t, err)
	if lock == nil || second != nil {
		t.Fatalf("the first try got %v, and the second %v", lock, second)
	}
	if !jobs.Held("one") || jobs.Orphaned("one") || jobs.Held("two") {
		t.Error("only the live job should count as held")
	}
	lock.Unlock()
	if jobs.Held("one") {
		t.Error("the lock is still held")
	}
}

func TestACommandKeepsTheLockOfADeadJob(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a lock ends with its process there")
	}
	jobs := state.In(t.TempDir()).Folder("jobs")
	lock, err := jobs.TryLock("one")
	succeeds(t, err)
	_, release := lock.ShareGuard()
	lock.Unlock()
	if !jobs.Held("one") || !jobs.Orphaned("one") {
		t.Error("the job's command should keep the lock")
	}
	release()
	if jobs.Held("one") {
		t.Error("the lock outlived the command")
	}
}

func TestACloneKeepsItsID(t *testing.T) {
	dir := state.In(t.TempDir())
	id := func(dir state.Dir) string {
		id, err := dir.CloneID(t.Context())
		succeeds(t, err)
		return id
	}
	first := id(dir)
	if again := id(dir); first == "" || again != first {
		t.Errorf("the id was %q, and then %q", first, again)
	}
	if id(state.In(t.TempDir())) == first {
		t.Error("another clone has the same id")
	}
	write(t, dir.Path("clone-id"), "v9 "+first)
	if id(dir) == first {
		t.Error("an id in an unknown format was used")
	}
}

func TestAStampThatCannotBeReadIsTheZeroTime(t *testing.T) {
	dir := state.In(t.TempDir())
	write(t, dir.Path("fetched"), "v1 2026-10")
	stamp := dir.Stamp("fetched")
	if got := stamp.Read(); !got.IsZero() {
		t.Errorf("a torn stamp reads as %v", got)
	}
	stamp.Write(noon)
	if got := stamp.Read(); !got.Equal(noon) {
		t.Errorf("got %v", got)
	}
	stamp.Clear()
	if got := stamp.Read(); !got.IsZero() {
		t.Errorf("a cleared stamp reads as %v", got)
	}
}
