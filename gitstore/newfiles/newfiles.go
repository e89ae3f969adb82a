// Package newfiles adds many files to a worktree as one change.
//
// Every file is first written to a staging folder and flushed. Then a list of
// their paths is written, which decides the change, and the files are renamed
// into place. A process that dies before the list has changed nothing. After
// it, the next call of [Complete] does the rest.
package newfiles

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/state"
)

const (
	version  = 1
	listName = "list.json"
)

// A File is the content for a slashed path below a worktree's root.
type File struct {
	Path string
	Data []byte
}

// list is the decision to add files. The staged file of Paths[N] is named N.
type list struct {
	Version int      `json:"version"`
	Root    string   `json:"root"`
	Paths   []string `json:"paths"`
}

// A stage is the folder in which a clone's files wait.
type stage string

func (s stage) list() string      { return filepath.Join(string(s), listName) }
func (s stage) files() string     { return filepath.Join(string(s), "files") }
func (s stage) file(n int) string { return filepath.Join(s.files(), strconv.Itoa(n)) }

// Create adds all the files below root, or none. It fails with [fs.ErrExist]
// rather than replace one. folder is the staging folder, which must exist, and
// whose permissions the files take.
func Create(ctx context.Context, folder, root string, files []File) error {
	s := stage(folder)
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.finish(); err != nil {
		return err
	}
	l := list{Version: version, Root: root}
	for _, file := range files {
		path, err := gitstore.Canonical(root, file.Path)
		if err != nil {
			return err
		}
		l.Paths = append(l.Paths, path)
	}
	if err := s.write(ctx, l, files); err != nil {
		return errors.Join(err, s.clear())
	}
	if err := s.place(l, true); err != nil {
		if undone := s.takeBack(l); undone != nil {
			return fmt.Errorf("%w; the files that are missing will be added by the next command: %w", err, undone)
		}
		return errors.Join(err, s.clear())
	}
	_ = s.clear() // the files are in place, and Complete tries again
	return nil
}

// Complete waits for a [Create] that has begun to place its files, and finishes
// one whose process died. It returns a mark that differs from the last one if
// files may have been added in between. With nothing to do it only reads.
func Complete(ctx context.Context, folder string) (mark time.Time, err error) {
	s := stage(folder)
	info, err := os.Stat(folder)
	if err != nil || !exists(s.list()) {
		return modified(info), nil
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return time.Time{}, err
	}
	defer unlock()
	err = s.finish()
	info, _ = os.Stat(folder)
	return modified(info), err
}

func modified(info fs.FileInfo) time.Time {
	if info == nil {
		return time.Time{}
	}
	return info.ModTime()
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (s stage) mode() fs.FileMode {
	info, err := os.Stat(string(s))
	if err != nil {
		return 0o755
	}
	return info.Mode() & (fs.ModePerm | fs.ModeSetgid)
}

func (s stage) lock(ctx context.Context) (unlock func(), err error) {
	locks, wait := disk.LockPolicy(15 * time.Second)
	if !locks {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wait, state.ErrLockTimeout)
	defer cancel()
	file := flock.New(filepath.Join(string(s), "lock"), flock.SetPermissions(0o666))
	if _, err := file.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, &state.Error{Path: file.Path(), Err: err}
	}
	return func() { _ = file.Unlock() }, nil
}

// write stages the files and then the list. Flushes that wait together share
// the disk's commits, which is most of the time that a thousand files take.
func (s stage) write(ctx context.Context, l list, files []File) error {
	const together = 32
	mode := s.mode()
	if err := os.Mkdir(s.files(), mode); err != nil {
		return err
	}
	_ = os.Chmod(s.files(), mode) // past the umask; some file systems have no modes
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(together)
	for n, file := range files {
		group.Go(func() error {
			if err := stopped.Err(); err != nil {
				return err
			}
			return disk.Stage(s.file(n), file.Data, mode&0o666)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	disk.SyncFolder(s.files())
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return disk.Replace(s.list()+".tmp", s.list(), data, mode&0o666)
}

// finish leaves the stage empty, having placed the files of any list.
func (s stage) finish() error {
	data, err := os.ReadFile(s.list())
	if errors.Is(err, fs.ErrNotExist) {
		return s.clear()
	}
	var l list
	malformed := json.Unmarshal(data, &l) != nil
	switch {
	case err != nil:
	case l.Version > version:
		err = state.ErrNewerFormat
	case malformed || !l.valid():
		err = state.ErrDamaged
	case exists(l.Root):
		err = s.place(l, false)
	}
	if err == nil {
		err = s.clear()
	}
	if err != nil {
		return &state.Error{Path: s.list(), Err: err}
	}
	return nil
}

func (l list) name(n int) string { return filepath.Join(l.Root, filepath.FromSlash(l.Paths[n])) }

// place moves the staged files that are left. A name that is taken is an error
// if strict, and otherwise keeps what it has.
func (s stage) place(l list, strict bool) error {
	folders := map[string]bool{}
	for n := range l.Paths {
		name := l.name(n)
		if folder := filepath.Dir(name); !folders[folder] {
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
			folders[folder] = true
		}
		switch taken := exists(name); {
		case taken && strict:
			return &fs.PathError{Op: "create", Path: l.Paths[n], Err: fs.ErrExist}
		case !taken && (strict || exists(s.file(n))):
			if err := s.move(s.file(n), name); err != nil {
				return err
			}
		}
	}
	for folder := range folders {
		disk.SyncFolder(folder)
	}
	return nil
}

// takeBack returns the files that were placed to the stage, so that the list
// stays true if the process dies meanwhile.
func (s stage) takeBack(l list) error {
	for n := range l.Paths {
		if exists(s.file(n)) {
			continue
		}
		if err := s.move(l.name(n), s.file(n)); err != nil {
			return err
		}
	}
	return nil
}

// move renames a file, or copies it if the two are on different file systems.
func (s stage) move(from, to string) error {
	if disk.Rename(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from)
	if err == nil {
		err = disk.Replace(filepath.Join(filepath.Dir(to), ".pull-work.tmp"), to, data, s.mode()&0o666)
	}
	if err != nil {
		return err
	}
	return os.Remove(from)
}

// clear drops the list first: files without one mean nothing.
func (s stage) clear() error {
	if exists(s.list()) {
		if err := disk.Remove(s.list()); err != nil {
			return err
		}
		disk.SyncFolder(string(s))
	}
	return os.RemoveAll(s.files())
}

func (l list) valid() bool {
	leavesRoot := func(path string) bool { return !fs.ValidPath(path) }
	return l.Version >= 1 && filepath.IsAbs(l.Root) && !slices.ContainsFunc(l.Paths, leavesRoot)
}
