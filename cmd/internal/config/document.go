package config

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"pullwork/cmd/internal/suggest"
	"pullwork/markdown"
)

// entry is one key of a mapping.
type entry struct {
	// name is the key as messages spell it, such as accept.drifted.
	name       string
	key, value *yaml.Node
}

func (e entry) fault(message, hint string) *Error {
	return &Error{Line: e.key.Line, Message: e.name + " " + message, Hint: hint}
}

// unknown refuses e's key, and names the nearest of the known ones.
func (e entry) unknown(known []string) *Error {
	hint := "the keys are " + strings.Join(known, ", ")
	if near := suggest.Nearest(e.name, known); near != "" {
		hint = "did you mean " + near + "?"
	}
	return &Error{Line: e.key.Line, Message: fmt.Sprintf("unknown key %q", e.name), Hint: hint}
}

// readDocument returns the file's text and its top-level keys.
func readDocument(data []byte) (string, []entry, *Error) {
	text := markdown.DecodeText(data)
	// Editors and pasting leave no-break spaces and tabs where YAML needs spaces.
	lines := strings.Split(strings.ReplaceAll(text, "\u00a0", " "), "\n")
	for i, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		lines[i] = strings.ReplaceAll(line[:len(line)-len(rest)], "\t", "    ") + rest
		switch {
		case strings.HasPrefix(line, "```"):
			return "", nil, &Error{Line: i + 1, Message: "has a markdown code fence", Hint: "remove the ``` lines"}
		case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
			return "", nil, &Error{Line: i + 1, Message: "is not UTF-8 text", Hint: "save the file as UTF-8"}
		case strings.HasPrefix(line, "<<<<<<< "):
			return "", nil, &Error{Line: i + 1, Message: "has merge conflict markers", Hint: "resolve the conflict"}
		}
	}

	var top []entry
	for decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n"))); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return text, top, nil
		} else if err != nil {
			return "", nil, syntaxError(err)
		}
		root := document.Content[0]
		if isNull(root) {
			continue
		}
		if top != nil {
			return "", nil, &Error{Line: root.Line, Message: "a second YAML document starts here", Hint: "remove the --- line above it"}
		}
		if room := maxAliased; !fits(root, false, &room) {
			return "", nil, &Error{Message: "has aliases that expand past the limit of 64 KiB", Hint: "write the values out"}
		}
		var fault *Error
		top, fault = (entry{name: "the file", key: root, value: root}).members(normalize)
		if fault != nil {
			return "", nil, fault
		}
	}
}

const maxAliased = 64 << 10

// fits takes from room all that the YAML aliases in n stand for, and reports
// whether there was enough.
func fits(n *yaml.Node, aliased bool, room *int) bool {
	aliased = aliased || n.Kind == yaml.AliasNode
	n = resolve(n)
	if aliased {
		*room -= len(n.Value) + 1
	}
	for _, child := range n.Content {
		if *room < 0 || !fits(child, aliased, room) {
			return false
		}
	}
	return *room >= 0
}

func syntaxError(err error) *Error {
	line, message := splitLine(err, 1) // the parser leaves the first line's number out
	return &Error{
		Line:    line,
		Message: "is not valid YAML: " + message,
		Hint:    `check the indentation, and put "quotes" around a value that starts with @ or * or holds ": "`,
	}
}

// splitLine takes the line out of a YAML error, which has it only as text.
func splitLine(err error, otherwise int) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &line); err != nil {
		return otherwise, message
	}
	_, message, _ = strings.Cut(message, ": ")
	return line, message
}

// members lists the keys of e's mapping under the names that rename gives
// them, and refuses two of one name.
func (e entry) members(rename func(string) string) ([]entry, *Error) {
	if isNull(e.value) {
		return nil, nil
	}
	if e.value.Kind != yaml.MappingNode {
		return nil, e.fault("must hold `key: value` lines", "put a space after each colon, and indent the keys that belong to another")
	}
	var members []entry
	for i := 0; i+1 < len(e.value.Content); i += 2 {
		key := e.value.Content[i]
		members = append(members, entry{name: rename(key.Value), key: key, value: resolve(e.value.Content[i+1])})
	}
	return members, distinct(members)
}

func distinct(entries []entry) *Error {
	lines := map[string]int{}
	for _, e := range entries {
		if line, seen := lines[e.name]; seen {
			return e.fault(fmt.Sprintf("is already set on line %d", line), "keep one of the two")
		}
		lines[e.name] = e.key.Line
	}
	return nil
}

func normalize(key string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(key)))
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }
