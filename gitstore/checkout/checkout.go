// Package checkout keeps a private checkout that goes from commit to commit. Whatever was done in it
// meanwhile, it is each time what a new one would be, at the cost of only the files that differ.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/landing"
)

// A Checkout is a worktree that only its caller knows of. Its record is kept
// outside git's own list, so it holds no branch, and no listing or pruning sees it.
type Checkout struct {
	// Dir has the files, and GitDir their index. CommonDir is the repository's.
	Dir, GitDir, CommonDir string
}

// Keep says which untracked folders outlast [Checkout.Renew]. Its zero value keeps none.
// A link is never kept, and whatever is kept, the commit's own files are exact.
type Keep struct {
	// Tagged keeps a folder with a valid CACHEDIR.TAG, if the commit has its parent and nothing in it.
	Tagged bool
	// Named, unless it is nil, reports whether to keep a folder, given its path from the top with slashes.
	Named func(folder string) bool
	// Input, unless it is nil, reports whether the named folders are made from a tracked file.
	// They stay only for as long as all such files are the same.
	Input func(file string) bool
}

// Renew makes the checkout what a new one of a commit would be, but for the folders to keep. It does not rewrite
// files that are right already. Only one caller may use a checkout at a time.
func (c Checkout) Renew(ctx context.Context, commit string, keep Keep) error {
	return c.explain(c.change(ctx, commit, &sweep{keep: keep}))
}

// Switch makes the tracked files exactly those of another commit, and leaves the untracked ones.
// Of keep it reads only Input, for the next [Checkout.Renew].
func (c Checkout) Switch(ctx context.Context, commit string, keep Keep) error {
	return c.explain(c.change(ctx, commit, &sweep{keepsAll: true, keep: Keep{Input: keep.Input}}))
}

// explain wraps an error in [landing.ErrDiskFull] if that is its cause. Git does not say why it could not write a file.
func (c Checkout) explain(err error) error {
	if err == nil {
		return nil
	}
	if landing.NoRoom(err) || disk.Full(c.Dir) || disk.Full(c.GitDir) {
		return fmt.Errorf("%w: %w", landing.ErrDiskFull, err)
	}
	return err
}

// Remove deletes the checkout, with its git folder.
func (c Checkout) Remove() error {
	for _, folder := range []string{c.Dir, c.GitDir} {
		info, err := os.Lstat(folder)
		if err == nil {
			err = removeTree(folder, info, func(fs.FileInfo) {})
		}
		if err != nil && !disk.IsAbsent(err) {
			return err
		}
	}
	return nil
}

// change has a sweep remove all that is wrong, so that git only has to write what is missing.
func (c Checkout) change(ctx context.Context, commit string, s *sweep) (err error) {
	s.top = c.Dir
	s.want, err = c.list(ctx, commit)
	if err != nil {
		return err
	}
	s.had = c.readInventory()
	s.compareInputs()
	if err := os.RemoveAll(c.own(inventoryFile)); err != nil { // a change that is cut short leaves none
		return err
	}
	if err := s.run(); err != nil {
		return err
	}
	if err := c.renewGitDir(ctx, commit, s); err != nil {
		return err
	}
	if s.kept {
		awaitSecondAfter(s.newest)
	}
	if err := c.write(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit); err != nil {
		return err
	}
	if err := copyWithTime(c.own("index"), c.own(savedIndex)); err != nil {
		return err
	}
	s.want.stampAll(c.Dir)
	return c.writeInventory(s.want)
}

// write runs a git that changes the checkout, and may need the network for a filter or a
// partial clone. It is left to finish, whatever becomes of its caller.
func (c Checkout) write(ctx context.Context, args ...string) error {
	cmd := git.Cmd{Dir: c.Dir, Args: exactly(args...), Env: []string{git.UsualPathspecs}, Network: true}
	_, err := cmd.Output(context.WithoutCancel(ctx))
	return err
}

// exactly returns git's arguments, after settings with which it overlooks no file and keeps its index in one piece.
func exactly(args ...string) []string {
	all := []string{git.AsCloned}
	for _, setting := range []string{
		"core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false",
		"core.ignoreStat=false", "core.trustCtime=true", "core.checkStat=default",
	} {
		all = append(all, "-c", setting)
	}
	return append(all, args...)
}

// savedIndex is the index as git wrote it for the commit, without the flags that a command may have set since.
const savedIndex = "kiwi-index"

// own is the path of a file in the checkout's git folder.
func (c Checkout) own(name string) string { return filepath.Join(c.GitDir, name) }

// renewGitDir drops what commands left in the git folder, such as a merge, a lock or settings, and links it with the files.
func (c Checkout) renewGitDir(ctx context.Context, commit string, s *sweep) error {
	if err := os.MkdirAll(c.GitDir, 0o777); err != nil {
		return err
	}
	var spared []string
	if len(s.had.Entries) > 0 {
		spared = append(spared, savedIndex)
	}
	if s.keepsAll || s.keptSubmodule {
		spared = append(spared, "modules")
	}
	if s.keepsAll {
		spared = append(spared, submoduleSettings)
	}
	entries, err := os.ReadDir(c.GitDir)
	for _, entry := range entries {
		if !slices.Contains(spared, entry.Name()) {
			err = errors.Join(err, os.RemoveAll(c.own(entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	_ = os.Rename(c.own(savedIndex), c.own("index")) // without one, git writes every file
	head := commit
	if s.want.reftable {
		head = "ref: refs/heads/.invalid" // there the file is only a placeholder
	}
	err = errors.Join(
		os.WriteFile(c.own("commondir"), []byte(filepath.ToSlash(c.CommonDir)+"\n"), 0o666),
		os.WriteFile(c.own("gitdir"), []byte(filepath.ToSlash(filepath.Join(c.Dir, ".git"))+"\n"), 0o666),
		os.WriteFile(c.own("HEAD"), []byte(head+"\n"), 0o666),
		os.WriteFile(filepath.Join(c.Dir, ".git"), []byte("gitdir: "+filepath.ToSlash(c.GitDir)+"\n"), 0o666),
	)
	if err != nil || !s.want.reftable {
		return err
	}
	if err := os.Mkdir(c.own("reftable"), 0o777); err != nil {
		return err
	}
	return c.write(ctx, "update-ref", "--no-deref", "HEAD", commit)
}

// copyWithTime copies an index. By its time git knows which files are too new to be judged by theirs.
func copyWithTime(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o666); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// awaitSecondAfter waits, for about a second at most, until a new file gets a later second than some time.
// Otherwise a cache that goes by a file's size and its time in seconds could take one version for another.
func awaitSecondAfter(written time.Time) {
	// A file's time comes from a coarser clock, which may lag.
	const lag = 20 * time.Millisecond
	time.Sleep(min(time.Until(written.Truncate(time.Second).Add(time.Second+lag)), time.Second+lag))
}
