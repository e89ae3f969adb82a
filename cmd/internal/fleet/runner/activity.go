package runner

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A snapshot is enough of a worktree to tell whether anything in it has changed.
type snapshot struct {
	head string
	// dirty names each uncommitted file, with its size and time. known is set if those were read.
	dirty string
	known bool
}

// snapshot looks at the uncommitted files only where a failure that changed nothing matters.
func (a *attempt) snapshot() (s snapshot) {
	here, err := a.ws.At(a.folder())
	if err != nil {
		return s
	}
	defer here.Close()
	_, s.head, err = here.Repo.Head(a.ctx)
	committed := a.before.known && a.before.head != s.head
	if err != nil || committed || !a.fleet.rules.Pauses() {
		return s
	}
	s.known = a.taken.Spare && a.log.Load() == nil
	if s.known {
		return s // the pass has just looked, and the command has not started
	}
	files, err := a.ws.Repo.Dirty(a.ctx, a.folder())
	var dirty strings.Builder
	for _, file := range files {
		dirty.WriteString(file)
		if info, err := os.Lstat(filepath.Join(a.folder(), file)); err == nil {
			fmt.Fprint(&dirty, "\x00", info.Size(), "\x00", info.ModTime().UnixNano())
		}
		dirty.WriteByte(0)
	}
	s.dirty = dirty.String()
	s.known = err == nil
	return s
}

// lastChange is the latest time of any file or folder in a worktree, ignored ones too.
func lastChange(worktree string) (last time.Time) {
	now := time.Now()
	_ = filepath.WalkDir(worktree, func(_ string, entry fs.DirEntry, err error) error { // what cannot be read shows no change
		if err != nil {
			return nil
		}
		if entry.IsDir() && entry.Name() == ".git" {
			return filepath.SkipDir // leases are renewed there
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(last) && info.ModTime().Before(now.Add(time.Minute)) {
			last = info.ModTime()
		}
		return nil
	})
	return last
}
