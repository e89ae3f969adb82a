package landing

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Revert returns tree without what commit did to its first parent or, if that leaves conflicts,
// their files. It leaves alone the files that kept accepts. It touches no worktree and no ref.
func (w Worktree) Revert(ctx context.Context, tree, commit string, kept func(path string) bool) (reverted string, conflicted []string, err error) {
	before, err := w.treeBefore(ctx, commit, kept)
	if err != nil {
		return "", nil, err
	}
	// Git 2.39 cannot be told a merge's base, but it finds that of two children of the commit.
	ours, err := w.childOf(ctx, commit, tree)
	if err != nil {
		return "", nil, err
	}
	theirs, err := w.childOf(ctx, commit, before)
	if err != nil {
		return "", nil, err
	}
	reverted, found, err := w.mergeTree(ctx, ours, theirs)
	switch {
	case err != nil || found == nil:
		return reverted, nil, err
	case len(found) == 0:
		return "", []string{"."}, nil // as over a renamed folder, which no one file stands for
	}
	return "", slices.Sorted(maps.Keys(found)), nil
}

// treeBefore returns the tree of commit's first parent, with commit's own version of the files that kept accepts.
func (w Worktree) treeBefore(ctx context.Context, commit string, kept func(path string) bool) (string, error) {
	fields, err := w.git("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--end-of-options", commit+"^", commit).Fields(ctx)
	if err != nil {
		return "", err
	}
	entries := map[string]entry{}
	for at := 0; at+1 < len(fields); at += 2 {
		// A change is ":mode mode id id status", and then its path.
		change := strings.Fields(fields[at])
		if path := fields[at+1]; kept(path) {
			entries[path] = entry{mode: change[1], blob: change[3]}
		}
	}
	return w.withEntries(ctx, commit+"^", entries)
}

// childOf makes a commit that is only ever merged, so it needs no name and no signature.
func (w Worktree) childOf(ctx context.Context, parent, tree string) (string, error) {
	cmd := w.git("commit-tree", "--no-gpg-sign", "-m", "scratch", "-p", parent, tree)
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		cmd.Env = append(cmd.Env, role+"_NAME=git pull-work", role+"_EMAIL=pull-work@localhost")
	}
	return made(ctx, cmd)
}
