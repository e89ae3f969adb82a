// Package cost limits the time and memory that one body can take from the markdown parser.
package cost

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"pullwork/markdown/internal/source"
)

// What one body may cost the parser. Prose of 4 MiB stays within all of these.
const (
	// maxSteps counts looks at a line: about one for each block that the line
	// opens or lies in.
	maxSteps = 1_000_000
	// maxNodes counts lines, marks and table cells, which take memory.
	maxNodes = 300_000
	// maxScans counts the bytes and marks that are looked at again.
	maxScans = 100_000_000
)

// Parse is the only way to the parser. After maxSteps it takes the body to have
// ended, and says that the tree is not whole. A parser that reads inline markup
// or link definitions must not be given a body that is [TooDense].
func Parse(p parser.Parser, body []byte, options ...parser.ParseOption) (tree ast.Node, whole bool) {
	reader := &meteredReader{Reader: text.NewReader(body)}
	return p.Parse(reader, options...), reader.steps <= maxSteps
}

type meteredReader struct {
	text.Reader
	steps int
}

func (r *meteredReader) PeekLine() ([]byte, text.Segment) {
	r.steps++
	return r.Reader.PeekLine()
}

func (r *meteredReader) AdvanceLine() {
	r.Reader.AdvanceLine()
	for r.steps > maxSteps && r.Peek() != text.EOF {
		r.Reader.AdvanceLine()
	}
}

// Shallow returns a body of the same length in which no line opens more quotes
// and lists than a person would. The parser's time is quadratic in their depth.
func Shallow(body string) []byte {
	const deepest = 200 // bytes of markers and indentation
	out := []byte(body)
	for pos := 0; pos < len(body); {
		line, next := source.Line(body, pos)
		if lead := line[:len(line)-len(strings.TrimLeft(line, ">-+*.)0123456789 \t"))]; len(lead) > deepest && strings.ContainsAny(lead, "> \t") {
			out[pos+deepest] = '\\'
		}
		pos = next
	}
	return out
}

// TooDense reports whether a body's inline markup could take seconds, or hundreds
// of megabytes. Each mark may cost a scan of the rest of its line, or of the
// marks before it in its paragraph, and each line a row of the widest table
// above it in that paragraph.
func TooDense(body string) bool {
	var scans, nodes, marks, columns int64
	for line := range strings.Lines(body) {
		if strings.Trim(line, " \t\r\n") == "" {
			marks = 0
			columns = 0
			continue
		}
		var n int64
		for _, mark := range "[]<*_`~" {
			n += int64(strings.Count(line, string(mark)))
		}
		if strings.Trim(line, "|-:> \t\r\n\f\v") == "" {
			columns = max(columns, int64(strings.Count(line, "|")))
		}
		marks += n
		scans += n * (marks + int64(len(line)))
		nodes += 1 + n + columns
	}
	return scans > maxScans || nodes > maxNodes
}
