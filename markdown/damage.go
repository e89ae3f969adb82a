package markdown

import (
	"strings"
	"unicode"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
)

// checkConflict finds what a merge left, but not an example of it in a code fence.
func (p *page) checkConflict() error {
	if !strings.Contains(p.text, "<<<<<<<") && !strings.Contains(p.text, ">>>>>>>") {
		return nil
	}
	for start, line := range outline.OutsideFences(p.text, 0) {
		if line == "<<<<<<<" || strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return source.Errorf(source.LineOf(p.text, start), "the page has merge conflict markers; resolve the conflict")
		}
	}
	return nil
}

// checkMisplaced finds front matter that lost its first --- or has text above
// it. Read as a body, it would make finished or blocked work look ready.
func (d *Dialect) checkMisplaced(p *page) error {
	const lookAt = 40 // lines
	if len(p.matter.Entries) > 0 {
		return nil
	}
	pos, line, next := source.FirstLine(p.text, p.body)
	if line == "```markdown" || line == "```md" { // the whole page, pasted from a chat
		pos = next
	}
	keyAt := -1
	seen := 0
	for start, line := range outline.OutsideFences(p.text, pos) {
		name, _, isKey := strings.Cut(line, ": ")
		switch k := d.keys.Of(name); {
		case line == "---" && keyAt >= 0:
			return source.Errorf(source.LineOf(p.text, keyAt), "this looks like front matter, but that must start the page; put one --- line above its keys, and nothing before it")
		case line == "":
			keyAt = -1
		case isKey && keyAt < 0 && (k == neutral.KeyStatus || k == neutral.KeyBlockedBy) && unicode.IsLetter(rune(name[0])):
			keyAt = start
		}
		seen++
		if seen == lookAt {
			break
		}
	}
	return nil
}
