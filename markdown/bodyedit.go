package markdown

import (
	"slices"
	"strings"

	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
)

// editBody makes an edit where the body states the key. It reports false if the
// edit belongs in the front matter: the key is there, or the body has no one place
// that could hold the new value.
func (d *Dialect) editBody(path string, data []byte, e edit) ([]byte, bool) {
	p, err := page.Open(data, d.keys)
	if err != nil || d.keyEditor.states(&p, e) {
		return nil, false
	}
	change, ok := d.prose.Replace(&p, e.key, e.Values)
	if !ok {
		return nil, false
	}
	out := p.Splice(change.From, change.To, change.With)
	before, _ := d.Parse(path, data)
	after, err := d.Parse(path, out)
	return out, err == nil && after.Title == before.Title && d.readsAs(&after, e)
}

// readsAs reports whether an item has the value that an edit asked for.
func (d *Dialect) readsAs(item *Item, e edit) bool {
	value := strings.Join(e.Values, "")
	switch e.key {
	case neutral.KeyStatus:
		want, known := d.Status(value)
		return item.Status == want || !known && value == ""
	case neutral.KeyPriority:
		want, known := d.priorities.OnPage(value)
		return item.Priority == want || !known
	case neutral.KeyBlocks:
		return slices.Equal(item.Blocks, link.Targets(e.Values))
	default:
		return slices.Equal(slices.Concat(item.BlockedBy, item.MaybeBlockedBy), link.Targets(e.Values))
	}
}
