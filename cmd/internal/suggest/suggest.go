package suggest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxEdits  = 3
	minPrefix = 3
)

// Nearest returns the option most like word, or "" when none is near. Letter
// case and the choice of '-', '_' or ' ' are no difference. When no option is a
// few edits away, the shortest one that begins with word is near. Ties go to
// the earlier option.
func Nearest(word string, options []string) string {
	word = fold(word)
	length := utf8.RuneCountInString(word)
	if length == 0 {
		return ""
	}
	var best, completion string
	limit := min(length/3, maxEdits)
	for _, option := range options {
		folded := fold(option)
		// The lengths' difference is a lower bound, and far cheaper.
		if gap := utf8.RuneCountInString(folded) - length; max(gap, -gap) <= limit {
			if d := distance(word, folded); d <= limit {
				best = option
				limit = d - 1
			}
		}
		if length >= minPrefix && strings.HasPrefix(folded, word) && (completion == "" || len(option) < len(completion)) {
			completion = option
		}
	}
	if best != "" {
		return best
	}
	return completion
}

// distance counts edits, and takes two swapped neighbours ("doen") for one.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d != 2 {
		return d
	}
	x := []rune(a)
	y := []rune(b)
	for i := range min(len(x), len(y)) - 1 {
		if x[i] != y[i] {
			x[i], x[i+1] = x[i+1], x[i]
			break
		}
	}
	if slices.Equal(x, y) {
		return 1
	}
	return d
}

func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == ' ' {
			return '_'
		}
		return r
	}, strings.ToLower(strings.TrimSpace(s)))
}
