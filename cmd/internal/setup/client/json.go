package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// addMember gives the JSON in text a value at the path of keys, unless it has one there.
func addMember(text []byte, value string, keys ...string) ([]byte, error) {
	return editJSON(text, value, keys, func(*hujson.Value, indenter) error { return nil })
}

// addElement appends a value to the list at the path of keys, unless that mentions marker.
func addElement(text []byte, value, marker string, keys ...string) ([]byte, error) {
	return editJSON(text, "["+value+"]", keys, func(found *hujson.Value, indent indenter) error {
		list, ok := found.Value.(*hujson.Array)
		if !ok {
			return fmt.Errorf("%s is not a list", strings.Join(keys, "."))
		}
		live := found.Clone()
		live.Minimize()
		if bytes.Contains(live.Pack(), []byte(marker)) {
			return nil
		}
		element, err := indent.value(value)
		element.BeforeExtra = indent.makeRoom(&list.AfterExtra)
		list.Elements = append(list.Elements, element)
		return err
	})
}

// editJSON follows keys, and adds value if they lead nowhere. Otherwise it calls
// change with what is there. Comments, order and layout stay.
func editJSON(text []byte, value string, keys []string, change func(*hujson.Value, indenter) error) ([]byte, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	at := &root
	indent := newIndenter(text)
	for i, key := range keys {
		object, ok := at.Value.(*hujson.Object)
		if !ok {
			return nil, fmt.Errorf("%s is not an object", cmp.Or(strings.Join(keys[:i], "."), "the file"))
		}
		at = member(object, key)
		if at == nil {
			err = indent.addMember(object, keys[i:], value)
			return root.Pack(), err
		}
		indent.depth++
	}
	err = change(at, indent)
	return root.Pack(), err
}

// member returns the value of a key, or nil. Of several, clients read the last.
func member(object *hujson.Object, key string) *hujson.Value {
	for i, m := range slices.Backward(object.Members) {
		if name, _ := m.Name.Value.(hujson.Literal); name.String() == key {
			return &object.Members[i].Value
		}
	}
	return nil
}

// An indenter lays out what is added at one depth, as the file's own lines are.
type indenter struct {
	unit, newline string
	depth         int
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

func newIndenter(text []byte) indenter {
	indent := indenter{unit: "  ", newline: newlineOf(text), depth: 1}
	if match := firstIndent.FindSubmatch(text); match != nil {
		indent.unit = string(match[1])
	}
	return indent
}

func (in indenter) addMember(object *hujson.Object, keys []string, value string) error {
	for _, key := range slices.Backward(keys[1:]) {
		value = "{" + string(hujson.String(key)) + ":" + value + "}"
	}
	parsed, err := in.value(value)
	parsed.BeforeExtra = hujson.Extra(" ")
	name := hujson.Value{BeforeExtra: in.makeRoom(&object.AfterExtra), Value: hujson.String(keys[0])}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: parsed})
	return err
}

func (in indenter) value(compact string) (hujson.Value, error) {
	var text bytes.Buffer
	if err := json.Indent(&text, []byte(compact), strings.Repeat(in.unit, in.depth), in.unit); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(in.newline)))
}

// makeRoom takes what stands before a closing bracket, and returns what goes
// before a new last entry. A comment there stays beside the entry that it follows.
func (in indenter) makeRoom(closing *hujson.Extra) hujson.Extra {
	comments := strings.TrimRight(string(*closing), " \t\r\n")
	*closing = hujson.Extra(in.newline + strings.Repeat(in.unit, in.depth-1))
	return hujson.Extra(comments + in.newline + strings.Repeat(in.unit, in.depth))
}

// valueAt returns as much of the JSON at a path of keys as fits T.
func valueAt[T any](text []byte, keys ...string) (value T) {
	root, err := hujson.Parse(text)
	if err != nil {
		return value
	}
	at := &root
	for _, key := range keys {
		object, ok := at.Value.(*hujson.Object)
		if !ok {
			return value
		}
		at = member(object, key)
		if at == nil {
			return value
		}
	}
	found := at.Clone()
	found.Minimize()
	_ = json.Unmarshal(found.Pack(), &value)
	return value
}
