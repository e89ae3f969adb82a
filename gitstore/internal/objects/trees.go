package objects

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxTreeBytes bounds the trees kept for the next diff against the same tip.
const maxTreeBytes = 16 << 20

// The modes of tree entries, as trees spell them.
const (
	modeFolder    = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// A treeEntry points into a tree's bytes. go-git's own tree type allocates for
// every entry, which a folder of 10,000 pages makes the main cost of a diff.
type treeEntry struct {
	mode, name []byte
	id         plumbing.Hash
}

func (e treeEntry) isFolder() bool { return string(e.mode) == modeFolder }

var errTree = errors.New("a tree that git did not write")

// cutEntry returns a tree's first entry and the rest. An empty tree gives a zero entry.
func cutEntry(tree []byte) (e treeEntry, rest []byte, err error) {
	if len(tree) == 0 {
		return e, nil, nil
	}
	space := bytes.IndexByte(tree, ' ')
	end := bytes.IndexByte(tree, 0)
	if space < 0 || end < space || len(tree) <= end+len(e.id) {
		return e, nil, errTree
	}
	e.mode = tree[:space]
	e.name = tree[space+1 : end]
	switch string(e.mode) {
	case "100644", "100755", modeFolder, modeLink, modeSubmodule:
		return e, tree[end+1+copy(e.id[:], tree[end+1:]):], nil
	}
	return e, nil, errTree
}

// compareEntries is git's order, in which a folder's name ends with a slash. A
// zero entry comes last.
func compareEntries(a, b treeEntry) int {
	if a.mode == nil || b.mode == nil {
		return cmp.Compare(len(b.mode), len(a.mode))
	}
	n := min(len(a.name), len(b.name))
	next := func(e treeEntry) byte {
		if len(e.name) > n {
			return e.name[n]
		} else if e.isFolder() {
			return '/'
		}
		return 0
	}
	return cmp.Or(bytes.Compare(a.name[:n], b.name[:n]), cmp.Compare(next(a), next(b)))
}

// tree returns a tree's bytes; the zero hash is the empty tree.
func (s *Store) tree(id plumbing.Hash) ([]byte, error) {
	if data, ok := s.trees[id]; ok || id.IsZero() {
		return data, nil
	}
	data, err := s.read(plumbing.TreeObject, id)
	if err != nil {
		return nil, err
	}
	s.treeBytes += len(data)
	if s.treeBytes > maxTreeBytes {
		clear(s.trees)
		s.treeBytes = len(data)
	}
	s.trees[id] = data
	return data, nil
}
