package pages

import (
	"context"
	"strings"

	"pullwork/gitstore/internal/cache"
)

// PageAt returns an item's page in a commit: the one at path, else the one with
// its id. With no id, only path is tried.
func (h *History) PageAt(ctx context.Context, commit, path, id string) (page Page, found bool, err error) {
	if err := h.store.Pin(ctx, &commit); err != nil {
		return Page{}, false, err
	}
	all, err := h.listing(ctx, commit)
	if err != nil {
		return Page{}, false, err
	}
	v, found := all.find(path)
	if !found && id != "" && len(all) > 0 {
		places, err := h.placesByID(ctx, h.trees[commit], all)
		if err != nil {
			return Page{}, false, err
		}
		var at int
		at, found = places[h.dialect.Key(id)]
		v = all[at]
	}
	if !found {
		return Page{}, false, nil
	}
	pages, err := h.pages(ctx, []version{v})
	if err != nil {
		return Page{}, false, err
	}
	return pages[0], true, nil
}

// placesByID returns where in a tree's listing each id is.
func (h *History) placesByID(ctx context.Context, tree string, all listing) (map[string]int, error) {
	if places, ok := h.places[tree]; ok {
		return places, nil
	}
	answer, err := h.cache.Remember(h.key("ids", tree), func(w *cache.Writer) error {
		parses, err := h.parseAll(ctx, all)
		for _, encoded := range parses {
			w.String(h.dialect.Key(encoded.id()))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	h.places[tree] = h.place(len(all), func(i int) string { return all[i].path }, func(int) string { return answer.Text() })
	return h.places[tree], nil
}

// place maps the keys of n pages, asked for in order, to their places. An
// archived page yields its id to any other.
func (h *History) place(n int, path, key func(i int) string) map[string]int {
	archived := func(i int) bool { return parsePage(h.dialect, path(i), nil).Item.Archived }
	places := make(map[string]int, n)
	for i := range n {
		k := key(i)
		if rival, taken := places[k]; !taken || archived(rival) && !archived(i) {
			places[k] = i
		}
	}
	return places
}

// FindPage returns an item's working file in the worktree at root: the one at
// path, else the one with its id.
func (h *History) FindPage(ctx context.Context, root, path, id string) (page Page, found bool) {
	page, _, found = ReadPage(h.dialect, root, path)
	if found || id == "" {
		return page, found
	}
	files, scanned := h.worktrees[root]
	if !scanned {
		files, _ = h.workFiles(root, h.digits(ctx, "")) // a board that is not there has no pages
	}
	places, ok := h.places[root]
	if !ok {
		places = h.place(len(files), func(i int) string { return files[i].path }, func(i int) string { return h.dialect.Key(files[i].parse.id()) })
		h.places[root] = places
	}
	at, found := places[h.dialect.Key(id)]
	if !found {
		return Page{}, false
	}
	page, _, found = ReadPage(h.dialect, root, files[at].path)
	return page, found
}

// digits returns the length of the repository's object names, given one or "".
func (h *History) digits(ctx context.Context, sha string) int {
	if sha != "" {
		return len(sha)
	} else if strings.EqualFold(h.repo.GitConfig(ctx, "extensions.objectFormat"), "sha256") {
		return 64
	}
	return 40
}
