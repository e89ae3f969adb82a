package state

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// A Folder is a folder below the clone's state folder. It may not exist yet.
type Folder struct {
	dir Dir
	// Path is absolute.
	Path string
}

// Folder names a folder below the state folder.
func (d Dir) Folder(name string) Folder { return Folder{dir: d, Path: d.Path(name)} }

// Make creates the folder, and those above it, if need be.
func (f Folder) Make() error {
	if info, err := os.Stat(f.Path); err == nil && info.IsDir() {
		return nil
	}
	if f.Path != f.dir.Path() {
		parent := Folder{dir: f.dir, Path: filepath.Dir(f.Path)}
		if err := parent.Make(); err != nil {
			return err
		}
	}
	mode := f.dir.FolderMode()
	if err := os.MkdirAll(f.Path, mode); err != nil {
		return ErrorAt(f.Path, err)
	}
	_ = os.Chmod(f.Path, mode) // past the umask; fails only if another user made it first
	return nil
}

// Create starts a new file in the folder.
func (f Folder) Create(name string) (*os.File, error) {
	if err := f.Make(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(f.Path, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = file.Chmod(f.dir.FileMode()) // it is still this user's to write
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
	err = errors.Join(err, file.Chmod(f.dir.FileMode()), file.Close())
	if err == nil {
		err = robustio.Rename(file.Name(), filepath.Join(f.Path, name))
	}
	return failure(filepath.Join(f.Path, name), err)
}
