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
func (d *Dialect) spell(k neutral.Key, value string, item Item) (string, error) {
	switch k {
	case neutral.KeyTitle:
		value = wording.OneLine(value)
		if value == "" {
			return "", errors.New("the title is empty: give it some text")
		}
	case neutral.KeyStatus:
		return d.statuses.Spell(value, item.StatusText)
	case neutral.KeyPriority:
		return d.priorities.Spell(value)
	case neutral.KeyRisk:
		value = strings.ToLower(value)
		if !slices.Contains(neutral.Risks[:], value) {
			return "", wording.Unknown("risk", value, neutral.Risks[:])
		}
	case neutral.KeyPlannedAt, neutral.KeyClaimedAt:
		t, err := date.Parse(value)
		return t.Format(time.RFC3339), err
	case neutral.KeyRef:
		if !link.IsRef(value) {
			return "", fmt.Errorf("%q is not a ref: write provider:id or owner/repo#123", wording.Shorten(value))
		}
	case neutral.KeyOrder:
		if _, err := strconv.ParseFloat(value, 64); err != nil && d.spec.Sections {
			return "", fmt.Errorf("the order on this board is a number, not %q", wording.Shorten(value))
		}
	case neutral.KeyBlockedBy, neutral.KeyBlocks, neutral.KeyParent:
		if !d.spec.NeutralWords { // other tools know only whole ids
			return d.ids.inLink(value)
		}
	}
	return value, nil
}
