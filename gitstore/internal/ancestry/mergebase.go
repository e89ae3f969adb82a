package ancestry

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// MergeBase returns the best common ancestor of two commits, or "" if this
// clone has none.
func (g *Graph) MergeBase(ctx context.Context, a, b string) (string, error) {
	ask := func() (string, error) {
		base, err := g.git("merge-base", "--end-of-options", a, b).Line(ctx)
		if git.Exited(err, 1) {
			return "", nil
		}
		return base, err
	}
	if !objects.IsID(a) || !objects.IsID(b) {
		return ask() // a name can move
	}
	if a == b {
		return a, nil
	}
	pair := g.answers.Key("merge-base", g.store.Shape(), a, b)
	latest := g.answers.Key("latest-merge-base", g.store.Shape(), a)
	if base, ok := g.answers.Get(pair); ok {
		return base, nil
	}
	stored, _ := g.answers.Get(latest)
	earlier, base, _ := strings.Cut(stored, " ")
	if earlier == b {
		return base, nil
	}
	// A branch that was too far behind for the session stays so, and is not worth opening the store for.
	if base == "" {
		if near, ok := g.nearBase(ctx, a, b); ok {
			return near, nil
		}
	}
	if base == "" || !g.keepsBase(ctx, a, base, earlier, b) {
		var err error
		base, err = ask()
		if err != nil {
			return "", err
		}
		g.answers.Put(pair, []byte(base))
	}
	g.answers.Put(latest, []byte(b+" "+base))
	return base, nil
}

// nearBase is the session's answer. Only the last for a is kept, since the next costs little.
func (g *Graph) nearBase(ctx context.Context, a, b string) (base string, ok bool) {
	key := g.answers.Key("near-merge-base", g.store.Shape(), a)
	stored, _ := g.answers.Get(key)
	if base, known := strings.CutPrefix(stored, b+" "); known {
		return base, true
	}
	base, ok = objects.SessionOf(ctx).MergeBase(ctx, a, b)
	if ok {
		g.answers.Put(key, []byte(b+" "+base))
	}
	return base, ok
}

// keepsBase reports whether base, the merge base of commit and from, is sure to be that
// of commit and to: to descends from from, and has gained none of commit's own history.
// So a target that moves costs one git process, however many branches are behind it.
func (g *Graph) keepsBase(ctx context.Context, commit, base, from, to string) bool {
	gained, ok := g.commitsAhead(ctx, from, to)
	if !ok {
		return false
	}
	own, ok := g.commitsAhead(ctx, base, commit)
	return ok && !slices.ContainsFunc(own, func(id string) bool {
		_, shared := slices.BinarySearch(gained, id)
		return shared
	})
}

// mostAhead bounds the commits that commitsAhead lists.
const mostAhead = 1000

// commitsAhead lists from..to, sorted, if to descends from from and is not far ahead.
func (g *Graph) commitsAhead(ctx context.Context, from, to string) (ids []string, ok bool) {
	if from == to {
		return nil, true
	}
	answer, err := g.answers.Remember(g.answers.Key("ahead", g.store.Shape(), from, to), func(w *cache.Writer) error {
		out, err := g.git("rev-list", "--parents", "--max-count="+strconv.Itoa(mostAhead+1), from+".."+to, "--").Line(ctx)
		var ids []string
		for line := range strings.Lines(out) {
			ids = append(ids, line[:len(to)])
		}
		slices.Sort(ids)
		if len(ids) <= mostAhead && strings.Contains(out, " "+from) {
			w.Strings(ids)
		}
		return err
	})
	if err != nil {
		return nil, false
	}
	ids = answer.Strings()
	return ids, ids != nil
}
