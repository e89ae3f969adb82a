package gitstore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// stateLinks is the folder of each worktree that links to the shared state.
const stateLinks = ".kiwi/state"

const (
	claimsFolder   = "claims"
	handoffsFolder = "handoffs"
)

// These are causes of a [StateError].
var (
	// ErrLockTimeout means that another process kept a lock for too long.
	ErrLockTimeout = errors.New("timed out waiting for the lock")
	// ErrDamaged means that a file does not hold what the tool wrote.
	ErrDamaged = errors.New("damaged")
	// ErrNewerFormat means that a later release wrote a file.
	ErrNewerFormat = errors.New("written by a newer version")
)

// A StateError means that shared state cannot be opened or trusted.
type StateError struct {
	Path string
	Err  error
}

func (e *StateError) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *StateError) Unwrap() error { return e.Err }

func stateError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		path = pathErr.Path
		err = pathErr.Err
	}
	return &StateError{Path: path, Err: err}
}

// StateDir is the folder that holds what all worktrees share. It may not exist.
func (r *Repo) StateDir() string { return filepath.Join(r.CommonDir, "kiwi") }

// folderMode copies the permissions of git's own folder, so that whoever may
// write to a shared repository may also claim in it.
func (r *Repo) folderMode() fs.FileMode {
	info, err := os.Stat(r.CommonDir)
	if err != nil {
		return 0o755
	}
	return info.Mode()&(fs.ModePerm|fs.ModeSetgid) | 0o700
}

func (r *Repo) fileMode() fs.FileMode { return r.folderMode() & 0o666 }

// stateFolder returns a folder below StateDir, made if need be.
func (r *Repo) stateFolder(names ...string) (string, error) {
	folder := filepath.Join(append([]string{r.StateDir()}, names...)...)
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		return folder, nil
	}
	if len(names) > 0 {
		if _, err := r.stateFolder(names[:len(names)-1]...); err != nil {
			return "", err
		}
	}
	mode := r.folderMode()
	if err := os.MkdirAll(folder, mode); err != nil {
		return "", stateError(folder, err)
	}
	_ = os.Chmod(folder, mode) // past the umask; fails only if another user made it first
	return folder, nil
}

// MakeState creates the shared folders, and this worktree's links to them.
func (r *Repo) MakeState() error {
	for _, name := range []string{claimsFolder, handoffsFolder} {
		if _, err := r.stateFolder(name); err != nil {
			return err
		}
	}
	r.Relink()
	return nil
}

// Relink restores this worktree's links to the shared state, if there is any.
// The links are a convenience that nothing depends on, so where they cannot be
// made they are left out.
func (r *Repo) Relink() {
	links := filepath.Join(r.Root, filepath.FromSlash(stateLinks))
	for _, name := range []string{claimsFolder, handoffsFolder} {
		shared := filepath.Join(r.StateDir(), name)
		link := filepath.Join(links, name)
		if _, err := os.Stat(shared); err != nil || !hideFolder(links) {
			continue
		}
		if relative, err := filepath.Rel(links, shared); err == nil {
			shared = relative
		}
		if current, err := os.Readlink(link); err == nil {
			if current == shared {
				continue
			}
			_ = os.Remove(link)
		}
		_ = os.Symlink(shared, link)
	}
}

// hideFolder makes a folder that git ignores, and reports whether it is there.
// It never writes through a link that a branch put in its place.
func hideFolder(folder string) bool {
	for _, step := range []string{filepath.Dir(folder), folder} {
		info, err := os.Lstat(step)
		if err != nil {
			_ = os.Mkdir(step, 0o777) // another process may be first
			info, err = os.Lstat(step)
		}
		if err != nil || !info.IsDir() {
			return false
		}
	}
	ignore := filepath.Join(folder, ".gitignore")
	if info, err := os.Lstat(ignore); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return info.Mode().IsRegular()
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666) == nil
}
