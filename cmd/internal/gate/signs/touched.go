package signs

import (
	"slices"
	"strings"
)

// TouchedTests returns the names of the tests that a change to one file adds or edits.
func TouchedTests(before, after string) (names []string) {
	had := map[string][]string{}
	for at, name := range declarations(before) {
		had[name] = append(had[name], bodyOf(before[at:]))
	}
	for at, name := range declarations(after) {
		if !slices.Contains(had[name], bodyOf(after[at:])) {
			names = append(names, name)
		}
	}
	return names
}

// bodyOf returns the first line of a text, and those after it that are indented further, less their margins.
func bodyOf(text string) string {
	var body []string
	margin := -1
	for line := range strings.Lines(text) {
		words := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case words == "":
			continue
		case margin < 0:
			margin = indent
		case indent <= margin && words != "{" && !strings.HasPrefix(words, ")"): // those go on with its head
			return strings.Join(body, "\n")
		}
		body = append(body, words)
	}
	return strings.Join(body, "\n")
}
