// Package ignored finds the files that appeared in a worktree after its set-up, and that git
// ignores. A broad rule such as lib/ can hide an agent's source, which then passes the
// check in its worktree, never lands, and goes when the worktree does.
package ignored

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
)

// preparedFile has the names that [Remember] noted, each ended by a NUL byte. It is in the
// worktree's own git folder, so it goes when the worktree does.
const preparedFile = "kiwi-ignored-v1"

// Remember notes the ignored files of a linked worktree that has just been set up, as not new.
func Remember(ctx context.Context, ws *workspace.Workspace, worktree string) error {
	repo, err := openLinked(worktree)
	if repo == nil {
		return err
	}
	entries, err := list(ctx, ws, repo.Root, nil)
	if err != nil {
		return err
	}
	var names strings.Builder
	for _, e := range entries {
		if e.cutShort {
			e.files = []string{e.name} // all that is in it counts as the set-up's
		}
		for _, file := range e.files {
			names.WriteString(file + "\x00")
		}
	}
	return os.WriteFile(filepath.Join(repo.GitDir(), preparedFile), []byte(names.String()), 0o666)
}

// New returns the ignored files that appeared in a linked worktree after its set-up, less
// what well-known tools make. A folder that has nothing else is named whole, as "lib/".
// There are none in the main worktree, or in one that is missing.
func New(ctx context.Context, ws *workspace.Workspace, worktree string) ([]string, error) {
	entries, err := appeared(ctx, ws, worktree)
	var names []string
	for _, e := range entries {
		if e.partly {
			names = append(names, e.files...)
		} else {
			names = append(names, e.name)
		}
	}
	return names, err
}

// appeared returns the entries that have new files, with only those.
func appeared(ctx context.Context, ws *workspace.Workspace, worktree string) ([]entry, error) {
	repo, err := openLinked(worktree)
	if repo == nil {
		return nil, err
	}
	prepared, remembered := recall(repo)
	entries, err := list(ctx, ws, repo.Root, prepared)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if !remembered && ws.Repo.Main != "" {
		supplied, err := landing.Worktree(ws.Repo.Main).IncludedOutside(ctx, []string{"node_modules"})
		if err != nil {
			return nil, err
		}
		prepared = setOf(supplied)
	}
	for at, e := range entries {
		entries[at].files = slices.DeleteFunc(e.files, func(file string) bool { return prepared[file] })
		entries[at].partly = len(entries[at].files) < len(e.files)
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return len(e.files) == 0 }), nil
}

// recall returns what [Remember] noted. A worktree that a person made has no such note.
func recall(repo *gitstore.Repo) (prepared map[string]bool, remembered bool) {
	data, err := os.ReadFile(filepath.Join(repo.GitDir(), preparedFile))
	return setOf(strings.Split(string(data), "\x00")), err == nil
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// openLinked returns nil for a folder that is not the top of a linked worktree.
func openLinked(worktree string) (*gitstore.Repo, error) {
	if _, err := os.Lstat(filepath.Join(worktree, ".git")); worktree == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	repo, err := gitstore.Open(worktree)
	if err != nil || !repo.Linked() {
		return nil, err
	}
	return repo, nil
}
