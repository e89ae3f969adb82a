// Package jsonat takes JSON apart and keeps the line on which each part starts.
package jsonat

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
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
// It stops at a fault in the syntax.
func (v Value) Parts() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		decoder := json.NewDecoder(strings.NewReader(v.Text))
		if _, err := decoder.Token(); err != nil || !v.IsObject() && !v.IsArray() {
			return
		}
		for line, counted := v.Line, 0; decoder.More(); {
			var name string
			if v.IsObject() {
				token, _ := decoder.Token() // a fault shows again in the value
				name, _ = token.(string)
			}
			var raw json.RawMessage
			if decoder.Decode(&raw) != nil {
				return
			}
			end := int(decoder.InputOffset())
			start := end - len(raw)
			line += strings.Count(v.Text[counted:start], "\n")
			counted = start
			if !yield(name, Value{line, v.Text[start:end]}) {
				return
			}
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

// Decode reads v into a struct. Its errors speak of JSON, not of Go's types.
func Decode[T any](v Value) (T, error) {
	var record T
	err := json.Unmarshal([]byte(v.Text), &record)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return record, fmt.Errorf("a JSON %s stands where an object should", wrong.Value)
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
