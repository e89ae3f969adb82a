package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pullwork/gitstore/internal/disk"
)

// LockPages keeps the tool's other processes from writing pages until unlock is
// called. [Repo.EditFile] and [Repo.CreateFile] need it. Leases may be changed
// while it is held, but it must not be taken while changing them.
func (r *Repo) LockPages(ctx context.Context) (unlock func(), err error) {
	return r.lock(ctx, "pages.lock", lockWait)
}

// EditFile replaces the file at path below root with what edit makes of it,
// keeping its mode. An editor takes no lock, so if the file changes meanwhile,
// edit is called again on the new content.
func (r *Repo) EditFile(root, path string, edit func(old []byte) ([]byte, error)) error {
	const attempts = 20
	canonical, err := Canonical(root, path)
	if err != nil {
		return err
	}
	name := filepath.Join(root, filepath.FromSlash(canonical))
	for range attempts {
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		old, err := disk.Read(name)
		if err != nil {
			return err
		}
		edited, err := edit(old)
		if err != nil || bytes.Equal(edited, old) {
			return err
		}
		err = r.land(name, edited, info.Mode(), func() error {
			if current, err := disk.Read(name); err != nil || !bytes.Equal(current, old) {
				return errChanged
			}
			return nil
		})
		if !errors.Is(err, errChanged) {
			return err
		}
	}
	return fmt.Errorf("%s: %w", path, errChanged)
}

var errChanged = errors.New("another program keeps changing the file")

// CreateFile writes a new file at path below root. It fails with [fs.ErrExist]
// rather than replace one.
func (r *Repo) CreateFile(root, path string, data []byte) error {
	canonical, err := Canonical(root, path)
	if err != nil {
		return err
	}
	name := filepath.Join(root, filepath.FromSlash(canonical))
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return r.land(name, data, r.fileMode(), func() error {
		if _, err := os.Lstat(name); err == nil {
			return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
		}
		return nil
	})
}

// land puts data at name by rename, if check still agrees once the data is on
// disk. It stages in the state folder, where a crash leaves nothing for git
// status to show, and beside the file if that is on another file system.
func (r *Repo) land(name string, data []byte, mode fs.FileMode, check func() error) (err error) {
	beside := filepath.Join(filepath.Dir(name), ".pull-work.tmp")
	for _, staged := range []string{filepath.Join(r.StateDir(), "page.tmp"), beside} {
		err = disk.Stage(staged, data, mode)
		if err != nil {
			continue
		}
		refusal := check()
		if refusal == nil {
			err = disk.Rename(staged, name)
			if err == nil {
				disk.SyncFolder(filepath.Dir(name))
				return nil
			}
		}
		_ = disk.Remove(staged) // the next write replaces it anyway
		if refusal != nil {
			return refusal
		}
	}
	return err
}
