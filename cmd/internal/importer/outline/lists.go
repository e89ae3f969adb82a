package outline

import (
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

var (
	listItem = plan.Pattern(`^(?:[-*+•]|\d{1,9}[.)])\s+(.*)$`)
	checkbox = plan.Pattern(`^(?:[-*+•]\s*|(\d{1,9})[.)]\s*)?\[\s*([xX]|[^\pL\pN\s\]]\x{FE0F}?)?\s*\](\\?\*\s)?([^(].*|\([^)]*\s.*)?$`)
)

// ListItem returns the text of a line after its bullet or number.
func ListItem(l Line) (text string, ok bool) {
	if l.Code {
		return "", false
	}
	found := listItem().FindStringSubmatch(l.Text)
	if found == nil {
		return "", false
	}
	return found[1], true
}

// A Box is a line that starts with a checkbox.
type Box struct {
	// Mark is what stands between the brackets, and Position the number in a
	// numbered list. Either may be empty.
	Mark, Position string
	// Starred is true for [ ]*.
	Starred bool
	Text    string
}

// BoxOf returns the checkbox that starts a line.
func BoxOf(l Line) (box Box, ok bool) {
	if l.Code || !strings.Contains(l.Text, "[") {
		return Box{}, false
	}
	found := checkbox().FindStringSubmatch(l.Text)
	if found == nil {
		return Box{}, false
	}
	return Box{Mark: strings.TrimSuffix(found[2], "\ufe0f"), Position: found[1], Starred: found[3] != "", Text: strings.TrimSpace(found[4])}, true
}

// Ticked reports whether the mark says that the work is done.
func (b Box) Ticked() bool { return strings.ContainsAny(b.Mark, "xX✓✔✅") }
