package objects

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// minAbbreviation is the fewest digits that git takes for an object's name.
const minAbbreviation = 4

// IsAbbreviation reports whether text could be the start, or all, of an object's name.
func IsAbbreviation(text string) bool {
	return len(text) >= minAbbreviation && len(text) <= 64 && isHex(text)
}

// Commits returns the commits whose names start with an abbreviation, and those
// that such tags point to. Unlike git's own look-up, it never takes the digits
// for a branch's name. like is any commit's full name.
func (s *Store) Commits(ctx context.Context, abbreviation, like string) ([]string, error) {
	if len(abbreviation) > len(like) {
		return nil, nil
	}
	names := []string{abbreviation}
	if s.open(like) {
		if len(abbreviation) < len(like) {
			names = s.expand(abbreviation)
		}
		if len(names) == 1 {
			if _, err := s.commit(plumbing.NewHash(names[0])); err == nil {
				return names, nil
			}
		}
	}
	names = []string{abbreviation}
	if len(abbreviation) < len(like) {
		out, err := s.git("rev-parse", "--disambiguate="+abbreviation).Line(ctx)
		names = strings.Fields(out)
		if err != nil || len(names) == 0 {
			return nil, err
		}
	}
	// rev-list skips what is no commit, and takes a missing object calmly even
	// where a partial clone would otherwise fetch it.
	args := append([]string{"rev-list", "--no-walk=unsorted", "--ignore-missing", "--missing=allow-any"}, names...)
	out, err := s.git(append(args, "--")...).Line(ctx)
	return strings.Fields(out), err
}

// expand returns the names that go-git knows to start with an abbreviation, or
// none if some of the repository's objects are out of its sight.
func (s *Store) expand(abbreviation string) []string {
	hidden := func(name string) bool { return strings.HasSuffix(name, ".idx") && !strings.HasPrefix(name, "pack-") }
	if s.borrows() || slices.ContainsFunc(s.names("pack"), hidden) {
		return nil
	}
	padded := plumbing.NewHash(abbreviation + strings.Repeat("0", 2*len(plumbing.ZeroHash)-len(abbreviation)))
	ids, err := s.storage.HashesWithPrefix(padded[:len(abbreviation)/2])
	if err != nil {
		return nil
	}
	var names []string
	for _, id := range ids {
		if name := id.String(); strings.HasPrefix(name, abbreviation) {
			names = append(names, name)
		}
	}
	return names
}

// Stock is text that changes whenever an object whose name starts with the
// abbreviation may have come or gone. There is none if the clone borrows objects.
func (s *Store) Stock(abbreviation string) (stock string, ok bool) {
	loose := slices.DeleteFunc(s.names(abbreviation[:2]), func(name string) bool { return !strings.HasPrefix(name, abbreviation[2:]) })
	return strings.Join(append(loose, s.names("pack")...), " "), !s.borrows()
}

func (s *Store) borrows() bool {
	_, err := os.Stat(filepath.Join(s.commonDir, "objects", "info", "alternates"))
	return err == nil
}

// names lists a folder of the object store, in order.
func (s *Store) names(folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.commonDir, "objects", folder)) // none is none
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
