package landing

import (
	"context"
	"strings"
)

// Snapshot returns the tree of a commit with the working files at some paths, or without them where they
// have gone. The index and the files stay as they are.
func (w Worktree) Snapshot(ctx context.Context, commit string, paths []string) (tree string, err error) {
	index, err := w.newIndex()
	if err != nil {
		return "", err
	}
	defer index.remove()
	if _, err := index.git("read-tree", commit).Output(ctx); err != nil {
		return "", err
	}
	update := index.git("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	update.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	if _, err := update.Output(ctx); err != nil {
		return "", err
	}
	return index.git("write-tree").Line(ctx)
}

// Merging returns the commit that is being merged into the worktree, or "".
func (w Worktree) Merging(ctx context.Context) string {
	commit, _ := w.git("rev-parse", "--quiet", "--verify", "MERGE_HEAD").Line(ctx) // it fails if there is none
	return commit
}
