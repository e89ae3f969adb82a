package selection

import (
	"path"
	"slices"
	"strings"
)

// names finds items by the ways in which people write them.
type names struct {
	items []Item
	board string
	key   func(string) string

	byID       map[string]int32
	duplicates map[int32][]int32 // the first item with an id -> all that have it
	duplicate  []bool

	// Most boards name blockers by id alone, so these are built on first use.
	byPath   map[string]int32
	byName   map[string][]int32
	byNumber map[string][]int32
}

func newNames(items []Item, board string, key func(string) string) *names {
	n := &names{
		items: items, board: board, key: key,
		byID:       make(map[string]int32, len(items)),
		duplicates: map[int32][]int32{},
		duplicate:  make([]bool, len(items)),
	}
	for index := range items {
		i := int32(index)
		id := key(items[index].ID)
		first, taken := n.byID[id]
		switch {
		case !taken, items[first].Archived && !items[i].Archived:
			n.byID[id] = i
		case items[i].Archived:
		default:
			if !n.duplicate[first] {
				n.duplicates[first] = []int32{first}
			}
			n.duplicates[first] = append(n.duplicates[first], i)
			n.duplicate[first], n.duplicate[i] = true, true
		}
	}
	return n
}

// appendMatches adds the items that text names. A relative path is tried from
// the repository's root, from the folder of the page that wrote it, and from
// the board.
func (n *names) appendMatches(found []int32, text, page string) []int32 {
	if more := n.appendWithID(found, text); len(more) > len(found) {
		return more
	}
	n.indexOtherNames()
	lower := strings.ToLower(strings.ReplaceAll(text, `\`, "/"))
	for _, from := range []string{".", path.Dir(page), n.board} {
		if i, ok := n.byPath[trimExtension(path.Join(strings.ToLower(from), lower))]; ok {
			return append(found, i)
		}
	}
	if named := n.byName[lower]; named != nil {
		return append(found, named...)
	}
	return append(found, n.byName[trimExtension(lower)]...)
}

func (n *names) appendWithID(found []int32, id string) []int32 {
	switch i, ok := n.byID[n.key(id)]; {
	case !ok:
		return found
	case n.duplicate[i]:
		return append(found, n.duplicates[i]...)
	default:
		return append(found, i)
	}
}

func (n *names) indexOtherNames() {
	if n.byPath != nil {
		return
	}
	n.byPath = make(map[string]int32, len(n.items))
	n.byName = make(map[string][]int32, 2*len(n.items))
	for index := range n.items {
		i := int32(index)
		item := &n.items[index]
		stem := trimExtension(strings.ToLower(item.Path))
		n.byPath[stem] = i
		if standsForFolder(item) {
			n.byPath[path.Dir(stem)] = i
		}
		spellings := []string{strings.ToLower(n.ref(index))}
		if yielded := item.Archived && n.byID[n.key(item.ID)] != i; !yielded {
			spellings = append(spellings, path.Base(stem), strings.ToLower(refFor(item.ID)))
		} else if item.Ref != "" {
			continue
		}
		slices.Sort(spellings)
		for _, name := range slices.Compact(spellings) {
			n.byName[name] = append(n.byName[name], i)
		}
	}
}

// standsForFolder reports whether an item has the name of its folder, as search/task.md has.
func standsForFolder(item *Item) bool {
	dir, _ := path.Split(item.Path)
	return path.Base(dir) == item.ID
}

func (n *names) ref(i int) string {
	item := &n.items[i]
	switch {
	case item.Ref != "":
		return item.Ref
	case n.duplicate[i], item.Archived && n.byID[n.key(item.ID)] != int32(i):
		return refFor(item.ID) + "-" + shortHash(item.Path)
	default:
		return refFor(item.ID)
	}
}

func trimExtension(lower string) string {
	if stem, ok := strings.CutSuffix(lower, ".md"); ok {
		return stem
	}
	return strings.TrimSuffix(lower, ".markdown")
}
