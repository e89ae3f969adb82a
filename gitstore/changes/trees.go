package changes

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// An Entry is a file, a symbolic link or a gitlink in a tree.
type Entry struct {
	Path string
	Version
}

// listingStart is how much of a tree's listing is read before the rest is asked for.
const listingStart = 256 << 10

// At returns what a commit or a tree has at some paths. A path that ends in a slash, or is ".",
// stands for the files directly in that folder.
func (r *Reader) At(ctx context.Context, tree string, paths ...string) ([]Entry, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	entries, _, err := r.list(ctx, 0, tree, nil, paths)
	return entries, err
}

// SomeBelow returns the first few thousand files at any depth below some folders.
func (r *Reader) SomeBelow(ctx context.Context, tree string, folders ...string) ([]Entry, error) {
	entries, _, err := r.list(ctx, listingStart, tree, recursive, folders)
	return entries, err
}

// HasAny reports whether a commit or a tree has a path that wanted accepts.
func (r *Reader) HasAny(ctx context.Context, tree string, wanted func(path string) bool) (bool, error) {
	isWanted := func(e Entry) bool { return wanted(e.Path) }
	entries, cut, err := r.list(ctx, listingStart, tree, recursive, nil)
	if cut && !slices.ContainsFunc(entries, isWanted) {
		entries, _, err = r.list(ctx, 0, tree, recursive, nil)
	}
	return slices.ContainsFunc(entries, isWanted), err
}

// Paths returns those of a commit or a tree that wanted accepts.
func (r *Reader) Paths(ctx context.Context, tree string, wanted func(path string) bool) (paths []string, err error) {
	entries, _, err := r.list(ctx, 0, tree, recursive, nil)
	for _, entry := range entries {
		if wanted(entry.Path) {
			paths = append(paths, entry.Path)
		}
	}
	return paths, err
}

var recursive = []string{"-r"}

func (r *Reader) list(ctx context.Context, limit int, tree string, flags, paths []string) (entries []Entry, cut bool, err error) {
	cmd := r.content(nil, slices.Concat([]string{"ls-tree", "-z", "--full-tree"}, flags, []string{tree, "--"}, paths)...)
	cmd.Limit = limit
	out, err := once(ctx, cmd, tree)
	lines := strings.Split(string(out), "\x00")
	for _, line := range lines[:len(lines)-1] {
		// A line is "mode kind id<tab>path".
		info, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(info); len(fields) == 3 && fields[1] != "tree" {
			entries = append(entries, Entry{Path: path, Version: Version{Mode: fields[0], ID: fields[2]}})
		}
	}
	return entries, limit > 0 && len(out) == limit, err
}

// Restore returns tree with the old version of each file, and without those that had none.
func (r *Reader) Restore(ctx context.Context, tree string, files []File) (string, error) {
	if len(files) == 0 {
		return tree, nil
	}
	folder, err := os.MkdirTemp("", "pull-work-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	index := filepath.Join(folder, "index")
	var removed, restored strings.Builder
	for _, f := range files {
		if f.Old.Exists() {
			restored.WriteString(f.Old.Mode + " " + f.Old.ID + "\t" + f.Path + "\x00")
		} else {
			removed.WriteString("0 " + f.New.ID + "\t" + f.Path + "\x00")
		}
	}
	if _, err := r.inIndex(index, "read-tree", tree).Output(ctx); err != nil {
		return "", err
	}
	update := r.inIndex(index, "update-index", "-z", "--index-info")
	update.Stdin = strings.NewReader(removed.String() + restored.String())
	if _, err := update.Output(ctx); err != nil {
		return "", err
	}
	return r.inIndex(index, "write-tree", "--missing-ok").Line(ctx)
}

// inIndex prepares a call of git on an index of our own, which runs no hook and writes no other file.
func (r *Reader) inIndex(index string, args ...string) git.Cmd {
	settings := []string{"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.safecrlf=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := r.content(nil, slices.Concat(settings, args)...)
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	return cmd
}
