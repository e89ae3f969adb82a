package review

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"pullwork/gitstore/landing"
)

// checkOut makes the slot's checkout hold exactly a commit, and returns its folder as a client will name it.
func (s *session) checkOut(ctx context.Context, commit string) (string, error) {
	repo := s.ws.Repo
	folder := repo.State().Folder(filepath.Join("reviews", strconv.Itoa(s.slot.Number)))
	checkout := landing.Checkout{
		Dir:       s.ws.PrivateFolder("review") + "-" + strconv.Itoa(s.slot.Number),
		GitDir:    folder.Path,
		CommonDir: repo.CommonDir,
	}
	if err := folder.Make(); err != nil {
		return "", err
	}
	if checkout.ResetAll(ctx, commit) == nil {
		return filepath.EvalSymlinks(checkout.Dir)
	}
	// The last reviewer may have left it in any state.
	checkout.Clear()
	_ = os.RemoveAll(checkout.GitDir) // what stays makes the next step fail
	if err := checkout.ResetAll(ctx, commit); err != nil {
		return "", fmt.Errorf("cannot check out the work in %s: %w", checkout.Dir, err)
	}
	return filepath.EvalSymlinks(checkout.Dir)
}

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
