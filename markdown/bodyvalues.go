package markdown

import (
	"slices"
	"strings"
	"unicode"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// own returns the statements of a key that are about the page as a whole. One
// in a section on some topic counts if there is no better.
func own(keys []bodyKey, k neutral.Key) []bodyKey {
	var found []bodyKey
	for _, b := range keys {
		if b.key == k && len(b.values) > 0 {
			found = append(found, b)
		}
	}
	if !k.IsList() && slices.ContainsFunc(found, func(b bodyKey) bool { return b.about == aboutPage }) {
		return slices.DeleteFunc(found, func(b bodyKey) bool { return b.about != aboutPage })
	}
	return found
}

// body reads from a page's text the keys that its front matter lacks.
func (r *reading) body(p *page.Page) {
	if !r.d.spec.NeutralWords || r.has[neutral.KeyStatus] && !r.mayState(p.Text[p.Body:]) {
		return
	}
	keys := r.d.bodyKeys(p)
	if found := own(keys, neutral.KeyStatus); found != nil && !r.has[neutral.KeyStatus] {
		r.item.Status, r.item.StatusText = r.d.bodyStatus(found)
	}
	if found := own(keys, neutral.KeyPriority); found != nil && !r.has[neutral.KeyPriority] && found[0].about != aboutPart {
		if rank, ok := r.d.leadingPriority(found[0].values[0].Text); ok {
			r.item.Priority = rank
		}
	}
	if !r.has[neutral.KeyBlockedBy] {
		r.item.BlockedBy, r.item.MaybeBlockedBy = namesOf(own(keys, neutral.KeyBlockedBy))
	}
	if !r.has[neutral.KeyBlocks] {
		sure, maybe := namesOf(own(keys, neutral.KeyBlocks))
		r.item.Blocks = slices.Concat(sure, maybe)
	}
}

// mayState spares most pages the scan: every label of a priority or a link has one
// of these runs of letters, unless config names the key.
func (r *reading) mayState(body string) bool {
	if r.d.keys.Own(neutral.KeyPriority) != nil || r.d.keys.Own(neutral.KeyBlockedBy) != nil || r.d.keys.Own(neutral.KeyBlocks) != nil {
		return true
	}
	for _, letters := range [...]string{"lock", "LOCK", "pend", "PEND", "eps", "EPS", "qui", "QUI", "ngig", "NGIG", "ależ", "ALEŻ", "ависим", "АВИСИМ", "依", "의존"} {
		if strings.Contains(body, letters) {
			return true
		}
	}
	return !r.has[neutral.KeyPriority] && (strings.Contains(body, "rior") || strings.Contains(body, "RIOR"))
}

// bodyStatus returns the status on which all statements agree, or else none.
// The statuses of a page's parts never add up to finished: some part may state none.
func (d *Dialect) bodyStatus(found []bodyKey) (status, text string) {
	var texts, meanings []string
	for _, b := range found {
		value := b.values[0].Text
		if text := strings.Clone(wording.Shorten(wording.OneLine(strings.Trim(value, emphasis)))); !slices.Contains(texts, text) && len(texts) < 4 {
			texts = append(texts, text)
		}
		if meaning := d.leadingStatus(value); !slices.Contains(meanings, meaning) {
			meanings = append(meanings, meaning)
		}
	}
	switch {
	case len(meanings) == 1 && neutral.IsStartable(meanings[0]):
	case found[0].about == aboutPart || found[0].about == aboutTopic && len(found) > 1:
		return "", "by section (" + strings.Join(texts, "; ") + ")"
	case len(meanings) > 1:
		return "", strings.Join(texts, "; ")
	}
	return meanings[0], texts[0]
}

// leadingStatus returns the status that a sentence opens with, or "" if what
// follows the word may change its meaning, as in "Ready for review".
func (d *Dialect) leadingStatus(text string) string {
	text, _, _ = strings.Cut(text, " # ")
	text, _, _ = strings.Cut(text, "<!--")
	if strings.Contains(text, "[ ]") || strings.Contains(text, "~~") {
		return ""
	}
	text = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(text, "[x]"), "[X]"), emphasis)
	if status, ok := d.Status(text); ok {
		return status
	}
	words := source.Words(text, 24)
	for n := min(len(words), 3); n > 0; n-- {
		status, ok := d.Status(text[:words[n-1].End()])
		if !ok {
			continue
		}
		if n < len(words) && !d.keepsMeaning(status, text[words[n-1].End():words[n].At], words[n:]) {
			return ""
		}
		return status
	}
	return ""
}

// keepsMeaning judges the words after a status, and the gap before them. A wrong
// guess does harm only where it starts work, or releases what waits on it.
func (d *Dialect) keepsMeaning(status, gap string, rest []source.Excerpt) bool {
	starts := neutral.IsStartable(status)
	if !starts && status != neutral.Done {
		return true
	}
	next := strings.ToLower(rest[0].Text)
	for _, word := range rest {
		other, named := d.Status(word.Text)
		if starts && named && !neutral.IsStartable(other) || wording.OneOf(word.Text, "but except once when until unless if") {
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

func (d *Dialect) leadingPriority(text string) (int, bool) {
	if words := source.Words(text, 1); words != nil {
		return d.priorities.OnPage(words[0].Text)
	}
	return 0, false
}
