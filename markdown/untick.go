package markdown

import (
	"slices"
	"strings"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Untick returns a page with its acceptance criteria open, but for those that were ticked in
// an earlier version of it, which may be nil. Every other byte stays.
func Untick(data, earlier []byte) []byte {
	p, err := page.Split(data)
	if err != nil {
		return data
	}
	tickedBefore := Criteria(earlier)
	ticked := slices.DeleteFunc(Criteria(data), func(c Criterion) bool { return !c.Done || slices.Contains(tickedBefore, c) })
	var splices []source.Splice
	for start, line := range outline.OutsideFences(p.Text, p.Body) {
		text := strings.TrimLeft(line, " \t\u00a0-*+•.)0123456789")
		first := criterion(wording.OneLine(text))
		// A criterion may go on in the next lines.
		startsWithIt := func(c Criterion) bool { return strings.HasPrefix(c.Text+" ", first.Text+" ") }
		if first.Done && !slices.Contains(tickedBefore, first) && slices.ContainsFunc(ticked, startsWithIt) {
			mark := start + len(line) - len(text) + len("[")
			splices = append(splices, source.Splice{From: mark, To: mark + 1, With: " "})
		}
	}
	return p.Encoding.Encode(source.SpliceAll(p.Text, splices))
}
