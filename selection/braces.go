package selection

import (
	"errors"
	"strings"
)

// maxSpelledOut bounds the bytes that a matcher looks at as it tries each choice
// of the braces, which is exponential in their number.
const maxSpelledOut = 64 << 10

// CheckGlobs refuses a list of files, folders and globs that is too costly to
// match. The error reads on from the list's name. The rules take a glob past the
// limit to cover all of the folder in which it starts.
func CheckGlobs(entries []string) error {
	room := maxSpelledOut
	for _, entry := range entries {
		if !spellOut(entry, &room) {
			return errors.New("has braces that expand past the limit of 64 KiB; name a folder, or use * for some of them")
		}
	}
	return nil
}

// spellOut takes from room the length of each text on the way from a glob to
// those without braces, and reports whether there was enough.
func spellOut(glob string, room *int) bool {
	before, choices, after := firstBraces(glob)
	if choices == nil {
		return true
	}
	*room -= len(glob)
	for _, choice := range choices {
		next := before + choice + after
		*room -= len(next) + 1
		if *room < 0 || !spellOut(next, room) {
			return false
		}
	}
	return true
}

// firstBraces splits a glob around its first pair of braces, if it has one.
// Inside a class such as [{,] nothing is special.
func firstBraces(glob string) (before string, choices []string, after string) {
	depth := 0
	from := 0
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '[':
			i = classEnd(glob, i, depth > 0)
		case c == '{':
			depth++
			if depth == 1 {
				before = glob[:i]
				from = i + 1
			}
		case c == ',' && depth == 1:
			choices = append(choices, glob[from:i])
			from = i + 1
		case c == '}' && depth == 1:
			return before, append(choices, glob[from:i]), glob[i+1:]
		case c == '}' && depth > 1:
			depth--
		}
	}
	return glob, nil, ""
}

// classEnd finds the end of the class that opens at an offset. To the matcher a
// leading ] is a member, except while it looks for the end of braces.
func classEnd(glob string, at int, inBraces bool) int {
	rest := glob[at+1:]
	if !inBraces {
		if strings.HasPrefix(rest, "!") || strings.HasPrefix(rest, "^") {
			rest = rest[1:]
		}
		rest = strings.TrimPrefix(rest, "]")
	}
	_, rest, _ = strings.Cut(rest, "]")
	return len(glob) - len(rest) - 1
}
