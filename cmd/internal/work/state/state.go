// Package state keeps small facts in the folder that a clone's worktrees share,
// beside the leases. Unlike the journal they are never rotated away, so rules may
// rely on them.
package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"pullwork/gitstore"
)

// A Folder is a folder below the clone's state folder. It may not exist yet.
type Folder struct {
	repo *gitstore.Repo
	// Path is absolute.
	Path string
}

// FolderOf names a folder of the clone's state.
func FolderOf(repo *gitstore.Repo, name string) Folder {
	return Folder{repo, filepath.Join(repo.StateDir(), name)}
}

// mode is that of git's own folder, so that whoever may write to a shared
// repository may write here too.
func (f Folder) mode() fs.FileMode {
	info, err := os.Stat(f.repo.CommonDir)
	if err != nil {
		return 0o755
	}
	return info.Mode()&(fs.ModePerm|fs.ModeSetgid) | 0o700
}

// Make creates the folder, and those above it, if need be.
func (f Folder) Make() error {
	if _, err := os.Stat(f.Path); err == nil {
		return nil
	}
	if f.Path != f.repo.StateDir() {
		if err := (Folder{f.repo, filepath.Dir(f.Path)}).Make(); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(f.Path, f.mode()); err != nil {
		return failure(f.Path, err)
	}
	_ = os.Chmod(f.Path, f.mode()) // past the umask; fails only if another user made it first
	return nil
}

// Create starts a new file in the folder.
func (f Folder) Create(name string) (*os.File, error) {
	if err := f.Make(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(f.Path, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = file.Chmod(f.mode() & 0o666) // it is still this user's to write
	}
	return file, failure(f.Path, err)
}

// Write puts a whole file in the folder, by rename.
func (f Folder) Write(name string, data []byte) error {
	if err := f.Make(); err != nil {
		return err
	}
	file, err := os.CreateTemp(f.Path, ".tmp-")
	if err != nil {
		return failure(f.Path, err)
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	err = errors.Join(err, file.Chmod(f.mode()&0o666), file.Close())
	if err == nil {
		err = robustio.Rename(file.Name(), filepath.Join(f.Path, name))
	}
	return failure(filepath.Join(f.Path, name), err)
}

func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &gitstore.StateError{Path: path, Err: err}
}
