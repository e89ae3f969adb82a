package review

import (
	"io/fs"
	"path/filepath"
	"slices"
)

// A stamp changes when its file does.
type stamp struct {
	mode          fs.FileMode
	size, written int64
}

// stamps are those of a checkout's files, by path. They are taken without git, which a
// reviewer that can write could mislead.
type stamps map[string]stamp

// stampFiles passes over agents' files, among which clients keep some of their own.
func stampFiles(dir string) (stamps, error) {
	all := stamps{}
	err := filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if path := filepath.ToSlash(file[len(dir)+1:]); !instructsAgents(path) {
			all[path] = stamp{info.Mode(), info.Size(), info.ModTime().UnixNano()}
		}
		return nil
	})
	return all, err
}

// changedIn returns the paths that were added, edited or removed since the stamps were taken, in order.
func (before stamps) changedIn(dir string) ([]string, error) {
	after, err := stampFiles(dir)
	var paths []string
	for path, old := range before {
		if after[path] != old {
			paths = append(paths, path)
		}
		delete(after, path)
	}
	for path := range after {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths, err
}
