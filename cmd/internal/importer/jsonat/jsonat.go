// Package jsonat takes JSON apart and keeps the line on which each part starts.
package jsonat

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Value is the text of one JSON value.
type Value struct {
	Line int
	Text string
}

// IsObject reports whether v starts as an object.
func (v Value) IsObject() bool { return strings.HasPrefix(v.Text, "{") }

// IsArray reports whether v starts as an array.
func (v Value) IsArray() bool { return strings.HasPrefix(v.Text, "[") }

// Whole returns a file's text as one value.
func Whole(text string) Value {
	rest := strings.TrimLeft(text, " \t\n")
	return Value{1 + strings.Count(text[:len(text)-len(rest)], "\n"), rest}
}

// Check returns the first fault in v's syntax, with its line.
func (v Value) Check() (line int, err error) {
	err = json.Unmarshal([]byte(v.Text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return v.Line + strings.Count(v.Text[:max(0, syntax.Offset-1)], "\n"), err
	}
	return v.Line, err
}

// Parts yields an object's fields by name, or an array's elements with no name.
// v has to have passed Check. It decodes no value, which keeps it quick enough
// to tell a large file's format by.
func (v Value) Parts() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() && !v.IsArray() {
			return
		}
		line := v.Line
		counted := 0
		for start := skipGap(v.Text, 1); start < len(v.Text) && v.Text[start] != ']' && v.Text[start] != '}'; {
			var name string
			if v.IsObject() {
				end := endOfValue(v.Text, start)
				_ = json.Unmarshal([]byte(v.Text[start:end]), &name) // a key is a string
				start = skipGap(v.Text, end)
			}
			end := endOfValue(v.Text, start)
			line += strings.Count(v.Text[counted:start], "\n")
			counted = start
			if !yield(name, Value{line, v.Text[start:end]}) {
				return
			}
			start = skipGap(v.Text, end)
		}
	}
}

// EachLine yields the lines that are not blank, as Parts yields an array's elements.
func (v Value) EachLine() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		number := v.Line
		for line := range strings.Lines(v.Text) {
			line = strings.TrimSpace(line)
			if line != "" && !yield("", Value{number, line}) {
				return
			}
			number++
		}
	}
}

// Field returns an object's field, whose name matches in any letter case as it
// does for Decode. It is the zero Value if there is none.
func (v Value) Field(name string) Value {
	for key, field := range v.Parts() {
		if strings.EqualFold(key, name) {
			return field
		}
	}
	return Value{}
}

// Fields reports which of some names, in lower case, an object has as fields.
// It reads the object once.
func (v Value) Fields(names ...string) map[string]bool {
	found := map[string]bool{}
	for key := range v.Parts() {
		if key := strings.ToLower(key); slices.Contains(names, key) {
			found[key] = true
		}
	}
	return found
}

// Has reports whether an object has any of some fields, named in lower case.
func (v Value) Has(names ...string) bool { return len(v.Fields(names...)) > 0 }

// Decode reads v into a struct. Its errors speak of JSON, not of Go's types.
func Decode[T any](v Value) (T, error) {
	var record T
	err := json.Unmarshal([]byte(v.Text), &record)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return record, fmt.Errorf("expected a JSON object, but found a JSON %s", wrong.Value)
		}
		return record, fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return record, err
}

// A Word is a string or a number, as it is written: 4.10 is not 4.1. Only the
// zeros that some programs put after a whole number are dropped.
type Word string

// UnmarshalJSON reads a string, a number or null.
func (w *Word) UnmarshalJSON(data []byte) error {
	text := string(data)
	if isNumber := data[0] == '-' || '0' <= data[0] && data[0] <= '9'; !isNumber {
		text = ""
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
	}
	text = strings.TrimSpace(text)
	if whole, fraction, _ := strings.Cut(text, "."); strings.Trim(whole, "0123456789") == "" && strings.Trim(fraction, "0") == "" {
		text = whole
	}
	*w = Word(text)
	return nil
}

// Lines is a string, or a list of strings that it joins by line ends.
type Lines string

// UnmarshalJSON reads a string, a list of them or null.
func (l *Lines) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(l))
	}
	var list []string
	err := json.Unmarshal(data, &list)
	*l = Lines(strings.Join(list, "\n"))
	return err
}

// IsEmpty reports whether v is missing, null, or a string, array or object with nothing in it.
func (v Value) IsEmpty() bool {
	return v.Text == "null" || v.Text == `""` || strings.Trim(v.Text, "[]{} \t\n") == ""
}
