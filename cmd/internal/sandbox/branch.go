package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// mostClosedRefs bounds the mounts for an actor's other branches. Bubblewrap reads all earlier mounts for each.
const mostClosedRefs = 100

// mountBranch opens the folder of the box's branch, and closes the other refs that are there.
func (b Box) mountBranch(m *mounts) (release func(), err error) {
	var pins []string
	release = func() {
		for _, pin := range pins {
			_ = os.Remove(pin) // an empty folder that stays means nothing to git
			_ = os.Remove(filepath.Dir(pin))
		}
	}
	if b.Branch == "" {
		return release, nil
	}
	for _, top := range []string{b.CommonDir, filepath.Join(b.CommonDir, "logs")} {
		// A push would work without this, but leave no sign of itself in the clone.
		remotes := filepath.Join(top, "refs", "remotes")
		if err := makeShared(b.CommonDir, remotes); err != nil {
			return release, err
		}
		pin, err := pinFolder(b.CommonDir, filepath.Join(top, filepath.Dir(b.Branch)))
		if err != nil {
			return release, err
		}
		pins = append(pins, pin)
		m.writable(remotes, filepath.Dir(pin))
	}
	others := refsBeside(filepath.Join(b.CommonDir, b.Branch))
	m.readOnly(others[:min(len(others), mostClosedRefs)]...)
	return release, nil
}

func refsBeside(ref string) (files []string) {
	entries, _ := os.ReadDir(filepath.Dir(ref)) // it has just been made
	for _, entry := range entries {
		isOther := entry.Name() != filepath.Base(ref) && !strings.HasSuffix(entry.Name(), ".lock")
		if isOther && entry.Type().IsRegular() {
			files = append(files, filepath.Join(filepath.Dir(ref), entry.Name()))
		}
	}
	return files
}

// pinFolder makes a folder of refs, and an empty one in it, which it returns. Otherwise `git pack-refs`
// could remove the first, and the sandbox would lose it. Other programs would take a file there for a ref.
func pinFolder(commonDir, folder string) (pin string, err error) {
	const tries = 5 // it may be removed before it is pinned
	for range tries {
		err = makeShared(commonDir, folder)
		if err == nil {
			pin, err = os.MkdirTemp(folder, ".sandbox-")
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return pin, err
}

// makeShared makes a folder below git's own with the same permissions, so that a shared repository stays so.
func makeShared(commonDir, folder string) error {
	top, err := os.Stat(commonDir)
	if err != nil || folder == commonDir {
		return err
	}
	if err := makeShared(commonDir, filepath.Dir(folder)); err != nil {
		return err
	}
	mode := top.Mode() & (fs.ModePerm | fs.ModeSetgid)
	err = os.Mkdir(folder, mode)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return os.Chmod(folder, mode)
}
