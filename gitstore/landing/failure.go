package landing

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

// These errors are returned wrapped, with git's own words. The branch has not moved.
var (
	// ErrMoved means that the branch was not at the commit that was expected.
	ErrMoved = errors.New("the branch has moved")
	// ErrInTheWay means that the worktree which has the branch cannot follow it.
	ErrInTheWay = errors.New("local work is in the way")
	// ErrDiskFull means that there was no room for the files.
	ErrDiskFull = errors.New("the disk is full")
	// ErrNotWritten means that git failed in another way, or was killed.
	ErrNotWritten = errors.New("git could not update the files")
)

func inTheWay(what string) error { return fmt.Errorf("%w: %s", ErrInTheWay, what) }

// NoRoom reports whether an error, of git's or not, says that a disk is full.
func NoRoom(err error) bool {
	return errors.Is(err, ErrDiskFull) || errors.Is(err, syscall.ENOSPC) || saidAny(err, "No space left on device", "quota exceeded", "Out of diskspace")
}

// RanOutOfRoom reports whether a command that has just failed in a folder did so on a full disk.
// One that removes its files as it fails leaves some room, so then its output has to say so.
func RanOutOfRoom(folder, output string) bool {
	output = strings.ToLower(output)
	says := func(words string) bool { return strings.Contains(output, words) }
	saysSo := slices.ContainsFunc([]string{"no space left on device", "enospc", "not enough space on the disk"}, says)
	return disk.Full(folder) || saysSo && disk.Low(folder)
}

// explain wraps a failure to move a worktree in the error for its cause.
func (w Worktree) explain(repo *gitstore.Repo, err error) error {
	refused := saidAny(err, "would be overwritten", "would be removed", "would lose", "not uptodate", "unmerged", "resolve your current index", "File exists")
	// Git does not say why it could not write a working file.
	full := disk.Full(string(w)) || disk.Full(repo.CommonDir)
	switch {
	case errors.Is(err, ErrInTheWay):
		return err
	case NoRoom(err) || full && !refused:
		return fmt.Errorf("%w at %s: %w", ErrDiskFull, w, err)
	case refused || locked(err):
		return fmt.Errorf("%w: %w", ErrInTheWay, err)
	}
	return fmt.Errorf("%w in %s: %w", ErrNotWritten, w, err)
}

func saidAny(err error, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return git.Said(err, text) })
}

// locked reports whether git failed as it does when another has the index or a ref.
func locked(err error) bool {
	return saidAny(err, ".lock': File exists", "Unable to write index") && !NoRoom(err)
}

// killed reports whether a signal ended git, which then leaves its locks.
func killed(err error) bool { return git.Exited(err, -1) }
