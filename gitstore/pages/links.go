package pages

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
)

// RealPath is [gitstore.Canonical] in a commit, for links that a checkout leaves out or
// writes as plain files. It returns name itself if a link leaves the repository.
func (h *History) RealPath(ctx context.Context, commit, name string) (string, error) {
	if err := h.store.Pin(ctx, &commit); err != nil {
		return "", err
	}
	answer, err := h.cache.Remember(h.cache.Key("real path", commit, name), func(w *cache.Writer) error {
		resolved, err := h.trees.followLinks(ctx, commit, name)
		w.String(resolved)
		return err
	})
	if err != nil {
		return "", err
	}
	return answer.Text(), nil
}

func (t *treeReader) followLinks(ctx context.Context, commit, name string) (string, error) {
	const maxLinks = 40
	resolved := "."
	rest := name
	for links := 0; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, step)
		if !filepath.IsLocal(next) || gitstore.IsPrivate(next) {
			return name, nil
		}
		entry, err := t.store.Lookup(ctx, commit, next)
		if err != nil {
			return "", err
		}
		if !entry.Link {
			resolved = next
			continue
		}
		target, err := t.content(ctx, version{path: next, blob: entry.ID})
		links++
		if err != nil || links > maxLinks || path.IsAbs(string(target)) {
			return name, err
		}
		rest = string(target) + "/" + rest
	}
	return resolved, nil
}
