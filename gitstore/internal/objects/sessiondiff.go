package objects

import (
	"math"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Version is a mode and an object, as `git diff-tree --raw` prints them. It is zero for no file.
type Version struct{ Mode, ID string }

// A Difference is a path that differs between two trees.
type Difference struct {
	Path     string
	Old, New Version
}

// MovesSubmodule reports whether either side is one.
func (c Difference) MovesSubmodule() bool {
	return c.Old.Mode == modeSubmodule || c.New.Mode == modeSubmodule
}

// Between returns the files that differ between two commits or trees, in the order of their paths.
func (s *Session) Between(from, to string) (changes []Difference, ok bool) {
	ok = s.try([]string{from, to}, func(store *Store, ids []plumbing.Hash) (err error) {
		changes, err = store.appendChanges(nil, "", store.treeOf(ids[0]), store.treeOf(ids[1]))
		return err
	})
	return changes, ok
}

// MadeBy returns the files that each of a few commits changed. Those of a merge are the ones that
// differ from all its parents, with the old versions of the first.
func (s *Session) MadeBy(commits []string) (made [][]Difference, ok bool) {
	return s.diffEach(commits, math.MaxInt)
}

// BroughtBy returns the files in which each of a few commits differs from its first parent.
func (s *Session) BroughtBy(commits []string) (brought [][]Difference, ok bool) {
	return s.diffEach(commits, 1)
}

// diffEach compares each commit with at most so many of its parents.
func (s *Session) diffEach(commits []string, parents int) (made [][]Difference, ok bool) {
	ok = len(commits) < manyBlobs && s.try(commits, func(store *Store, ids []plumbing.Hash) error {
		for _, id := range ids {
			changes, err := store.madeBy(id, parents)
			if err != nil {
				return err
			}
			made = append(made, changes)
		}
		return nil
	})
	return made, ok
}

func (s *Store) madeBy(id plumbing.Hash, parents int) (made []Difference, err error) {
	c, err := s.commit(id)
	if err != nil {
		return nil, err
	}
	if len(c.parents) == 0 {
		return s.appendChanges(nil, "", plumbing.ZeroHash, c.tree)
	}
	for at, id := range c.parents[:min(len(c.parents), parents)] {
		parent, err := s.commit(id)
		if err != nil {
			return nil, err
		}
		changes, err := s.appendChanges(nil, "", parent.tree, c.tree)
		if err != nil {
			return nil, err
		}
		if at == 0 {
			made = changes
			continue
		}
		differs := map[string]bool{}
		for _, change := range changes {
			differs[change.Path] = true
		}
		made = slices.DeleteFunc(made, func(change Difference) bool { return !differs[change.Path] })
	}
	return made, nil
}

// Tree returns that of a commit.
func (s *Session) Tree(commit string) (tree string, ok bool) {
	ok = s.try([]string{commit}, func(store *Store, ids []plumbing.Hash) error {
		c, err := store.commit(ids[0])
		if err == nil {
			tree = c.tree.String()
		}
		return err
	})
	return tree, ok
}

// treeOf returns a commit's tree. Anything else is taken for a tree, and fails to be read if it is none.
func (s *Store) treeOf(id plumbing.Hash) plumbing.Hash {
	if c, err := s.commit(id); err == nil {
		return c.tree
	}
	return id
}

func (s *Store) appendChanges(changes []Difference, prefix string, from, to plumbing.Hash) ([]Difference, error) {
	err := s.eachDifference(from, to, func(entry, a, b treeEntry) (err error) {
		path := prefix + string(entry.name)
		if entry.isFolder() {
			changes, err = s.appendChanges(changes, path+"/", a.id, b.id)
		} else {
			changes = append(changes, Difference{Path: path, Old: a.version(), New: b.version()})
		}
		return err
	})
	return changes, err
}

func (e treeEntry) version() Version {
	if e.mode == nil {
		return Version{}
	}
	return Version{Mode: string(e.mode), ID: e.id.String()}
}
