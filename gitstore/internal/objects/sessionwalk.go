package objects

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// Bounds on the commits that are read before a question is left to git, which reads many faster.
const (
	mostSearched = 64
	mostWalked   = 256
)

// SurelyReaches reports whether commit is tip or one of its nearest ancestors. False tells nothing.
func (s *Session) SurelyReaches(tip, commit string) bool {
	return s.try([]string{tip, commit}, func(store *Store, ids []plumbing.Hash) error {
		if !store.reaches(ids[0], ids[1]) {
			return errUnsure
		}
		return nil
	})
}

func (s *Store) reaches(tip, commit plumbing.Hash) bool {
	wanted, err := s.commit(commit)
	if err != nil {
		return false
	}
	seen := []plumbing.Hash{tip}
	for at := 0; at < len(seen) && at < mostSearched; at++ {
		c, err := s.commit(seen[at])
		if err != nil || c == wanted {
			return err == nil
		}
		for _, parent := range c.parents {
			if c.time >= wanted.time && !slices.Contains(seen, parent) { // an older commit is rarely a descendant
				seen = append(seen, parent)
			}
		}
	}
	return false
}

// Line returns the commits that tip has and base lacks, oldest first, if each is a parent of the
// next. That is then the only order in which parents come first.
func (s *Session) Line(ctx context.Context, base, tip string) (line []string, ok bool) {
	ok = s.try([]string{base, tip}, func(store *Store, ids []plumbing.Hash) error {
		found, err := store.walkAtMost(ctx, ids[0], ids[1], mostWalked)
		if err != nil {
			return err
		}
		for at, v := range slices.Backward(found) {
			if at > 0 && !slices.Contains(found[at-1].parents, v.id) {
				return errUnsure
			}
			line = append(line, v.id.String())
		}
		return nil
	})
	return line, ok
}

// MergeBase returns the best common ancestor of two commits that parted not long ago, if they have just one.
func (s *Session) MergeBase(ctx context.Context, a, b string) (base string, ok bool) {
	ok = s.try([]string{a, b}, func(store *Store, ids []plumbing.Hash) error {
		found, err := store.mergeBase(ctx, ids[0], ids[1])
		base = found.String()
		return err
	})
	return base, ok
}

// mergeBase trusts no dates. A walk may count too many commits, but never too few.
func (s *Store) mergeBase(ctx context.Context, a, b plumbing.Hash) (base plumbing.Hash, err error) {
	own, err := s.walkAtMost(ctx, b, a, mostWalked)
	if err != nil || len(own) == 0 {
		return a, err
	}
	isOwn := map[plumbing.Hash]bool{}
	for _, v := range own {
		isOwn[v.id] = true
	}
	// b has every other parent of those. The base is one of them that has all the rest.
	for _, v := range own {
		for _, parent := range v.parents {
			switch {
			case isOwn[parent] || !base.IsZero() && s.reaches(base, parent):
			case base.IsZero() || s.reaches(parent, base):
				base = parent
			default:
				return base, errUnsure
			}
		}
	}
	if base.IsZero() {
		return base, errUnsure
	}
	theirs, err := s.walkAtMost(ctx, base, b, mostWalked)
	if slices.ContainsFunc(theirs, func(v *visit) bool { return isOwn[v.id] }) {
		return base, errUnsure
	}
	return base, err
}

// Commits returns some ids in the order of `git rev-list --no-walk`, if all of them name commits that are here.
func (s *Session) Commits(ids []string) (newestFirst []string, ok bool) {
	ok = s.try(ids, func(store *Store, ids []plumbing.Hash) error {
		var commits []*commit
		for _, id := range ids {
			c, err := store.commit(id)
			if err != nil {
				return err
			}
			if !slices.Contains(commits, c) {
				commits = append(commits, c)
			}
		}
		slices.SortStableFunc(commits, func(a, b *commit) int { return cmp.Compare(b.time, a.time) })
		for _, c := range commits {
			newestFirst = append(newestFirst, c.id.String())
		}
		return nil
	})
	return newestFirst, ok
}
