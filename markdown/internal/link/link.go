// Package link reads and writes the ways in which a page names an item or a file.
package link

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"pullwork/markdown/internal/wording"
)

var refPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-z][a-z0-9-]*:[A-Za-z0-9][A-Za-z0-9._/-]*|[A-Za-z0-9][\w.-]*/[\w.-]+#[0-9]+)$`)
})

// IsRef reports whether s names an item elsewhere, as provider:id or owner/repo#123.
func IsRef(s string) bool { return refPattern().MatchString(s) }

// Target returns what a link points at. The number in owner/repo#12 is no anchor.
func Target(s string) string {
	if inner, ok := strings.CutPrefix(s, "[["); ok {
		s, _, _ = strings.Cut(inner, "]]")
		s, _, _ = strings.Cut(s, "|")
	}
	s = strings.TrimPrefix(s, "#")
	if before, _, ok := strings.Cut(s, "#"); ok {
		if word, _, _ := strings.Cut(s, " "); IsRef(word) {
			return word
		}
		s = before
	}
	return strings.TrimSpace(s)
}

// Targets returns what each link in values points at.
func Targets(values []string) []string {
	links := Split(values)
	for i, written := range links {
		links[i] = Target(written)
	}
	return links
}

// Split returns the links in values as written, with "[[a]] [[b]]" as two.
func Split(values []string) []string {
	var links []string
	for _, value := range values {
		for value != "" {
			end := len(value)
			if i := strings.Index(value, "]]"); i >= 0 && strings.HasPrefix(strings.TrimSpace(value[i+2:]), "[[") {
				end = i + 2
			}
			if Target(value[:end]) != "" {
				links = append(links, value[:end])
			}
			value = strings.TrimSpace(value[end:])
		}
	}
	return links
}

// Path returns the path in the destination of a markdown link.
func Path(destination string) string {
	destination, _, _ = strings.Cut(destination, "#")
	if unescaped, err := url.PathUnescape(destination); err == nil {
		destination = unescaped
	}
	return wording.OneLine(destination)
}

// EscapePath makes a path a URL, and escapes only what would change its meaning.
// Spaces stay as they are if the URL may hold them.
func EscapePath(path string, spaces bool) string {
	var out strings.Builder
	for _, c := range []byte(path) {
		endsURL := c < ' ' || c == ' ' && !spaces
		if endsURL || strings.IndexByte("\"#%&'():<>?\\`|", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
