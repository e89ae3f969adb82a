package objects

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Diff returns, in order, the paths that differ between two commits, less those
// below the folder except.
func (s *Store) Diff(ctx context.Context, from, to, except string) ([]string, error) {
	if s.open(to) {
		a, errA := s.commit(plumbing.NewHash(from))
		b, errB := s.commit(plumbing.NewHash(to))
		if errA == nil && errB == nil {
			// Git's order of tree entries is that of the full paths.
			if paths, err := s.diff(treePair{"", except + "/", a.tree, b.tree}); err == nil {
				return slices.Clone(paths), nil
			}
		}
	}
	return s.askDiff(ctx, from, to, except)
}

func (s *Store) askDiff(ctx context.Context, from, to, except string) ([]string, error) {
	paths, err := s.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", from, to, "--").Fields(ctx)
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(path, except+"/") }), err
}

// A treePair is two versions of the folder at prefix.
type treePair struct {
	prefix, except string
	from, to       plumbing.Hash
}

// diff never opens a subtree that is the same on both sides, nor a pair twice:
// many bases against one tip have most of their pairs in common.
func (s *Store) diff(pair treePair) ([]string, error) {
	paths, ok := s.diffs[pair]
	if ok || pair.from == pair.to || pair.prefix == pair.except {
		return paths, nil
	}
	err := s.eachDifference(pair.from, pair.to, func(entry, a, b treeEntry) error {
		if !entry.isFolder() {
			paths = append(paths, pair.prefix+string(entry.name))
			return nil
		}
		below, err := s.diff(treePair{pair.prefix + string(entry.name) + "/", pair.except, a.id, b.id})
		paths = append(paths, below...)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.diffs[pair] = paths
	return paths, nil
}

// eachDifference calls each with the entries that differ between two trees, in order. a or b is
// zero if its tree lacks the name, and entry is one that is not.
func (s *Store) eachDifference(from, to plumbing.Hash, each func(entry, a, b treeEntry) error) error {
	left, errA := s.tree(from)
	right, errB := s.tree(to)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	for len(left)+len(right) > 0 {
		if n := bytes.IndexByte(left, 0) + 1 + len(from); n <= len(left) && bytes.HasPrefix(right, left[:n]) {
			left = left[n:]
			right = right[n:]
			continue
		}
		a, afterA, errA := cutEntry(left)
		b, afterB, errB := cutEntry(right)
		if errA != nil || errB != nil {
			return errTree
		}
		entry := b
		switch order := compareEntries(a, b); {
		case order < 0:
			entry = a
			left = afterA
			b = treeEntry{}
		case order > 0:
			right = afterB
			a = treeEntry{}
		default:
			left = afterA
			right = afterB
		}
		if err := each(entry, a, b); err != nil {
			return err
		}
	}
	return nil
}
