package backlog

import (
	"path"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/suggest"
	"pullwork/cmd/internal/work/api"
)

// Find resolves an id, a path or a ref to exactly one item.
func (v *View) Find(text string) (int, error) {
	if strings.TrimSpace(text) == "" {
		return 0, NoName()
	}
	found := v.Graph.WithID(text)
	if len(found) == 0 {
		paths, err := v.WS.Spellings(text)
		for _, path := range paths {
			if i, ok := v.IndexOf(path); ok {
				return i, nil
			}
		}
		found = v.Graph.Find(text, path.Join(v.WS.Prefix, "_"))
		if len(found) == 0 && err != nil {
			return 0, err
		}
	}
	switch len(found) {
	case 0:
		return 0, noSuchItem(v, text)
	case 1:
		return found[0], nil
	}
	paths := make([]string, len(found))
	for at, i := range found {
		paths[at] = v.Page(i).Path
	}
	return 0, api.Fail(api.Invalid, api.ReasonDuplicateID, text+" names several pages: "+plain.Some(paths, 5),
		"name one by its path, and give each its own id")
}

// NoName refuses an item's name that is empty.
func NoName() *api.Error {
	return api.Usage("the item's name is empty", "name an item by its id, path or ref")
}

func noSuchItem(v *View, text string) *api.Error {
	hint := api.Advise("see the items with %s", api.Run("list").With("all"))
	if near := v.NearestID(text); near != "" {
		hint = api.Advise("did you mean " + near + "?")
	}
	return api.Fail(api.NotFound, api.ReasonNotFound, "no item or file is named "+text, "%s", hint)
}

// NearestID returns the id that text may be a misspelling of, or "".
func (v *View) NearestID(text string) string {
	ids := make([]string, len(v.Listing.Pages))
	for i := range ids {
		ids[i] = v.ID(i)
	}
	return suggest.Nearest(strings.TrimSuffix(path.Base(strings.TrimPrefix(text, "kiwi:")), ".md"), ids)
}

// WithDescendants returns the items with some ids, and all below them, each once.
func (v *View) WithDescendants(ids []string) (items []int) {
	seen := map[int]bool{}
	var add func(more []int)
	add = func(more []int) {
		for _, i := range more {
			if !seen[i] {
				seen[i] = true
				items = append(items, i)
				add(v.Graph.Children(i))
			}
		}
	}
	for _, id := range ids {
		add(v.Graph.WithID(id))
	}
	return items
}
