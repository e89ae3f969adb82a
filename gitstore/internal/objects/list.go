package objects

import (
	"bytes"
	"context"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// An Entry is a file or a folder in a commit.
type Entry struct {
	Path         string
	ID           string // empty if there is no such entry
	Folder, Link bool
}

// Lookup returns what a commit has at path. "." is its root.
func (s *Store) Lookup(ctx context.Context, commit, path string) (Entry, error) {
	if s.open(commit) {
		if entry, err := s.lookup(plumbing.NewHash(commit), path); err == nil {
			return entry, nil
		}
	}
	if path == "." {
		id, err := s.content(ctx, nil, "rev-parse", "--verify", commit+"^{tree}")
		return Entry{Path: path, ID: strings.TrimSpace(string(id)), Folder: true}, err
	}
	entries, err := s.askTree(ctx, "", commit, "--", path)
	if len(entries) == 0 {
		return Entry{}, err
	}
	return entries[0], err
}

func (s *Store) lookup(id plumbing.Hash, path string) (Entry, error) {
	c, err := s.commit(id)
	if err != nil {
		return Entry{}, err
	}
	entry := treeEntry{mode: []byte(modeFolder), id: c.tree}
	for name := range strings.SplitSeq(path, "/") {
		if name == "." {
			continue
		} else if !entry.isFolder() {
			return Entry{}, nil
		}
		tree, err := s.tree(entry.id)
		for entry = (treeEntry{}); err == nil && len(tree) > 0 && string(entry.name) != name; {
			entry, tree, err = cutEntry(tree)
		}
		if err != nil || string(entry.name) != name || string(entry.mode) == modeSubmodule {
			return Entry{}, err
		}
	}
	return entry.at(path), nil
}

func (e treeEntry) at(path string) Entry {
	return Entry{Path: path, ID: e.id.String(), Folder: e.isFolder(), Link: string(e.mode) == modeLink}
}

// List returns the files at any depth below a folder, in the order of their paths.
func (s *Store) List(ctx context.Context, folder Entry) ([]Entry, error) {
	prefix := strings.TrimPrefix(folder.Path+"/", "./")
	if s.open(folder.ID) {
		if entries, err := s.list(nil, prefix, plumbing.NewHash(folder.ID)); err == nil {
			return entries, nil
		}
	}
	return s.askTree(ctx, prefix, "-r", folder.ID)
}

func (s *Store) list(entries []Entry, prefix string, id plumbing.Hash) ([]Entry, error) {
	tree, err := s.tree(id)
	for err == nil && len(tree) > 0 {
		var e treeEntry
		e, tree, err = cutEntry(tree)
		switch {
		case err != nil || string(e.mode) == modeSubmodule:
		case e.isFolder():
			entries, err = s.list(entries, prefix+string(e.name)+"/", e.id)
		default:
			entries = append(entries, e.at(prefix+string(e.name)))
		}
	}
	return entries, err
}

func (s *Store) askTree(ctx context.Context, prefix string, args ...string) ([]Entry, error) {
	out, err := s.content(ctx, nil, append([]string{"ls-tree", "-z", "--full-tree"}, args...)...)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, bytes.Count(out, []byte{0}))
	for line := range strings.SplitSeq(string(out), "\x00") {
		mode, rest, _ := strings.Cut(line, " ")
		kind, rest, _ := strings.Cut(rest, " ")
		if id, name, ok := strings.Cut(rest, "\t"); ok && mode != modeSubmodule {
			entries = append(entries, Entry{Path: prefix + name, ID: id, Folder: kind == "tree", Link: mode == modeLink})
		}
	}
	return entries, nil
}
