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
	"pullwork/markdown/internal/wording"
)

// spell checks one value of a neutral key, and returns it as the board writes it.
func (d *Dialect) spell(k key, value string, item Item) (string, error) {
	switch k {
	case keyTitle:
		value = wording.OneLine(value)
		if value == "" {
			return "", errors.New("the title is empty: give it some text")
		}
	case keyStatus:
		return d.spellStatus(value, item.StatusText)
	case keyPriority:
		return d.spellPriority(value)
	case keyRisk:
		value = strings.ToLower(value)
		if !slices.Contains(risks[:], value) {
			return "", wording.Unknown("risk", value, risks[:])
		}
	case keyPlannedAt, keyClaimedAt:
		t, err := date.Parse(value)
		return t.Format(time.RFC3339), err
	case keyRef:
		if !link.IsRef(value) {
			return "", fmt.Errorf("%q is not a ref: write provider:id or owner/repo#123", wording.Shorten(value))
		}
	case keyOrder:
		if _, err := strconv.ParseFloat(value, 64); err != nil && d.spec.Sections {
			return "", fmt.Errorf("the order on this board is a number, not %q", wording.Shorten(value))
		}
	case keyBlockedBy, keyBlocks, keyParent:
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

func (d *Dialect) spellStatus(word, current string) (string, error) {
	neutral, known := d.Status(word)
	if wording.Fold(word) != wording.Fold(neutral) && d.column(word) != "" {
		neutral = d.meaning(word)
		known = neutral != ""
	}
	if known && word == neutral && d.meaning(current) == neutral {
		return current, nil
	}
	own := d.statusWords[neutral]
	if !known {
		own = d.spec.Columns
	}
	for _, w := range own {
		if wording.Fold(w) != wording.Fold(word) {
			continue
		}
		// Mixed case is deliberate: it is how a page that said "To do" gets that back.
		if d.spec.AnyStatus && strings.EqualFold(w, word) && word != strings.ToLower(word) && word != strings.ToUpper(word) {
			return word, nil
		}
		if word != neutral {
			return w, nil
		}
	}
	if !known {
		return "", wording.Unknown("status", word, slices.Concat(statusNames(), d.spec.Columns))
	}
	var choices []string
	for _, s := range statusTable {
		// Only a tool with fixed statuses has to call cancelled work done.
		if s.name == neutral && len(own) == 0 && (neutral != statusCancelled || len(d.spec.Columns) == 0) {
			own = d.statusWords[s.instead]
		}
		if len(d.statusWords[s.name]) > 0 {
			choices = append(choices, s.name)
		}
	}
	if len(own) == 0 {
		return "", fmt.Errorf("this %s board has no status for %q: use one of %s, or map a word to it with config `statuses`",
			d.spec.Name, word, strings.Join(choices, ", "))
	}
	return own[0], nil
}

// spellPriority writes the board's word for the nearest priority that it has.
func (d *Dialect) spellPriority(word string) (string, error) {
	rank, ok := d.Priority(word)
	if !ok {
		return "", unknownPriority(word)
	}
	for _, step := range []int{0, 1, -1, 2, -2, 3, -3, 4, -4} {
		if own := d.spec.Priorities[strconv.Itoa(rank+step)]; len(own) > 0 {
			return own[max(0, slices.IndexFunc(own, func(w string) bool { return wording.Fold(w) == wording.Fold(word) }))], nil
		}
		if d.spec.NeutralWords {
			break
		}
	}
	return strconv.Itoa(rank), nil
}
