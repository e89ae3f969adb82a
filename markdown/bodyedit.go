package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// editBody makes an edit where the body states the key. It reports false if the
// edit belongs in the front matter: the key is there, or the body has no one place
// that could hold the new value.
func (d *Dialect) editBody(path string, data []byte, e edit) ([]byte, bool) {
	p, err := d.open(data)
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
	out := p.splice(change.from, change.to, change.with)
	before, _ := d.Parse(path, data)
	after, err := d.Parse(path, out)
	return out, err == nil && after.Title == before.Title && d.readsAs(&after, e)
}

// states reports whether the front matter or the comment has the edit's key. A
// list counts even when it is empty.
func (d *Dialect) states(p *page, e edit) bool {
	for _, entry := range slices.Concat(d.find(&p.matter, e), d.find(&p.comment, e)) {
		if hasValue(entry) {
			return true
		}
	}
	return false
}

func (d *Dialect) bodySplice(p *page, b bodyKey, e edit) (splice, bool) {
	first := b.values[0]
	last := b.values[len(b.values)-1]
	value := strings.Join(e.Values, ", ")
	switch {
	case e.key == keyStatus && value == "":
		value = statusTodo
	case value == "":
		value = "none"
	}
	if keyTable[e.key].list {
		// Prose about what the work depends on is worth more than a list of ids.
		names := b.names()
		onlyNames := !b.below || !slices.ContainsFunc(b.values, func(line excerpt) bool {
			return strings.Contains(line.text, " ") && !slices.ContainsFunc(names, func(n bodyName) bool { return n.linked && n.excerpt == line })
		})
		return splice{first.at, last.end(), value}, onlyNames && strings.Count(p.text[first.at:last.end()], "\n") == len(b.values)-1
	}
	word := first
	if inner := first.trim(emphasis); !strings.ContainsAny(inner.text, "*`") {
		word = inner
	}
	if e.key == keyPriority {
		value = d.priorityLike(value, word.text)
	} else if same, _ := d.Status(value); same != "" && same == d.leadingStatus(first.text) {
		return splice{}, true
	}
	value = caseLike(value, word.text)
	if _, alone := d.Status(word.text); b.below && !alone && e.key == keyStatus {
		// The line is the start of a story, which stays.
		start := strings.LastIndexByte(p.text[:first.at], '\n') + 1
		eol := source.EOL(p.text)
		return splice{start, start, value + eol + eol}, true
	}
	return splice{word.at, word.end(), value}, true
}

// priorityLike spells a priority's digit as the old value was spelled: P1 or high.
func (d *Dialect) priorityLike(value, old string) string {
	words := wordsOf(excerpt{text: old}, 1)
	rank, ok := d.Priority(value)
	if !ok || !wording.IsDigits(value) || words == nil || wording.IsDigits(words[0].text) {
		return value
	}
	spellings := strings.Fields(priorityTable[rank-1])
	if looksLikeID(words[0].text) {
		return spellings[1]
	}
	return spellings[2]
}

// caseLike writes a lower-case word in the letter case of the old one.
func caseLike(word, old string) string {
	words := wordsOf(excerpt{text: old}, 1)
	if words == nil || word != strings.ToLower(word) {
		return word
	}
	switch first, _ := utf8.DecodeRuneInString(words[0].text); {
	case !unicode.IsUpper(first):
		return word
	case words[0].text == strings.ToUpper(words[0].text):
		return strings.ToUpper(word)
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(word[size:], "_", " ")
}

// readsAs reports whether an item has the value that an edit asked for.
func (d *Dialect) readsAs(item *Item, e edit) bool {
	value := strings.Join(e.Values, "")
	switch e.key {
	case keyStatus:
		want, known := d.Status(value)
		return item.Status == want || !known && value == ""
	case keyPriority:
		want, known := d.pagePriority(value)
		return item.Priority == want || !known
	case keyBlocks:
		return slices.Equal(item.Blocks, link.Targets(e.Values))
	default:
		return slices.Equal(slices.Concat(item.BlockedBy, item.MaybeBlockedBy), link.Targets(e.Values))
	}
}

// bodyLists reports whether the body would have its say about a list, were the
// front matter to lack it.
func (d *Dialect) bodyLists(p *page, k key) bool {
	return slices.ContainsFunc(own(d.bodyKeys(p), k), func(b bodyKey) bool { return len(b.names()) > 0 })
}
