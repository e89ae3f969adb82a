package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/markdown/internal/date"
	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/wording"
)

// spell checks one value of a neutral key, and returns it as the board writes it.
func (t *translator) spell(k neutral.Key, value string, item Item) (string, error) {
	switch k {
	case neutral.KeyTitle:
		value = wording.OneLine(value)
		if value == "" {
			return "", errors.New("the title is empty: give it some text")
		}
	case neutral.KeyStatus:
		return t.statuses.Spell(value, item.StatusText)
	case neutral.KeyPriority:
		return t.priorities.Spell(value)
	case neutral.KeyRisk:
		value = strings.ToLower(value)
		if !slices.Contains(neutral.Risks[:], value) {
			return "", wording.Unknown("risk", value, neutral.Risks[:])
		}
	case neutral.KeyPlannedAt, neutral.KeyClaimedAt:
		at, err := date.Parse(value)
		return at.Format(time.RFC3339), err
	case neutral.KeyRef:
		if !link.IsRef(value) {
			return "", fmt.Errorf("%q is not a ref: write provider:id or owner/repo#123", wording.Shorten(value))
		}
	case neutral.KeyOrder:
		if _, err := strconv.ParseFloat(value, 64); err != nil && t.spec.Sections {
			return "", fmt.Errorf("the order on this board is a number, not %q", wording.Shorten(value))
		}
	case neutral.KeyBlockedBy, neutral.KeyBlocks, neutral.KeyParent:
		if !t.spec.NeutralWords { // other tools know only whole ids
			return t.ids.inLink(value)
		}
	}
	return value, nil
}

// valuesOf lists what Set would write for each neutral value of a key.
func (t *translator) valuesOf(k neutral.Key) []string {
	var values, words []string
	switch k {
	case neutral.KeyStatus:
		values = slices.Concat(t.spec.Columns, neutral.StatusNames())
	case neutral.KeyPriority:
		values = []string{"1", "2", "3", "4", "5"}
	case neutral.KeyRisk:
		values = neutral.Risks[:]
	}
	for _, value := range values {
		if word, err := t.spell(k, value, Item{}); err == nil && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
