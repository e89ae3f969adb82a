package pages

import (
	"context"
	"strings"

	"pullwork/gitstore/internal/cache"
	"pullwork/markdown"
)

// PageAt returns an item's page in a commit: the one at path, else the one with
// its id. With no id, only path is tried.
func (h *History) PageAt(ctx context.Context, commit, path, id string) (page Page, found bool, err error) {
	if err := h.store.Pin(ctx, &commit); err != nil {
		return Page{}, false, err
	}
	all, err := h.trees.listing(ctx, commit)
	if err != nil {
		return Page{}, false, err
	}
	v, found := all.find(path)
	if !found && id != "" && len(all) > 0 {
		places, err := h.trees.placesByID(ctx, h.trees.boardTrees[commit], all)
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
	pages, err := h.trees.pages(ctx, []version{v})
	if err != nil {
		return Page{}, false, err
	}
	if err := h.takeCommittedSummary(ctx, &pages[0], commit); err != nil {
		return Page{}, false, err
	}
	return pages[0], true, nil
}

// placesByID returns where in a tree's listing each id is.
func (t *treeReader) placesByID(ctx context.Context, tree string, all listing) (map[string]int, error) {
	if places, ok := t.places[tree]; ok {
		return places, nil
	}
	answer, err := t.cache.Remember(t.scope.key("ids", tree), func(w *cache.Writer) error {
		parses, err := t.parseAll(ctx, all)
		for _, encoded := range parses {
			w.String(t.dialect.Key(encoded.id()))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	t.places[tree] = placeIDs(t.dialect, len(all), func(i int) (path, key string) { return all[i].path, answer.Text() })
	return t.places[tree], nil
}

// placeIDs maps the keys of n pages, asked for in order, to their places. An
// archived page yields its id to any other.
func placeIDs(d *markdown.Dialect, n int, page func(i int) (path, key string)) map[string]int {
	paths := make([]string, n)
	archived := func(i int) bool { return parsePage(d, paths[i], nil).Item.Archived }
	places := make(map[string]int, n)
	for i := range n {
		var key string
		paths[i], key = page(i)
		rival, taken := places[key]
		if !taken || archived(rival) && !archived(i) {
			places[key] = i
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
	files, scanned := h.scanner.scanned[root]
	if !scanned {
		files, _ = h.scanner.workFiles(root, h.digits(ctx, "")) // a board that is not there has no pages
	}
	at, found := h.scanner.placesByID(root, files)[h.dialect.Key(id)]
	if !found {
		return Page{}, false
	}
	page, _, found = ReadPage(h.dialect, root, files[at].path)
	return page, found
}

// placesByID returns where among a worktree's files each id is.
func (s *scanner) placesByID(root string, files []workFile) map[string]int {
	if places, ok := s.places[root]; ok {
		return places
	}
	s.places[root] = placeIDs(s.dialect, len(files), func(i int) (path, key string) {
		return files[i].path, s.dialect.Key(files[i].parse.id())
	})
	return s.places[root]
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
