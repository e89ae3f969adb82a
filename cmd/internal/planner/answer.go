package planner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
)

// An answer is what the agent writes.
type answer struct {
	Items []proposal `json:"items"`
	// Shared is what holds for all items.
	Shared  string   `json:"shared"`
	LeftOut []string `json:"left_out"`
}

// A proposal is one item of an answer.
type proposal struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Body      string   `json:"body"`
	Criteria  []string `json:"criteria"`
	Scope     []string `json:"scope"`
	BlockedBy []string `json:"blocked_by"`
	Verify    []string `json:"verify"`
	// Hold says why no agent is to be given the item yet.
	Hold string `json:"hold"`
}

func (p *proposal) slug() string { return plan.Slug(p.ID) }

// find returns the first item with an id, or nil.
func (a *answer) find(id string) *proposal {
	i := slices.IndexFunc(a.Items, func(item proposal) bool { return item.slug() == plan.Slug(id) })
	if i < 0 {
		return nil
	}
	return &a.Items[i]
}

// readAnswer refuses a key that it does not know, since that may be a misspelt blocker.
func readAnswer(text string) (*answer, []string) {
	// Some clients' prompts have a backslash before each at sign. JSON has no such escape, so a model has only copied it.
	data := strings.NewReplacer(`\\`, `\\`, `\@`, "@").Replace(jsonIn(text))
	if data == "" {
		return nil, []string{"the answer has no JSON object"}
	}
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.DisallowUnknownFields()
	var a answer
	if err := decoder.Decode(&a); err != nil {
		return nil, []string{jsonFault(data, err)}
	}
	if strings.TrimSpace(data[decoder.InputOffset():]) != "" {
		return nil, []string{"more follows the JSON object; the answer has to be one object"}
	}
	if faults := doubledKeys(jsonat.Whole(data)); len(faults) > 0 {
		return nil, faults[:min(len(faults), mostFaults)]
	}
	if a.Items == nil {
		return nil, []string{`the answer has no list "items"`}
	}
	return &a, nil
}

// doubledKeys finds what a decoder would drop, since it takes only the last of two keys, in any letter case.
func doubledKeys(v jsonat.Value) (faults []string) {
	var keys []string
	for key, part := range v.Parts() {
		switch {
		case !v.IsObject():
		case slices.ContainsFunc(keys, func(earlier string) bool { return strings.EqualFold(earlier, key) }):
			faults = append(faults, fmt.Sprintf("the JSON has the key %s twice in one object, on its line %d; give it once", plan.Quote(key), part.Line))
		default:
			keys = append(keys, key)
		}
		faults = append(faults, doubledKeys(part)...)
	}
	return faults
}

// No string of JSON holds a line break, so a line that starts with a fence or a brace is not in one.
var (
	fencedJSON = plan.Pattern("(?ms)^ *```+ *(?i:json)? *\n\\s*(\\{.*?)(?:^ *```|\\z)")
	bareJSON   = plan.Pattern(`(?ms)^\{.*\}`)
)

// jsonIn returns the JSON in a message, around which models put fences and a few words.
func jsonIn(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return text
	}
	blocks := fencedJSON().FindAllStringSubmatch(text, -1)
	blocks = slices.DeleteFunc(blocks, func(block []string) bool { return !strings.Contains(block[1], `"items"`) })
	if len(blocks) == 0 {
		return bareJSON().FindString(text)
	}
	// A plan in several blocks is refused, and not taken for one of its parts.
	var all strings.Builder
	for _, block := range blocks {
		all.WriteString(block[1])
	}
	return all.String()
}

func jsonFault(data string, err error) string {
	const quoted = 60
	if wrong, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := data[:min(int(wrong.Offset), len(data))]
		near := strings.ToValidUTF8(before[max(len(before)-quoted, 0):], "")
		return fmt.Sprintf("the JSON is broken on its line %d, at the end of `%s`: %v", strings.Count(before, "\n")+1, plan.OneLine(near), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.String: "a string", reflect.Slice: "a list", reflect.Struct: "an object"}[wrong.Type.Kind()]
		return fmt.Sprintf("%s has a JSON %s where %s belongs", cmp.Or(wrong.Field, "the answer"), wrong.Value, wanted)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "the JSON is cut off before its end; if it was too long, say the same in fewer words"
	}
	return "the JSON has an " + plain.Brief(strings.TrimPrefix(err.Error(), "json: "), quoted) + "; use only the keys that were described"
}
