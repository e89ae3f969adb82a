package workfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/state"
)

// A Writer changes working files whole, by rename. Its methods need
// [state.Dir.LockPages], which covers the file in which they stage.
type Writer struct{ staging state.Dir }

// NewWriter returns a Writer that stages in a clone's state folder.
func NewWriter(staging state.Dir) Writer { return Writer{staging: staging} }

// Edit replaces the file at path below root with what edit makes of it,
// keeping its mode. An editor takes no lock, so if the file changes meanwhile,
// edit is called again on the new content.
func (w Writer) Edit(root, path string, edit func(old []byte) ([]byte, error)) error {
	const attempts = 20
	canonical, err := gitstore.Canonical(root, path)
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
		err = w.replace(name, edited, info.Mode(), func() error {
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

// Create writes a new file at path below root. It fails with [fs.ErrExist]
// rather than replace one.
func (w Writer) Create(root, path string, data []byte) error {
	canonical, err := gitstore.Canonical(root, path)
	if err != nil {
		return err
	}
	name := filepath.Join(root, filepath.FromSlash(canonical))
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return w.replace(name, data, w.staging.FileMode(), func() error {
		if _, err := os.Lstat(name); err == nil {
			return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
		}
		return nil
	})
}

// replace puts data at name by rename, if check still agrees once the data is on
// disk. It stages in the state folder, where a crash leaves nothing for git
// status to show, and beside the file if that is on another file system.
func (w Writer) replace(name string, data []byte, mode fs.FileMode, check func() error) (err error) {
	beside := filepath.Join(filepath.Dir(name), ".pull-work.tmp")
	for _, staged := range []string{w.staging.Path("page.tmp"), beside} {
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
