// Package wording compares words however people spell them, and makes their text fit for a message.
package wording

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Fold keeps only a word's letters and digits, in lower case, so that
// "To Do", "to-do" and "todo" agree.
func Fold(word string) string { return string(appendFolded(nil, word)) }

func appendFolded(buf []byte, word string) []byte {
	for _, r := range word {
		if isFullWidth(r) {
			r += 'A' - 'Ａ'
		}
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			buf = append(buf, byte(r))
		case r == '_' || r == ' ':
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			buf = append(buf, string(unicode.ToLower(r))...)
		}
	}
	if len(buf) == 0 {
		return append(buf, word...) // a status may be just an emoji
	}
	return buf
}

// isFullWidth finds Latin letters and digits as an East Asian keyboard types them.
func isFullWidth(r rune) bool {
	letter := 'Ａ' <= r && r <= 'ｚ'
	digit := '０' <= r && r <= '９'
	return letter || digit
}

// Lookup finds a word in a table of folded words without allocating.
func Lookup[T any](table map[string]T, word string) (T, bool) {
	var buf [32]byte
	v, ok := table[string(appendFolded(buf[:0], word))]
	return v, ok
}

// OneOf reports whether a word, in any letter case, is in a list that spaces divide.
func OneOf(word, list string) bool {
	for w := range strings.FieldsSeq(list) {
		if strings.EqualFold(w, word) {
			return true
		}
	}
	return false
}

// Unknown names the choices, and the nearest if the word looks like a slip.
func Unknown(what, word string, choices []string) error {
	word = Shorten(word)
	best := ""
	least := max(2, len(word)/3) + 1
	for _, choice := range choices {
		if n := levenshtein.ComputeDistance(Fold(word), Fold(choice)); n < least && n < len(choice) {
			best = choice
			least = n
		}
	}
	if best != "" {
		return fmt.Errorf("unknown %s %q: did you mean %q?", what, word, best)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, word, strings.Join(slices.Compact(choices), ", "))
}

// Shorten cuts text to a length that a message can quote.
func Shorten(s string) string {
	if len(s) <= 60 {
		return s
	}
	return strings.ToValidUTF8(s[:60], "") + "…"
}

// OneLine makes text safe to show on a line of its own. Line breaks, control
// characters and the marks that reorder text become spaces.
func OneLine(s string) string {
	if strings.ContainsFunc(s, IsControl) {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || IsControl(r) }), " ")
	}
	return strings.TrimSpace(s)
}

// IsControl finds line breaks, control characters and the marks that reorder text.
func IsControl(r rune) bool {
	if r < 0xa0 {
		return r < ' ' || r >= 0x7f
	}
	separatesOrOverrides := 0x2028 <= r && r <= 0x202e
	isolates := 0x2066 <= r && r <= 0x2069
	return separatesOrOverrides || isolates
}

// IsDigits reports whether s is one or more of the digits 0 to 9.
func IsDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// NoComments keeps text from posing as a marker of ours or of the board's tool.
func NoComments(s string) string { return strings.ReplaceAll(s, "<!--", `<\!--`) }
