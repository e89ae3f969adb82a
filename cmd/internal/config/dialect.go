package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pullwork/cmd/internal/suggest"
	"pullwork/markdown"
	"pullwork/selection"
)

// dialect reads a built-in dialect's name, or a definition. What the words in
// either mean is for [markdown.Detect] to judge.
func dialect(to *markdown.Options) setter {
	return func(e entry) *Error {
		if e.value.Kind == yaml.ScalarNode {
			to.Dialect = strings.TrimSpace(e.value.Value)
			return nil
		}
		if fault := conform(e, reflect.TypeFor[markdown.Definition]()); fault != nil {
			return fault
		}
		to.Custom = new(markdown.Definition)
		err := e.value.Decode(to.Custom)
		if err == nil {
			return nil
		}
		if mismatch := new(yaml.TypeError); errors.As(err, &mismatch) {
			err = errors.New(mismatch.Errors[0])
		}
		line, message := splitLine(err, e.key.Line)
		return &Error{Line: line, Message: "dialect has a value of the wrong kind: " + message, Hint: "compare it with the example in docs/config.md"}
	}
}

// conform holds e's value to the rules of the rest of the file, and respells it
// in place as the YAML decoder expects for type t.
func conform(e entry, t reflect.Type) *Error {
	if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct && e.value.Kind == yaml.SequenceNode {
		for _, item := range e.value.Content {
			if fault := conform(entry{name: e.name, key: item, value: resolve(item)}, t.Elem()); fault != nil {
				return fault
			}
		}
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	members, fault := e.members(func(key string) string { return e.name + "." + normalize(key) })
	if fault != nil {
		return fault
	}
	known := make([]string, t.NumField())
	for i := range known {
		name, _, _ := strings.Cut(t.Field(i).Tag.Get("yaml"), ",")
		known[i] = e.name + "." + name
	}
	for _, member := range members {
		i := slices.Index(known, member.name)
		if i < 0 {
			return member.unknown(known)
		}
		member.key.Value = normalize(member.key.Value)
		if fault := conform(member, t.Field(i).Type); fault != nil {
			return fault
		}
	}
	return nil
}

// statuses reads `the board's word: a neutral status` lines.
func statuses(to *map[string]string) setter {
	return func(e entry) *Error {
		words, fault := e.members(strings.TrimSpace)
		if fault != nil || len(words) == 0 {
			return fault
		}
		*to = map[string]string{}
		neutral := neutralStatuses()
		for _, word := range words {
			status := normalize(word.value.Value)
			if !slices.Contains(neutral, status) {
				hint := "map it to one of " + strings.Join(neutral, ", ")
				if near := suggest.Nearest(status, neutral); near != "" {
					hint = "did you mean " + near + "?"
				}
				return word.fault(fmt.Sprintf("maps to %q, which is not a status", word.value.Value), hint)
			}
			(*to)[word.name] = status
		}
		return nil
	}
}

func neutralStatuses() []string {
	return []string{
		string(selection.Backlog), string(selection.Todo), string(selection.Ready),
		string(selection.InProgress), string(selection.Blocked), string(selection.Review),
		string(selection.Verification), string(selection.Done), string(selection.Cancelled),
	}
}
