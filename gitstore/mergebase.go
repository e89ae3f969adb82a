package gitstore

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

const cacheFolder = "cache"

func (r *Repo) openCache() *cache.Dir {
	return cache.Open(filepath.Join(r.StateDir(), cacheFolder), func(subfolder string) (fs.FileMode, error) {
		_, err := r.stateFolder(cacheFolder, subfolder)
		return r.fileMode(), err
	})
}

// MergeBase returns the best common ancestor of two commits, or "" if this
// clone has none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	answers := r.openCache()
	defer answers.Trim()
	return r.mergeBase(ctx, answers, objects.New(r.CommonDir, r.git), a, b)
}

func (r *Repo) mergeBase(ctx context.Context, answers *cache.Dir, store *objects.Store, a, b string) (string, error) {
	ask := func() (string, error) {
		base, err := r.git("merge-base", "--end-of-options", a, b).Line(ctx)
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
	pair := answers.Key("merge-base", store.Shape(), a, b)
	latest := answers.Key("latest-merge-base", store.Shape(), a)
	if base, ok := answers.Get(pair); ok {
		return base, nil
	}
	stored, _ := answers.Get(latest)
	earlier, base, _ := strings.Cut(stored, " ")
	if earlier == b {
		return base, nil
	}
	if base == "" || !r.keepsBase(ctx, answers, store, a, base, earlier, b) {
		var err error
		base, err = ask()
		if err != nil {
			return "", err
		}
		answers.Put(pair, []byte(base))
	}
	answers.Put(latest, []byte(b+" "+base))
	return base, nil
}

// keepsBase reports whether base, the merge base of commit and from, is sure to be that
// of commit and to: to descends from from, and has gained none of commit's own history.
// So a target that moves costs one git process, however many branches are behind it.
func (r *Repo) keepsBase(ctx context.Context, answers *cache.Dir, store *objects.Store, commit, base, from, to string) bool {
	gained, ok := r.commitsAhead(ctx, answers, store, from, to)
	if !ok {
		return false
	}
	own, ok := r.commitsAhead(ctx, answers, store, base, commit)
	return ok && !slices.ContainsFunc(own, func(id string) bool {
		_, shared := slices.BinarySearch(gained, id)
		return shared
	})
}

// mostAhead bounds the commits that commitsAhead lists.
const mostAhead = 1000

// commitsAhead lists from..to, sorted, if to descends from from and is not far ahead.
func (r *Repo) commitsAhead(ctx context.Context, answers *cache.Dir, store *objects.Store, from, to string) (ids []string, ok bool) {
	if from == to {
		return nil, true
	}
	answer, err := answers.Remember(answers.Key("ahead", store.Shape(), from, to), func(w *cache.Writer) error {
		out, err := r.git("rev-list", "--parents", "--max-count="+strconv.Itoa(mostAhead+1), from+".."+to, "--").Line(ctx)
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
