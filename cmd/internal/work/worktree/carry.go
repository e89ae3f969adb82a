package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
)

// carryOver copies what is uncommitted in a worktree that the caller cannot write to
// its new one. The old one keeps it all, so a failure is a warning.
func carryOver(ctx context.Context, repo *gitstore.Repo, from, to string, warnings *api.Warnings) {
	paths, err := repo.Dirty(ctx, from)
	for _, path := range paths {
		err = errors.Join(err, copyChange(filepath.Join(from, path), filepath.Join(to, path)))
	}
	if err != nil {
		warnings.Add(api.ReasonLeftWork, "uncommitted work may be left in "+from+": "+err.Error())
	}
}

// copyChange makes to what from is: a file, a link, or absent.
func copyChange(from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return os.RemoveAll(to)
	case err != nil:
		return err
	case info.IsDir():
		return errors.New(from + " is a folder, which was not copied")
	}
	if err := errors.Join(os.RemoveAll(to), os.MkdirAll(filepath.Dir(to), 0o777)); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode().Perm())
}
