// Package disk writes files so that a crash leaves them wholly old or wholly
// new. Every durable change that the tool makes passes through it.
//
// On Windows a file that anyone has open can be neither replaced nor removed, and
// one that is being replaced cannot be opened. Each is tried again for two seconds.
//
// This is also where tests break things: a build with the tag "faults" can
// fail, die or stop at any step. The released binary has no such switch.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// Stage writes data to a scratch file and flushes it, ready to be renamed. The
// caller must hold a lock that covers the name.
func Stage(name string, data []byte, mode fs.FileMode) error {
	if err := Remove(name); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_ = file.Chmod(mode) // some file systems have no modes
	err = write(file, data)
	if err == nil {
		err = flush(file)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(name) // the first error is the one to report
	}
	return err
}

// Read returns the content of a file that another process may be replacing.
func Read(name string) ([]byte, error) { return robustio.ReadFile(name) }

// Rename moves a staged file into place.
func Rename(staged, name string) error {
	if err := fault(stepRename, name); err != nil {
		return err
	}
	return robustio.Rename(staged, name)
}

// Remove deletes a file, if it exists.
func Remove(name string) error {
	if err := fault(stepRemove, name); err != nil {
		return err
	}
	err := os.Remove(name)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// RemoveAll is the one removal that tries again, and a folder must be spared it.
	if info, statErr := os.Lstat(name); statErr == nil && !info.IsDir() && robustio.IsEphemeralError(err) {
		return robustio.RemoveAll(name)
	}
	return err
}

// SyncFolder flushes a folder's renames and removals. It reports no error: not
// every system can do it, and by then the change is visible to all, so calling
// it failed would be the worse lie.
func SyncFolder(folder string) {
	if dir, err := os.Open(folder); err == nil {
		_ = flush(dir)
		_ = dir.Close()
	}
}

// Replace gives name the content data, by way of the scratch file staged.
func Replace(staged, name string, data []byte, mode fs.FileMode) error {
	if err := Stage(staged, data, mode); err != nil {
		return err
	}
	if err := Rename(staged, name); err != nil {
		_ = os.Remove(staged) // the first error is the one to report
		return err
	}
	SyncFolder(filepath.Dir(name))
	return nil
}

// Publish gives name the content data by rename, with no lock and no flush. It
// is for a file whose loss in a power cut costs nothing.
func Publish(name string, data []byte, mode fs.FileMode) error {
	folder := filepath.Dir(name)
	dropAbandoned(folder)
	file, err := os.CreateTemp(folder, scratchPrefix+"*.tmp")
	if err != nil {
		return err
	}
	_ = file.Chmod(mode) // some file systems have no modes
	err = errors.Join(write(file, data), file.Close())
	if err == nil {
		err = Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error is the one to report
	}
	return err
}

const scratchPrefix = ".pull-work-"

// dropAbandoned removes what killed callers of Publish left in a folder.
func dropAbandoned(folder string) {
	entries, _ := os.ReadDir(folder) // the write that follows reports a bad folder
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()).Abs() > time.Minute {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Append adds one line to a file, without flushing it. If a crash tore the last
// line, the new one still starts on its own. It returns the file's new size.
func Append(name string, line []byte, mode fs.FileMode) (size int64, err error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_APPEND, mode)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	var last [1]byte
	if info.Size() == 0 {
		_ = file.Chmod(mode) // past the umask; some file systems have no modes
	} else if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	return info.Size() + int64(len(line)), write(file, line)
}

// A step is a kind of change at which a test can inject a fault.
type step string

const (
	stepWrite  step = "write"
	stepSync   step = "sync"
	stepRename step = "rename"
	stepRemove step = "remove"
)

func flush(file *os.File) error {
	if err := fault(stepSync, file.Name()); err != nil {
		return err
	}
	return file.Sync()
}
