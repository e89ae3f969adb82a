package outline

import (
	"iter"
	"strings"

	"pullwork/markdown/internal/source"
)

// fence follows code fences through a text's lines. It holds the open one's marker.
type fence string

// step takes the next line and reports whether it is code or a marker.
func (f *fence) step(line string) bool {
	s := strings.TrimLeft(line, " ")
	hasMarker := strings.HasPrefix(s, "```") || strings.HasPrefix(s, "~~~")
	if !hasMarker || len(line)-len(s) > 3 {
		return *f != ""
	}
	info := strings.TrimLeft(s, s[:1])
	switch {
	case *f != "":
		if info == "" && strings.HasPrefix(s, string(*f)) {
			*f = ""
		}
	case s[0] == '`' && strings.Contains(info, "`"):
		return false
	default:
		*f = fence(s[:len(s)-len(info)])
	}
	return true
}

// OutsideFences yields the offset and text of each line that is not fenced code.
func OutsideFences(text string, from int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var f fence
		for pos := from; pos < len(text); {
			line, next := source.Line(text, pos)
			if !f.step(line) && !yield(pos, line) {
				return
			}
			pos = next
		}
	}
}

// CloseFence returns the line that ends a code fence which text leaves open.
func CloseFence(text string) string {
	var f fence
	for line := range strings.Lines(text) {
		f.step(strings.TrimRight(line, " \t\r\n"))
	}
	if f == "" {
		return ""
	}
	return string(f) + "\n"
}
