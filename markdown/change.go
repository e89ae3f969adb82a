package markdown

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/vocabulary"
)

// Change gives a key new values. Key is a neutral key in any spelling, or any
// other key. With no values the key is removed. For a key that holds a list,
// the one value "a, b" is a list, except that each value of verify is one command.
type Change struct {
	Key    string
	Values []string
}

// edit is a Change in the board's own words.
type edit struct {
	key  neutral.Key
	name string // to write if the page lacks the key
	front.Content
	staysEmpty bool // an emptied list is written as []
}

// A translator puts changes in a board's own keys and words. It never sees a page.
type translator struct {
	spec       *spec
	keys       *vocabulary.Keys
	statuses   *vocabulary.Statuses
	priorities *vocabulary.Priorities
	ids        *idScheme
	// now dates the edits of which the board's tool keeps the time. It may be nil.
	now func() time.Time
}

func (t *translator) newEdit(k neutral.Key, values ...string) edit {
	e := edit{key: k, name: t.keys.Name(k)}
	e.Values = values
	e.List = k.IsList()
	switch k {
	case neutral.KeyOther, neutral.KeyPriority, neutral.KeyBlocked, neutral.KeyPlannedAt, neutral.KeyClaimedAt:
		e.Typed = true
	case neutral.KeyOrder:
		e.Typed = !t.spec.TextOrder
	case neutral.KeyID, neutral.KeyBlockedBy, neutral.KeyBlocks, neutral.KeyParent:
		e.Typed = t.ids.areBareNumbers()
	case neutral.KeyAssignee:
		e.List = t.spec.Sections
	}
	e.KeepScalar = t.spec.NeutralWords && k != neutral.KeyVerify // alone, `true` would be no command
	return e
}

// translate checks a change, and puts it in the board's words. The item is the page as it stands.
func (t *translator) translate(c Change, item Item) ([]edit, error) {
	name := strings.TrimSpace(c.Key)
	if err := vocabulary.CheckKeyName(name); err != nil {
		return nil, err
	}
	k := t.keys.Of(name)
	var values []string
	for _, v := range c.Values {
		if !utf8.ValidString(v) {
			return nil, fmt.Errorf("the value for %s is not UTF-8 text", name)
		}
		switch trimmed := strings.TrimSpace(v); {
		case trimmed == "":
		case k == neutral.KeyVerify:
			values = append(values, v)
		default:
			values = append(values, trimmed)
		}
	}
	splits := k.IsList() && k != neutral.KeyVerify
	if splits && len(c.Values) == 1 && len(values) == 1 {
		values = splitList(values[0])
	}
	e := t.newEdit(k, values...)
	takesOne := !k.IsList() || k == neutral.KeyAssignee && t.spec.OneAssignee
	switch {
	case k == neutral.KeyOther:
		e.name = name
		return []edit{e}, nil
	case len(values) > 1 && takesOne:
		return nil, fmt.Errorf("%s takes one value on this board, not %d", name, len(values))
	case k == neutral.KeyBlocked && t.keys.HasOwn(neutral.KeyBlockReason):
		return t.flagAndReason(values), nil
	}
	for i, v := range values {
		var err error
		values[i], err = t.spell(k, v, item)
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
	hasQuotes := strings.HasPrefix(value, `"`) || strings.HasSuffix(value, `"`) || strings.Contains(value, `, "`)
	if hasQuotes && !strings.HasPrefix(value, "[") {
		flow = "[" + value + "]"
	}
	if strings.HasPrefix(flow, "[") && !strings.Contains(flow, "\n") {
		b, err := front.Scan("k: "+flow, 1, func(string) bool { return true })
		if err == nil && b.Entries[0].Kind == front.FlowList {
			return b.Entries[0].List()
		}
	}
	return front.Split(value)
}

// flagAndReason parks an item on a board whose `blocked` key can only be true or false.
func (t *translator) flagAndReason(values []string) []edit {
	flag := t.newEdit(neutral.KeyBlocked)
	why := t.newEdit(neutral.KeyBlockReason)
	if reason := neutral.ParkedReason(strings.Join(values, "")); reason != "" {
		flag.Values = []string{"true"}
		if reason != "blocked" {
			why.Values = []string{reason}
		}
	}
	return []edit{flag, why}
}

// stamps returns the edits of the times that the board's tool keeps when an item
// is finished, and drops when it is reopened.
func (t *translator) stamps(item Item, status edit) []edit {
	if t.spec.FinishedAt == "" || t.now == nil || status.key != neutral.KeyStatus {
		return nil
	}
	finished := neutral.IsFinished(t.statuses.OnPage(strings.Join(status.Values, "")))
	if finished == neutral.IsFinished(item.Status) {
		return nil
	}
	stamp := t.newEdit(neutral.KeyOther)
	stamp.name = t.spec.FinishedAt
	if finished {
		stamp.Values = []string{t.now().UTC().Format(time.RFC3339)}
	}
	return []edit{stamp}
}
