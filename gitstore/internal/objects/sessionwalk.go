package objects

import (
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// nearby is how many commits a search for an ancestor reads before it leaves the question to git.
const nearby = 64

// SurelyReaches reports whether commit is tip or one of its nearest ancestors. False tells nothing.
func (s *Session) SurelyReaches(tip, commit string) bool {
	return s.try([]string{tip, commit}, func(store *Store, ids []plumbing.Hash) error {
		wanted, err := store.commit(ids[1])
		if err != nil {
			return err
		}
		seen := []plumbing.Hash{ids[0]}
		for at := 0; at < min(len(seen), nearby); at++ {
			c, err := store.commit(seen[at])
			if err != nil || c == wanted {
				return err
			}
			for _, parent := range c.parents {
				if c.time >= wanted.time && !slices.Contains(seen, parent) { // an older commit is rarely a descendant
					seen = append(seen, parent)
				}
			}
		}
		return errUnsure
	})
}

// Line returns the commits that tip has and base lacks, oldest first, if each is a parent of the
// next. That is then the only order in which parents come first.
func (s *Session) Line(ctx context.Context, base, tip string) (line []string, ok bool) {
	ok = s.try([]string{base, tip}, func(store *Store, ids []plumbing.Hash) error {
		found, err := store.walk(ctx, ids[0], ids[1])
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
