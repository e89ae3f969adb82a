// Package handoff is the form of the note that a selection pass leaves for the
// agent that acts on it: where it goes, and how it is written.
//
// An agent takes the note as instructions, so text from pages may fill its
// fields but never add one. Every value is held to a single line, every list
// to a few entries, and longer text is indented as a quotation.
package handoff

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"pullwork/cmd/internal/plain"
)

const (
	longestValue = 500
	longestList  = 12
	longestQuote = 32 << 10
	// Criteria are the work itself, so more of them are kept.
	longestChecklist = 40
	// longestSlug leaves room for the suffix in a file name of 255 bytes.
	longestSlug = 200
)

// Slug returns text in lower case, with each run of other characters than
// letters and digits as one hyphen. A very long one is cut, and ends in a hash.
func Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := strings.Join(words, "-")
	if len(slug) > longestSlug {
		sum := sha256.Sum256([]byte(slug))
		slug = fmt.Sprintf("%s-%x", strings.TrimRight(strings.ToValidUTF8(slug[:longestSlug], ""), "-"), sum[:4])
	}
	if slug == "" {
		return "unnamed"
	}
	return slug
}

// Path returns where, under dir, the handoff for a ref or an actor goes.
func Path(dir, subject string) string {
	slug := Slug(subject)
	return filepath.Join(dir, slug, slug+"--pull-work.md")
}

// PromptPath is [Path] for the top of that handoff, which is all that an agent needs.
func PromptPath(dir, subject string) string { return filepath.Join(dir, Slug(subject), "prompt.md") }

// A Note is a handoff being written. Its zero value is empty.
type Note struct{ text bytes.Buffer }

// Title starts the note.
func (n *Note) Title(subject string) { fmt.Fprintf(&n.text, "# Handoff: %s\n", inline(subject)) }

// Section starts a section.
func (n *Note) Section(name string) { fmt.Fprintf(&n.text, "\n## %s\n\n", inline(name)) }

// Field adds a named value. An empty one reads "none".
func (n *Note) Field(name, value string) {
	if value == "" {
		value = "none"
	}
	fmt.Fprintf(&n.text, "- %s: %s\n", name, inline(value))
}

// List adds a named list, of which it shows the first few entries.
func (n *Note) List(name string, entries []string) {
	n.list(name, len(entries), longestList, func(i int) string { return escapeStart(inline(entries[i])) })
}

// A Check is one entry of a checklist.
type Check struct {
	Text string
	Done bool
}

// Checklist adds a named list of checkboxes.
func (n *Note) Checklist(name string, checks []Check) {
	n.list(name, len(checks), longestChecklist, func(i int) string {
		if checks[i].Done {
			return "[x] " + inline(checks[i].Text)
		}
		return "[ ] " + inline(checks[i].Text)
	})
}

func (n *Note) list(name string, count, shown int, entry func(int) string) {
	if count == 0 {
		n.Field(name, "")
		return
	}
	fmt.Fprintf(&n.text, "- %s:\n", name)
	for i := range min(count, shown) {
		fmt.Fprintf(&n.text, "  - %s\n", entry(i))
	}
	if count > shown {
		fmt.Fprintf(&n.text, "  - and %d more\n", count-shown)
	}
}

// Argv adds a command as a JSON array, so that no shell ever has to split it.
func (n *Note) Argv(name string, argv []string) {
	encoded, _ := json.Marshal(argv) // strings always encode
	fmt.Fprintf(&n.text, "- %s:\n\n```json\n%s\n```\n", name, encoded)
}

// Bytes returns the note as markdown.
func (n *Note) Bytes() []byte { return n.text.Bytes() }

// inline keeps text on its line, and keeps it from opening HTML.
func inline(text string) string {
	return strings.ReplaceAll(plain.Clip(plain.Line(text), longestValue), "<", "&lt;")
}

// escapeStart keeps a list entry from being read as a heading, quote, fence,
// rule, list or link definition. It leaves paths such as **/*.go as they are.
func escapeStart(text string) string {
	text = strings.TrimSpace(text)
	first, _, _ := strings.Cut(text, " ")
	switch mark := strings.TrimLeft(first, "0123456789"); {
	case first == "":
		return text
	case mark != first && (mark == "." || mark == ")"):
		return text[:len(first)-1] + `\` + text[len(first)-1:]
	case strings.Trim(first, "#-+*_") == "", strings.ContainsRune(">~`", rune(text[0])), text[0] == '[' && strings.Contains(text, "]:"):
		return `\` + text
	}
	return text
}

// Part starts a part of the note, above its sections.
func (n *Note) Part(name string) { fmt.Fprintf(&n.text, "\n# %s\n", inline(name)) }

// Say adds a paragraph, which may quote others within its one line.
func (n *Note) Say(text string) {
	n.breakLine()
	fmt.Fprintf(&n.text, "%s\n", escapeStart(strings.ReplaceAll(plain.Clip(plain.Line(text), 4*longestValue), "<", "&lt;")))
}

// Bullets adds a list of the note's own phrases.
func (n *Note) Bullets(phrases ...string) {
	n.breakLine()
	for _, phrase := range phrases {
		fmt.Fprintf(&n.text, "- %s\n", escapeStart(inline(phrase)))
	}
}

// Quote adds somebody's text as it is, indented so that none of it counts as the note's own.
func (n *Note) Quote(text string) {
	n.breakLine()
	text = strings.Trim(plain.Text(text), "\n")
	clipped := plain.Clip(text, longestQuote)
	for line := range strings.SplitSeq(clipped, "\n") {
		fmt.Fprintln(&n.text, strings.TrimRight("    "+line, " "))
	}
	if clipped != text {
		n.Say("That is only its start.")
	}
}

func (n *Note) breakLine() {
	if !bytes.HasSuffix(n.text.Bytes(), []byte("\n\n")) {
		n.text.WriteByte('\n')
	}
}
