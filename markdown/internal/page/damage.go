package page

import (
	"strings"
	"unicode"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/vocabulary"
)

// checkConflict finds what a merge left, but not an example of it in a code fence.
func (p *Page) checkConflict() error {
	if !strings.Contains(p.Text, "<<<<<<<") && !strings.Contains(p.Text, ">>>>>>>") {
		return nil
	}
	for start, line := range outline.OutsideFences(p.Text, 0) {
		if line == "<<<<<<<" || strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return source.Errorf(source.LineOf(p.Text, start), "the page has merge conflict markers; resolve the conflict")
		}
	}
	return nil
}

// checkMisplaced finds front matter that lost its first --- or has text above
// it. Read as a body, it would make finished or blocked work look ready.
func (p *Page) checkMisplaced(keys *vocabulary.Keys) error {
	const lookAt = 40 // lines
	if len(p.Matter.Entries) > 0 {
		return nil
	}
	pos, line, next := source.FirstLine(p.Text, p.Body)
	if line == "```markdown" || line == "```md" { // the whole page, pasted from a chat
		pos = next
	}
	keyAt := -1
	seen := 0
	for start, line := range outline.OutsideFences(p.Text, pos) {
		name, _, isKey := strings.Cut(line, ": ")
		k := keys.Of(name)
		holdsWorkBack := isKey && (k == neutral.KeyStatus || k == neutral.KeyBlockedBy)
		switch {
		case line == "---" && keyAt >= 0:
			return source.Errorf(source.LineOf(p.Text, keyAt), "this looks like front matter, but that must start the page; put one --- line above its keys, and nothing before it")
		case line == "":
			keyAt = -1
		case keyAt < 0 && holdsWorkBack && unicode.IsLetter(rune(name[0])):
			keyAt = start
		}
		seen++
		if seen == lookAt {
			break
		}
	}
	return nil
}

// SalvageID looks for the id of a page that cannot be read, so that what waits on it stays blocked by it.
func SalvageID(data []byte, keys *vocabulary.Keys) string {
	head := strings.ToValidUTF8(source.Text(data[:min(len(data), 4096)]), "")
	_, head, _ = strings.Cut(head, "---")
	head, _, _ = strings.Cut(head, "\n---")
	for line := range strings.Lines(head) {
		b, _ := front.Scan(line, 1, keys.IsProse)
		if len(b.Entries) == 1 && keys.Of(b.Entries[0].Key) == neutral.KeyID && len(b.Entries[0].Values) == 1 {
			return b.Entries[0].Values[0].Text
		}
	}
	return ""
}
