package exhibit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/keep"
)

// BaseFiles returns all that Base has, by path and without sizes.
func (r Range) BaseFiles(ctx context.Context) (map[string]Version, error) {
	entries, err := r.git("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", r.Base).Fields(ctx)
	files := make(map[string]Version, len(entries))
	for _, entry := range entries {
		// An entry is "mode kind id<tab>path".
		info, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(info); len(fields) == 3 {
			files[path] = Version{mode: fields[0], id: fields[2]}
		}
	}
	return files, err
}

// Read returns at most limit bytes of a file, or of where a link leads. A submodule has none.
func (r Range) Read(ctx context.Context, file Version, limit int) (string, error) {
	if file.IsSubmodule() {
		return "", nil
	}
	cmd := r.git("cat-file", "blob", file.id)
	cmd.Limit = limit
	out, err := cmd.Output(ctx)
	return string(out), err
}

// PutBack returns a commit like Tip, in which each path that matches is as Base has it, and the
// paths in which the two differ. With none the commit is Tip. Otherwise no ref points to it.
func (r Range) PutBack(ctx context.Context, matches func(path string) bool) (commit string, paths []string, err error) {
	changes, err := r.compare(ctx, "--no-renames")
	if err != nil {
		return "", nil, err
	}
	var entries strings.Builder
	for _, change := range changes {
		if matches(change.Path) {
			paths = append(paths, change.Path)
			// The mode of an absent file removes the entry.
			fmt.Fprintf(&entries, "%s %s\t%s\x00", change.Before.mode, change.Before.id, change.Path)
		}
	}
	if len(paths) == 0 {
		return r.Tip, nil, nil
	}
	tree, err := r.tipWith(ctx, entries.String())
	if err != nil {
		return "", nil, err
	}
	keep.Add(ctx, tree)
	cmd := r.git("commit-tree", "--no-gpg-sign", "-p", r.Tip, "-m", "Put agents' files back for a review", tree)
	cmd.Env = []string{
		"GIT_AUTHOR_NAME=git pull-work", "GIT_AUTHOR_EMAIL=pull-work@localhost",
		"GIT_COMMITTER_NAME=git pull-work", "GIT_COMMITTER_EMAIL=pull-work@localhost",
	}
	commit, err = cmd.Line(ctx)
	keep.Add(ctx, commit)
	return commit, paths, err
}

// tipWith returns Tip's tree with some entries of an index in the place of its own.
func (r Range) tipWith(ctx context.Context, entries string) (string, error) {
	folder, err := os.MkdirTemp("", "pull-work-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	inIndex := func(input string, args ...string) (string, error) {
		cmd := r.git(append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args...)...)
		cmd.Env = []string{"GIT_INDEX_FILE=" + filepath.Join(folder, "index")}
		cmd.Stdin = strings.NewReader(input)
		return cmd.Line(ctx)
	}
	if _, err := inIndex("", "read-tree", "--end-of-options", r.Tip); err != nil {
		return "", err
	}
	if _, err := inIndex(entries, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return inIndex("", "write-tree")
}
