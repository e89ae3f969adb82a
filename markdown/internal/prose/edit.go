package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Replace returns the splice that gives a key new values where the body states it. It
// reports false if the body has no one place that could hold them.
func (r *Reader) Replace(p *page.Page, k neutral.Key, values []string) (source.Splice, bool) {
	found := r.Scan(p).of(k)
	if len(found) != 1 || found[0].about == aboutPart {
		return source.Splice{}, false
	}
	b := found[0]
	first := b.values[0]
	last := b.values[len(b.values)-1]
	value := strings.Join(values, ", ")
	switch {
	case k == neutral.KeyStatus && value == "":
		value = neutral.Todo
	case value == "":
		value = "none"
	}
	if k.IsList() {
		// Prose about what the work depends on is worth more than a list of ids.
		names := b.names()
		onlyNames := !b.below || !slices.ContainsFunc(b.values, func(line source.Excerpt) bool {
			return strings.Contains(line.Text, " ") && !slices.ContainsFunc(names, func(n itemName) bool { return n.linked && n.Excerpt == line })
		})
		return source.Splice{From: first.At, To: last.End(), With: value}, onlyNames && strings.Count(p.Text[first.At:last.End()], "\n") == len(b.values)-1
	}
	word := first
	if inner := first.Trim(emphasis); !strings.ContainsAny(inner.Text, "*`") {
		word = inner
	}
	if k == neutral.KeyPriority {
		value = r.priorityLike(value, word.Text)
	} else if same, _ := r.statuses.Of(value); same != "" && same == r.leadingStatus(first.Text) {
		return source.Splice{}, true
	}
	value = caseLike(value, word.Text)
	if _, alone := r.statuses.Of(word.Text); b.below && !alone && k == neutral.KeyStatus {
		// The line is the start of a story, which stays.
		start := strings.LastIndexByte(p.Text[:first.At], '\n') + 1
		eol := source.EOL(p.Text)
		return source.Splice{From: start, To: start, With: value + eol + eol}, true
	}
	return source.Splice{From: word.At, To: word.End(), With: value}, true
}

// priorityLike spells a priority's digit as the old value was spelled: P1 or high.
func (r *Reader) priorityLike(value, old string) string {
	words := source.Words(old, 1)
	rank, ok := r.priorities.Of(value)
	wasWord := words != nil && !wording.IsDigits(words[0].Text)
	if !ok || !wording.IsDigits(value) || !wasWord {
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
