package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"pullwork/cmd/internal/plain"
)

// Pattern compiles a regular expression on first use, so that other commands
// do not pay for it when they start.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Slug returns the words of text in lower case, joined by hyphens. A dot or an
// underscore inside a word stays, as in 12.3.
func Slug(text string) string {
	var slug strings.Builder
	var gap rune
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		switch {
		case r == '\'' || r == '’':
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
			if gap != 0 && slug.Len() > 0 {
				slug.WriteRune(gap)
			}
			slug.WriteRune(r)
			gap = 0
		case gap == 0 && (r == '.' || r == '_'):
			gap = r
		default:
			gap = '-'
		}
	}
	return slug.String()
}

// ShortSlug is the first words of Slug, few enough for a file's name.
func ShortSlug(text string) string {
	const longest = 48
	slug := Slug(text)
	if len(slug) <= longest {
		return slug
	}
	slug = strings.ToValidUTF8(slug[:longest+1], "")
	if end := strings.LastIndexByte(slug, '-'); end > 0 {
		slug = slug[:end]
	}
	return strings.TrimRight(slug, "._")
}

// Quote shows a part of the source in a message.
func Quote(text string) string { return `"` + plain.Clip(OneLine(text), 60) + `"` }

// OneLine joins the words of text by single spaces.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(Uncoloured(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

var colour = Pattern(`\x1b\[[0-9;]*m`)

// Uncoloured returns text less the colours that a terminal left in it.
func Uncoloured(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colour().ReplaceAllString(text, "")
}

// Section returns text under a heading, or nothing if there is no text.
func Section(heading, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "## " + heading + "\n\n" + text
}

// Paragraphs joins the parts that have any text.
func Paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

var bullet = Pattern(`^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]?\]\s+)?`)

// ListItems returns each line of text, less its bullet and checkbox.
func ListItems(text string) []string {
	var items []string
	for line := range strings.Lines(text) {
		if item := OneLine(bullet().ReplaceAllString(line, "")); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// A Fence follows code fences through the lines of a text. It holds the marker
// of the one that is open.
type Fence string

// Step takes the next line, and reports whether it is code or a fence's marker.
func (f *Fence) Step(line string) bool {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return *f != ""
	}
	switch info := strings.TrimLeft(line, line[:1]); {
	case *f != "":
		if info == "" && strings.HasPrefix(line, string(*f)) {
			*f = ""
		}
	case strings.Contains(info, "`"):
		return false
	default:
		*f = Fence(line[:len(line)-len(info)])
	}
	return true
}

// Quotation returns text as a markdown quotation, in which a board takes no field
// or checkbox for the page's own.
func Quotation(text string) string {
	var quoted strings.Builder
	for line := range strings.Lines(text) {
		quoted.WriteString(strings.TrimRight("> "+line, " \t\n") + "\n")
	}
	return quoted.String()
}

// HasAny reports whether text has one of some lower-case words, in any case. It spares most lines a slow search.
func HasAny(text string, words ...string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
}
