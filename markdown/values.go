package markdown

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pullwork/markdown/internal/wording"
)

var refPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-z][a-z0-9-]*:[A-Za-z0-9][A-Za-z0-9._/-]*|[A-Za-z0-9][\w.-]*/[\w.-]+#[0-9]+)$`)
})

// linkTargets returns what each link in values points at.
func linkTargets(values []string) []string {
	links := splitLinks(values)
	for i, link := range links {
		links[i] = linkTarget(link)
	}
	return links
}

// linkTarget returns what a link points at. The number in owner/repo#12 is no anchor.
func linkTarget(s string) string {
	if inner, ok := strings.CutPrefix(s, "[["); ok {
		s, _, _ = strings.Cut(inner, "]]")
		s, _, _ = strings.Cut(s, "|")
	}
	s = strings.TrimPrefix(s, "#")
	if before, _, ok := strings.Cut(s, "#"); ok {
		if word, _, _ := strings.Cut(s, " "); refPattern().MatchString(word) {
			return word
		}
		s = before
	}
	return strings.TrimSpace(s)
}

func parkedReason(value string) string {
	word, _, _ := strings.Cut(value, " #")
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "false", "no", "n", "off", "0", "none":
		return ""
	case "true", "yes", "y", "on", "1":
		return "blocked"
	}
	return wording.OneLine(value)
}

// orderKey encodes a number so that it sorts bytewise, and before any text.
func (d *Dialect) orderKey(value string) string {
	if d.spec.TextOrder {
		return value
	}
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(n) {
		return "~" + value
	}
	bits := math.Float64bits(n) | 1<<63
	if n < 0 {
		bits = ^bits
	}
	digits := strconv.FormatUint(bits, 16)
	return "0000000000000000"[len(digits):] + digits
}

func unknownPriority(word string) error {
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		return fmt.Errorf("unknown priority %q: use 1 (highest) to 5", wording.Shorten(word))
	}
	return wording.Unknown("priority", word, []string{"1", "2", "3", "4", "5", "critical", "high", "medium", "low"})
}
