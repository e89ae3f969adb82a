package objects

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// ErrCutOff means that a shallow clone lacks history that an answer depends on.
var ErrCutOff = errors.New("the clone is shallow")

// Compare returns what `git rev-list --count base..tip` prints, and [Store.Diff].
// Where git would miscount in a shallow clone, the error is [ErrCutOff].
func (s *Store) Compare(ctx context.Context, base, tip, except string) (commits int, paths []string, err error) {
	if !s.Shallow() && s.open(tip) {
		if found, err := s.walk(ctx, plumbing.NewHash(base), plumbing.NewHash(tip)); err == nil {
			paths, err = s.Diff(ctx, base, tip, except)
			return len(found), paths, err
		}
	}
	diffed := make(chan error)
	go func() {
		var err error
		paths, err = s.askDiff(ctx, base, tip, except)
		diffed <- err
	}()
	commits, err = s.askCount(ctx, base, tip)
	if diffErr := <-diffed; err == nil {
		err = diffErr
	}
	return commits, paths, err
}

// Range returns the commits that tip has and base lacks.
func (s *Store) Range(ctx context.Context, base, tip string) ([]string, error) {
	if !s.Shallow() && s.open(tip) {
		if found, err := s.walk(ctx, plumbing.NewHash(base), plumbing.NewHash(tip)); err == nil {
			ids := make([]string, len(found))
			for i, v := range found {
				ids[i] = v.id.String()
			}
			return ids, nil
		}
	}
	out, err := s.git("rev-list", base+".."+tip, "--").Line(ctx)
	return strings.Fields(out), err
}

func (s *Store) askCount(ctx context.Context, base, tip string) (int, error) {
	if s.Shallow() {
		return s.countShallow(ctx, base, tip)
	}
	out, err := s.git("rev-list", "--count", base+".."+tip, "--").Line(ctx)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// countShallow counts only when the cut can hide nothing: no commit of the range
// is at the cut, and each descends from every cut below the base, so that it
// cannot be a hidden ancestor of the base.
func (s *Store) countShallow(ctx context.Context, base, tip string) (int, error) {
	cuts := strings.Fields(s.readShape().shallow)
	below, err := s.cutsBelow(ctx, base, cuts)
	if err != nil {
		return 0, err
	}
	out, err := s.git("rev-list", "--boundary", "--parents", base+".."+tip, "--").Output(ctx)
	if err != nil {
		return 0, err
	}
	count := 0
	for line := range bytes.Lines(out) {
		ids := strings.Fields(string(line))
		fork, boundary := strings.CutPrefix(ids[0], "-")
		parentless := !boundary && len(ids) == 1
		switch {
		case parentless && (len(below) > 0 || slices.Contains(cuts, ids[0])):
			return 0, ErrCutOff
		case !boundary:
			count++
		case fork != base && len(below) > 0:
			// A fork point is an ancestor of the base, so its cuts are among the base's.
			if shared, err := s.cutsBelow(ctx, fork, cuts); err != nil {
				return 0, err
			} else if len(shared) < len(below) {
				return 0, ErrCutOff
			}
		}
	}
	return count, nil
}

func (s *Store) cutsBelow(ctx context.Context, id string, cuts []string) ([]string, error) {
	out, err := s.git("rev-list", "--max-parents=0", id, "--").Line(ctx)
	return slices.DeleteFunc(strings.Fields(out), func(root string) bool { return !slices.Contains(cuts, root) }), err
}
