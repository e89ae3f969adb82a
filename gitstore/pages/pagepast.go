package pages

import (
	"context"
	"slices"

	"pullwork/gitstore/internal/cache"
	"pullwork/markdown"
)

// An edit is a page's change in one commit. A side with no file has no blob.
type edit struct {
	commit        string
	before, after version
}

// edits returns a page's edits, newest first, following it back through renames.
// It stops before the first commit that within, unless nil, refuses.
func (h *History) edits(ctx context.Context, log *boardLog, path string, within func(commit string) bool) ([]edit, error) {
	var edits []edit
	for at := log.newest[path]; at > 0; {
		c := log.changes[at-1]
		if within != nil && !within(c.Commit) {
			break
		}
		e := edit{c.Commit, version{path: c.Path, blob: c.Before}, version{path: c.Path, blob: c.After}}
		next := log.older[at-1]
		if c.Before == "" && c.After != "" && len(log.removed[c.Commit]) > 0 {
			origin, err := h.origin(ctx, log, e)
			if err != nil {
				return nil, err
			}
			if origin.blob != "" {
				e.before = origin
				next = log.newest[origin.path]
				for next > 0 && (next < at || log.changes[next-1].Commit == c.Commit) {
					next = log.older[next-1]
				}
			}
		}
		edits = append(edits, e)
		at = next
	}
	return edits, nil
}

// origin returns the page that the edit's commit removed and that has the id, or
// else the bytes, of the one it added.
func (h *History) origin(ctx context.Context, log *boardLog, e edit) (version, error) {
	origins, ok := log.origins[e.commit]
	if !ok {
		removed := log.removed[e.commit]
		pages, err := h.trees.pages(ctx, removed)
		if err != nil {
			return version{}, err
		}
		origins = make(map[string]version, 2*len(removed))
		for i, v := range removed {
			origins["id "+h.dialect.Key(pages[i].Item.ID)] = v
			origins[v.blob] = v
		}
		log.origins[e.commit] = origins
	}
	added, err := h.trees.pages(ctx, []version{e.after})
	if err != nil {
		return version{}, err
	}
	if v, ok := origins["id "+h.dialect.Key(added[0].Item.ID)]; ok {
		return v, nil
	}
	return origins[e.after.blob], nil
}

// versionsIn returns the edits that left a file, and the page that each left.
func (h *History) versionsIn(ctx context.Context, log *boardLog, path string) ([]edit, []Page, error) {
	edits, err := h.edits(ctx, log, path, nil)
	if err != nil {
		return nil, nil, err
	}
	edits = slices.DeleteFunc(edits, func(e edit) bool { return e.after.blob == "" })
	versions := make([]version, len(edits))
	for i, e := range edits {
		versions[i] = e.after
	}
	pages, err := h.trees.pages(ctx, versions)
	return edits, pages, err
}

// Versions returns the readable versions that the first-parent commits of
// from..to gave a page, newest first.
func (h *History) Versions(ctx context.Context, from, to, path string) ([]markdown.Item, error) {
	if err := h.store.Pin(ctx, &from, &to); err != nil || from == to {
		return nil, err
	}
	log, err := h.logs.rangeLog(ctx, from, to)
	if err != nil {
		return nil, err
	}
	_, pages, err := h.versionsIn(ctx, log, path)
	var items []markdown.Item
	for _, page := range pages {
		if page.Problem == nil {
			items = append(items, page.Item)
		}
	}
	return items, err
}

// LastCommit returns what `git log -1 tip -- path` names, or "" if nothing.
func (h *History) LastCommit(ctx context.Context, tip, path string) (string, error) {
	if err := h.store.Pin(ctx, &tip); err != nil {
		return "", err
	}
	// Where the log cannot be had, a search that stops early may still succeed.
	if h.dialect.IsPage(path) {
		if log, err := h.logs.wholeLog(ctx, tip); err == nil {
			at := log.newest[path]
			if at == 0 {
				return "", nil
			}
			tip = log.changes[at-1].Commit
			if !log.changes[at-1].Merge {
				return tip, nil
			}
		}
	}
	answer, err := h.cache.Remember(h.scope.key("last-commit", tip, path), func(w *cache.Writer) error {
		sha, err := h.repo.Git("rev-list", "-1", tip, "--", path).Line(ctx)
		w.String(sha)
		return err
	})
	if err != nil {
		return "", err
	}
	return answer.Text(), nil
}

// Touched reports whether some commit in from..to changed path.
func (h *History) Touched(ctx context.Context, from, to, path string) (bool, error) {
	if err := h.store.Pin(ctx, &from, &to); err != nil || from == to {
		return false, err
	}
	s, err := h.spans.span(ctx, from, to)
	return err == nil && len(s.changing(path)) > 0, err
}
