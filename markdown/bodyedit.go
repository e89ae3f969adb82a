package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// editBody makes an edit where the body states the key. It reports false if the
// edit belongs in the front matter: the key is there, or the body has no one place
// that could hold the new value.
func (d *Dialect) editBody(path string, data []byte, e edit) ([]byte, bool) {
	p, err := page.Open(data, d.keys)
	if err != nil || d.states(&p, e) {
		return nil, false
	}
	found := own(d.bodyKeys(&p), e.key)
	if len(found) != 1 || found[0].about == aboutPart {
		return nil, false
	}
	change, ok := d.bodySplice(&p, found[0], e)
	if !ok {
		return nil, false
	}
	out := p.Splice(change.From, change.To, change.With)
	before, _ := d.Parse(path, data)
	after, err := d.Parse(path, out)
	return out, err == nil && after.Title == before.Title && d.readsAs(&after, e)
}

// states reports whether the front matter or the comment has the edit's key. A
// list counts even when it is empty.
func (d *Dialect) states(p *page.Page, e edit) bool {
	for _, entry := range slices.Concat(p.Matter.Find(d.keys, e.key, e.name), p.Comment.Find(d.keys, e.key, e.name)) {
		if entry.HasValue() {
			return true
		}
	}
	return false
}

func (d *Dialect) bodySplice(p *page.Page, b bodyKey, e edit) (source.Splice, bool) {
	first := b.values[0]
	last := b.values[len(b.values)-1]
	value := strings.Join(e.Values, ", ")
	switch {
	case e.key == neutral.KeyStatus && value == "":
		value = neutral.Todo
	case value == "":
		value = "none"
	}
	if e.key.IsList() {
		// Prose about what the work depends on is worth more than a list of ids.
		names := b.names()
		onlyNames := !b.below || !slices.ContainsFunc(b.values, func(line source.Excerpt) bool {
			return strings.Contains(line.Text, " ") && !slices.ContainsFunc(names, func(n bodyName) bool { return n.linked && n.Excerpt == line })
		})
		return source.Splice{From: first.At, To: last.End(), With: value}, onlyNames && strings.Count(p.Text[first.At:last.End()], "\n") == len(b.values)-1
	}
	word := first
	if inner := first.Trim(emphasis); !strings.ContainsAny(inner.Text, "*`") {
		word = inner
	}
	if e.key == neutral.KeyPriority {
		value = d.priorityLike(value, word.Text)
	} else if same, _ := d.Status(value); same != "" && same == d.leadingStatus(first.Text) {
		return source.Splice{}, true
	}
	value = caseLike(value, word.Text)
	if _, alone := d.Status(word.Text); b.below && !alone && e.key == neutral.KeyStatus {
		// The line is the start of a story, which stays.
		start := strings.LastIndexByte(p.Text[:first.At], '\n') + 1
		eol := source.EOL(p.Text)
		return source.Splice{From: start, To: start, With: value + eol + eol}, true
	}
	return source.Splice{From: word.At, To: word.End(), With: value}, true
}

// priorityLike spells a priority's digit as the old value was spelled: P1 or high.
func (d *Dialect) priorityLike(value, old string) string {
	words := source.Words(old, 1)
	rank, ok := d.Priority(value)
	if !ok || !wording.IsDigits(value) || words == nil || wording.IsDigits(words[0].Text) {
		return value
	}
	spellings := strings.Fields(neutral.Priorities[rank-1])
	if looksLikeID(words[0].Text) {
		return spellings[1]
	}
	return spellings[2]
}

// caseLike writes a lower-case word in the letter case of the old one.
func caseLike(word, old string) string {
	words := source.Words(old, 1)
	if words == nil || word != strings.ToLower(word) {
		return word
	}
	switch first, _ := utf8.DecodeRuneInString(words[0].Text); {
	case !unicode.IsUpper(first):
		return word
	case words[0].Text == strings.ToUpper(words[0].Text):
		return strings.ToUpper(word)
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(word[size:], "_", " ")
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

// bodyLists reports whether the body would have its say about a list, were the
// front matter to lack it.
func (d *Dialect) bodyLists(p *page.Page, k neutral.Key) bool {
	return slices.ContainsFunc(own(d.bodyKeys(p), k), func(b bodyKey) bool { return len(b.names()) > 0 })
}
