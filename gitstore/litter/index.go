package litter

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// An index runs git on one index of a worktree.
type index func(args ...string) git.Cmd

// ownIndex is the worktree's real one.
func ownIndex(root string) index {
	return func(args ...string) git.Cmd { return git.Cmd{Dir: root, Args: args} }
}

// withScratchIndex calls do with an index that has just some entries, and knows nothing of their files' times.
func withScratchIndex(ctx context.Context, root string, entries map[string]Entry, do func(index) error) error {
	folder, err := os.MkdirTemp("", "pull-work-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	var settings []string
	for _, key := range []string{"core.splitIndex", "core.sparseCheckout", "core.ignoreStat", "core.fsmonitor", "core.safecrlf"} {
		settings = append(settings, "-c", key+"=false")
	}
	scratch := index(func(args ...string) git.Cmd {
		return git.Cmd{Dir: root, Args: slices.Concat(settings, args), Env: []string{"GIT_INDEX_FILE=" + filepath.Join(folder, "index")}}
	})
	present := maps.Clone(entries)
	maps.DeleteFunc(present, func(_ string, e Entry) bool { return e == Entry{} })
	if err := scratch.put(ctx, present); err != nil {
		return err
	}
	return do(scratch)
}

// feed runs git with some lines as its input, unless there are none.
func (x index) feed(ctx context.Context, lines []string, args ...string) error {
	if len(lines) == 0 {
		return nil
	}
	cmd := x(args...)
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\x00") + "\x00")
	_, err := cmd.Output(ctx)
	return err
}

// put sets some entries, and takes out the paths whose entries are zero.
func (x index) put(ctx context.Context, entries map[string]Entry) error {
	var removed, lines []string
	for path, e := range entries {
		if e == (Entry{}) {
			removed = append(removed, path)
		} else {
			lines = append(lines, e.Mode+" "+e.Blob+"\t"+path)
		}
	}
	if err := x.feed(ctx, removed, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return err
	}
	return x.feed(ctx, lines, "update-index", "-z", "--index-info")
}

// entries returns all but those in conflict.
func (x index) entries(ctx context.Context) (map[string]Entry, error) {
	lines, err := x("ls-files", "-z", "--stage").Fields(ctx)
	entries := make(map[string]Entry, len(lines))
	for _, line := range lines {
		// A line is "mode blob stage<tab>path".
		info, path, _ := strings.Cut(line, "\t")
		if parts := strings.Fields(info); len(parts) == 3 && parts[2] == "0" {
			entries[path] = Entry{parts[0], parts[1]}
		}
	}
	return entries, err
}

// checkOut writes some of its files into the worktree.
func (x index) checkOut(ctx context.Context, paths []string) error {
	return x.feed(ctx, paths, "checkout-index", "--force", "-z", "--stdin")
}

// hash returns the entries that `git add` would make of some files. It is given what the
// index has of each, since git takes the mode from there where the file system has none.
func hash(ctx context.Context, root string, indexed map[string]Entry, store bool) (entries map[string]Entry, err error) {
	if len(indexed) == 0 {
		return nil, nil
	}
	args := []string{"update-index", "--add", "--remove", "--replace"}
	if !store {
		args = append(args, "--info-only")
	}
	err = withScratchIndex(ctx, root, indexed, func(scratch index) error {
		err := scratch.feed(ctx, slices.Sorted(maps.Keys(indexed)), append(args, "-z", "--stdin")...)
		if err == nil {
			entries, err = scratch.entries(ctx)
		}
		return err
	})
	return entries, err
}
