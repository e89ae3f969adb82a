package markdown

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/wording"
)

// Change gives a key new values. Key is a neutral key in any spelling, or any
// other key. With no values the key is removed. For a key that holds a list,
// the one value "a, b" is a list.
type Change struct {
	Key    string
	Values []string
}

// edit is a Change in the board's own words.
type edit struct {
	key  key
	name string // to write if the page lacks the key
	front.Content
	staysEmpty bool // an emptied list is written as []
}

func (e edit) matches(d *Dialect, name string) bool {
	return d.keyOf(name) == e.key && (e.key != keyOther || wording.Fold(name) == wording.Fold(e.name))
}

func checkKeyName(name string) error {
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && (i == 0 || r != '-' && r != '.' && r != ' ') {
			return fmt.Errorf("%q cannot be a key: use letters, digits, _ and -", wording.Shorten(name))
		}
	}
	if name == "" || len(name) > 128 {
		return errors.New("a key needs a name of 1 to 128 bytes")
	}
	return nil
}

func (d *Dialect) newEdit(k key, values ...string) edit {
	e := edit{key: k, name: keyTable[k].name}
	if own := d.spec.Keys[e.name]; len(own) > 0 {
		e.name = own[0]
	}
	e.Values = values
	e.List = keyTable[k].list
	switch k {
	case keyOther, keyPriority, keyBlocked, keyPlannedAt, keyClaimedAt:
		e.Typed = true
	case keyOrder:
		e.Typed = !d.spec.TextOrder
	case keyID, keyBlockedBy, keyBlocks, keyParent:
		e.Typed = d.spec.IDs == idsNumber && len(d.spec.IDPrefixes) == 0
	case keyAssignee:
		e.List = d.spec.Sections
	}
	e.KeepScalar = d.spec.NeutralWords
	return e
}

// translate checks a change, and puts it in the board's words. The item is the page as it stands.
func (d *Dialect) translate(c Change, item Item) ([]edit, error) {
	name := strings.TrimSpace(c.Key)
	if err := checkKeyName(name); err != nil {
		return nil, err
	}
	k := d.keyOf(name)
	var values []string
	for _, v := range c.Values {
		if !utf8.ValidString(v) {
			return nil, fmt.Errorf("the value for %s is not UTF-8 text", name)
		}
		v = strings.TrimSpace(v)
		if v != "" {
			values = append(values, v)
		}
	}
	if keyTable[k].list && len(c.Values) == 1 && len(values) == 1 {
		values = splitList(values[0])
	}
	e := d.newEdit(k, values...)
	switch {
	case k == keyOther:
		e.name = name
		return []edit{e}, nil
	case len(values) > 1 && (!keyTable[k].list || k == keyAssignee && d.spec.OneAssignee):
		return nil, fmt.Errorf("%s takes one value on this board, not %d", name, len(values))
	case k == keyBlocked && len(d.spec.Keys[keyTable[keyBlockReason].name]) > 0:
		return d.flagAndReason(values), nil
	}
	for i, v := range values {
		var err error
		values[i], err = d.spell(k, v, item)
		if err != nil {
			return nil, err
		}
	}
	return []edit{e}, nil
}

// splitList reads "a, b", and also "[a, b]" as it would stand in a page. In both, a
// member in double quotes may hold commas.
func splitList(value string) []string {
	flow := value
	if !strings.HasPrefix(value, "[") && (strings.HasPrefix(value, `"`) || strings.HasSuffix(value, `"`) || strings.Contains(value, `, "`)) {
		flow = "[" + value + "]"
	}
	if strings.HasPrefix(flow, "[") && !strings.Contains(flow, "\n") {
		b, err := front.Scan("k: "+flow, 1, func(string) bool { return true })
		if err == nil && b.Entries[0].Kind == front.FlowList {
			return listOf(&b.Entries[0])
		}
	}
	return front.Split(value)
}

// flagAndReason parks an item on a board whose `blocked` key can only be true or false.
func (d *Dialect) flagAndReason(values []string) []edit {
	flag := d.newEdit(keyBlocked)
	why := d.newEdit(keyBlockReason)
	if reason := parkedReason(strings.Join(values, "")); reason != "" {
		flag.Values = []string{"true"}
		if reason != "blocked" {
			why.Values = []string{reason}
		}
	}
	return []edit{flag, why}
}
