package source

import (
	"slices"
	"strings"
)

// A Splice replaces text[From:To].
type Splice struct {
	From, To int
	With     string
}

// SpliceAll returns text with splices made that do not overlap. It sorts them.
func SpliceAll(text string, splices []Splice) string {
	slices.SortFunc(splices, func(a, b Splice) int { return a.From - b.From })
	var out strings.Builder
	pos := 0
	for _, s := range splices {
		out.WriteString(text[pos:s.From])
		out.WriteString(s.With)
		pos = s.To
	}
	return out.String() + text[pos:]
}
