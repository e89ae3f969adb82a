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
		return d.spellLink(value)
	}
	return value, nil
}

// spellLink writes a link so that the board's tool finds it: other tools know only whole ids.
func (d *Dialect) spellLink(value string) (string, error) {
	if d.spec.NeutralWords {
		return value, nil
	}
	id := strings.TrimPrefix(link.Target(value), "kiwi:")
	if stem := pageStem(baseName(id)); stem != "" {
		id = d.idInName(stem)
	}
	switch prefixes := d.spec.IDPrefixes; {
	case id == "":
		return "", fmt.Errorf("%q names no item: give an id", wording.Shorten(value))
	case len(prefixes) > 0 && !strings.ContainsAny(id, "-/:") && !strings.HasPrefix(strings.ToLower(id), strings.ToLower(prefixes[0])):
		id = prefixes[0] + id
		if d.spec.UpperIDs {
			id = strings.ToUpper(id)
		}
	case len(prefixes) == 0 && d.spec.IDs == idsNumber:
		// One word among its numbers would make the tool skip the whole page.
		id = d.Key(id)
		if !wording.IsDigits(id) {
			return "", fmt.Errorf("%q is not an id on this board: its ids are numbers", wording.Shorten(value))
		}
	}
	return id, nil
}
