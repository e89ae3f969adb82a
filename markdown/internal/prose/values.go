package prose

import (
	"slices"
	"strings"
	"unicode"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Status returns the status on which all statements agree, or else none, and their text.
// The statuses of a page's parts never add up to finished: some part may state none.
func (r *Reader) Status(all Statements) (status, text string, stated bool) {
	found := all.of(neutral.KeyStatus)
	if found == nil {
		return "", "", false
	}
	var texts, meanings []string
	for _, b := range found {
		value := b.values[0].Text
		if text := strings.Clone(wording.Shorten(wording.OneLine(strings.Trim(value, emphasis)))); !slices.Contains(texts, text) && len(texts) < 4 {
			texts = append(texts, text)
		}
		if meaning := r.leadingStatus(value); !slices.Contains(meanings, meaning) {
			meanings = append(meanings, meaning)
		}
	}
	switch {
	case len(meanings) == 1 && neutral.IsStartable(meanings[0]):
	case found[0].about == aboutPart || found[0].about == aboutTopic && len(found) > 1:
		return "", "by section (" + strings.Join(texts, "; ") + ")", true
	case len(meanings) > 1:
		return "", strings.Join(texts, "; "), true
	}
	return meanings[0], texts[0], true
}

// Priority returns the priority that the first statement of one opens with, unless
// that is about a part of the work.
func (r *Reader) Priority(all Statements) (int, bool) {
	found := all.of(neutral.KeyPriority)
	if found == nil || found[0].about == aboutPart {
		return 0, false
	}
	if words := source.Words(found[0].values[0].Text, 1); words != nil {
		return r.priorities.OnPage(words[0].Text)
	}
	return 0, false
}

// leadingStatus returns the status that a sentence opens with, or "" if what
// follows the word may change its meaning, as in "Ready for review".
func (r *Reader) leadingStatus(text string) string {
	text, _, _ = strings.Cut(text, " # ")
	text, _, _ = strings.Cut(text, "<!--")
	if strings.Contains(text, "[ ]") || strings.Contains(text, "~~") {
		return ""
	}
	text = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(text, "[x]"), "[X]"), emphasis)
	if status, ok := r.statuses.Of(text); ok {
		return status
	}
	words := source.Words(text, 24)
	for n := min(len(words), 3); n > 0; n-- {
		status, ok := r.statuses.Of(text[:words[n-1].End()])
		if !ok {
			continue
		}
		if n < len(words) && !r.keepsMeaning(status, text[words[n-1].End():words[n].At], words[n:]) {
			return ""
		}
		return status
	}
	return ""
}

// keepsMeaning judges the words after a status, and the gap before them. A wrong
// guess does harm only where it starts work, or releases what waits on it.
func (r *Reader) keepsMeaning(status, gap string, rest []source.Excerpt) bool {
	starts := neutral.IsStartable(status)
	if !starts && status != neutral.Done {
		return true
	}
	next := strings.ToLower(rest[0].Text)
	for _, word := range rest {
		other, named := r.statuses.Of(word.Text)
		contradicts := starts && named && !neutral.IsStartable(other)
		if contradicts || wording.OneOf(word.Text, "but except once when until unless if") {
			return false
		}
	}
	switch {
	case strings.Trim(gap, emphasis) != "" || unicode.IsDigit(rune(next[0])):
		return true
	case starts:
		return len(rest) > 1 && wording.OneOf(next, "for to") && wording.OneOf(rest[1].Text, "start work dev development implement implementation")
	}
	return wording.OneOf(next, "after and as at by in on per since via with")
}
