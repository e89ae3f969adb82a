// Package filename takes the names of pages apart, makes new ones, and tells what
// people mean by them: a template, a note, or work that is ticked off.
package filename

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pullwork/markdown/internal/wording"
)

// Base returns the last part of a slash-separated path.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// Stem returns the name in a path less its markdown extension, or "" if it has none.
func Stem(path string) string {
	name := Base(path)
	dot := strings.LastIndexByte(name, '.')
	if ext := name[dot+1:]; dot > 0 && (strings.EqualFold(ext, "md") || strings.EqualFold(ext, "markdown")) {
		return name[:dot]
	}
	return ""
}

// IsPage reports whether a file has the name of a page. No README does, nor with
// skipIndexes index.md and _*.md.
func IsPage(path string, skipIndexes bool) bool {
	stem := Stem(path)
	if stem == "" || strings.EqualFold(stem, "readme") {
		return false
	}
	return !skipIndexes || stem[0] != '_' && !strings.EqualFold(stem, "index")
}

// Slug keeps a title's letters and digits in any script, joined by hyphens.
func Slug(title string, keepCase bool) string {
	const longest = 60
	if !keepCase {
		title = strings.ToLower(title)
	}
	title = strings.NewReplacer("'", "", "’", "").Replace(title)
	s := strings.Join(strings.FieldsFunc(title, func(r rune) bool {
		isAccent := unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !isAccent
	}), "-")
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest+1], "")
		if i := strings.LastIndexByte(s, '-'); i > 0 {
			s = s[:i]
		}
	}
	return cmp.Or(s, "item")
}

// IsDevice reports whether Windows could not check out a page of this name.
func IsDevice(path string) bool {
	stem := strings.ToLower(Stem(path))
	if len(stem) == 4 && wording.IsDigits(stem[3:]) {
		return stem[:3] == "com" || stem[:3] == "lpt"
	}
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}
