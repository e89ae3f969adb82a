// Package plain keeps other people's text as text.
package plain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"pullwork/cmd/internal/secret"
)

// Line returns text as one line that cannot steer a terminal. Line breaks and
// tabs become spaces, and other control characters are spelled out.
func Line(text string) string {
	if Safe(text) {
		return text
	}
	var line strings.Builder
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		switch {
		case r == '\n' || r == '\t' || r == '\r' || r == '\u2028' || r == '\u2029':
			line.WriteByte(' ')
		case steers(r):
			fmt.Fprintf(&line, `\u%04x`, r)
		default:
			line.WriteRune(r)
		}
	}
	return line.String()
}

// Safe reports whether Line would leave text as it is.
func Safe(text string) bool { return utf8.ValidString(text) && !strings.ContainsFunc(text, steers) }

// steers covers control characters, and those that reorder or break a line.
func steers(r rune) bool {
	return unicode.IsControl(r) || r >= '\u2028' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Arg returns text as one word of a shell command that is shown to people.
func Arg(text string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/:@+,=%", r)
	}
	if text != "" && !strings.ContainsFunc(text, needsQuotes) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Count returns a number and its noun, which takes an s in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some joins the first few of names, and counts the rest.
func Some(names []string, few int) string {
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}

// Clip shortens text to at most limit characters, the last an ellipsis. It cuts no
// secret in two, since a part of one could not be hidden later.
func Clip(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	runes := []rune(secret.Hide(text))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}

// ContainsFold reports whether list has text, in any letter case.
func ContainsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(entry string) bool { return strings.EqualFold(entry, text) })
}

// Text is [Line] for several lines, such as a command's output. Colours and other
// escape sequences are dropped, and of a line that was redrawn only the end stays.
func Text(text string) string {
	lines := strings.Split(escapes().ReplaceAllString(text, ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		cells := strings.Split(line[strings.LastIndexByte(line, '\r')+1:], "\t")
		for at := range cells {
			cells[at] = Line(cells[at])
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)`)
})

// Without returns the entries of list that others lacks.
func Without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return slices.Contains(others, entry) })
}

// Brief is the start of a text on one [Line], with a single blank between its words.
func Brief(text string, limit int) string {
	return Clip(Line(strings.Join(strings.Fields(text), " ")), limit)
}

// Distinct keeps the first of each, and is never nil.
func Distinct(all []string) []string {
	kept := []string{}
	seen := map[string]bool{}
	for _, one := range all {
		if !seen[one] {
			seen[one] = true
			kept = append(kept, one)
		}
	}
	return kept
}
