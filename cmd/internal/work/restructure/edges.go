package restructure

import (
	"maps"
	"slices"

	"pullwork/markdown"
	"pullwork/selection"
)

// keepEdges makes the joined page wait on, and hold back, exactly what the two
// pages did. Joining alone may not: a list in the front matter turns off the
// prose of both, and only the board knows which of its words name an item.
func (r *retargeter) keepEdges(merge Moved, joined []byte) ([]byte, error) {
	for _, list := range []struct {
		key  string
		read func(*markdown.Item) (sure, maybe []string)
	}{
		{"blocked_by", func(it *markdown.Item) (sure, maybe []string) { return it.BlockedBy, it.MaybeBlockedBy }},
		{"blocks", func(it *markdown.Item) (sure, maybe []string) { return it.Blocks, nil }},
	} {
		into, _ := r.view.IndexOf(merge.To)
		self := r.becomes[into]
		want := map[int]bool{}
		for _, name := range []string{merge.To, merge.From} {
			at, _ := r.view.IndexOf(name)
			sure, maybe := list.read(&r.view.Page(at).Item)
			for i := range linked(r.view.Graph, name, slices.Concat(sure, maybe)) {
				want[r.becomes[i]] = true
			}
		}
		item, err := r.dialect.Parse(merge.To, joined)
		if err != nil {
			return nil, err
		}
		sure, maybe := list.read(&item)
		have := linked(r.after, merge.To, slices.Concat(sure, maybe))
		delete(want, self)
		delete(have, self)
		if maps.Equal(want, have) {
			continue
		}
		values := slices.DeleteFunc(slices.Clone(sure), func(name string) bool {
			return slices.ContainsFunc(r.after.FindLink(name, merge.To), func(i int) bool { return !want[i] })
		})
		kept := linked(r.after, merge.To, values)
		for _, i := range slices.Sorted(maps.Keys(want)) {
			if !kept[i] {
				values = append(values, r.nameOf(i, merge.To))
			}
		}
		joined, err = r.dialect.Set(merge.To, joined, markdown.Change{Key: list.key, Values: values})
		if err != nil {
			return nil, err
		}
	}
	return joined, nil
}

func linked(g *selection.Graph, page string, names []string) map[int]bool {
	items := map[int]bool{}
	for _, name := range names {
		for _, i := range g.FindLink(name, page) {
			items[i] = true
		}
	}
	return items
}

// nameOf is an item's id, or its path where another has that id too.
func (r *retargeter) nameOf(item int, page string) string {
	if id := r.items[item].ID; slices.Equal(r.after.FindLink(id, page), []int{item}) {
		return id
	}
	return r.items[item].Path
}
