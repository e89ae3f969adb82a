package landing

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// includeFile names the ignored files that a new worktree gets, in gitignore's syntax.
const includeFile = ".worktreeinclude"

// Included lists the files of this worktree that git ignores and .worktreeinclude names.
func (w Worktree) Included(ctx context.Context) ([]string, error) {
	if _, err := os.Stat(filepath.Join(string(w), includeFile)); err != nil {
		return nil, nil
	}
	named, err := w.git("ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile).Fields(ctx)
	if err != nil {
		return nil, err
	}
	return w.Ignored(ctx, named)
}

// Ignored returns those of some paths that are here and that git ignores. A file that stands
// where one needs a folder counts in its place.
func (w Worktree) Ignored(ctx context.Context, named []string) ([]string, error) {
	var present []string
	for _, name := range named {
		for at := name; at != "."; at = path.Dir(at) {
			if info, err := os.Lstat(filepath.Join(string(w), filepath.FromSlash(at))); err == nil {
				if at == name || !info.IsDir() {
					present = append(present, at)
				}
				break
			}
		}
	}
	if len(present) == 0 {
		return nil, nil
	}
	cmd := w.git("check-ignore", "-z", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(slices.Compact(present), "\x00"))
	cmd.Env = []string{git.UsualPathspecs}
	paths, err := cmd.Fields(ctx)
	if git.Exited(err, 1) {
		return nil, nil
	}
	return paths, err
}

// CopyIncluded copies the files of [Worktree.Included] to the worktree at to. A copy that
// is there already is replaced only by a newer file.
func (w Worktree) CopyIncluded(ctx context.Context, to string) error {
	paths, err := w.Included(ctx)
	if err != nil || len(paths) == 0 {
		return err
	}
	return w.Copy(paths, to)
}

// Copy is [Worktree.CopyIncluded] for some of those files.
func (w Worktree) Copy(paths []string, to string) error {
	root, err := os.OpenRoot(to) // a link on the branch must not lead a copy out of it
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range paths {
		if err := copyFile(filepath.Join(string(w), path), root, filepath.FromSlash(path)); err != nil && !errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s names %s: %w", includeFile, path, err)
		}
	}
	return nil
}

func copyFile(from string, root *os.Root, name string) error {
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0 {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if old, err := root.Lstat(name); err == nil && old.ModTime().Before(info.ModTime()) {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	if target, err := os.Readlink(from); err == nil {
		return root.Symlink(target, name)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Close())
}
