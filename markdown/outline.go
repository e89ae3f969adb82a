package markdown

import (
	"iter"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"

	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// fence follows code fences through a text's lines. It holds the open one's marker.
type fence string

// step takes the next line and reports whether it is code or a marker.
func (f *fence) step(line string) bool {
	s := strings.TrimLeft(line, " ")
	if len(line)-len(s) > 3 || !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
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

// outsideFences yields the offset and text of each line that is not fenced code.
func outsideFences(text string, from int) iter.Seq2[int, string] {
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

// blocks parses a body's structure, as far as [parseBody] goes, and leaves inline
// markup as written.
func blocks(body string) ast.Node {
	tree, _ := parseBody(parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)), shallow(body))
	return tree
}

// ownText joins the lines of a heading or a paragraph.
func ownText(n ast.Node, body string) string {
	lines := make([]string, n.Lines().Len())
	for i := range lines {
		s := n.Lines().At(i)
		lines[i] = strings.TrimSpace(body[s.Start:s.Stop])
	}
	return strings.Join(lines, " ")
}

// heading is a top-level heading; start and end span its text.
type heading struct {
	text              string
	level, start, end int
}

func headings(body string) []heading {
	var all []heading
	for n := blocks(body).FirstChild(); n != nil; n = n.NextSibling() {
		if h, ok := n.(*ast.Heading); ok && h.Lines().Len() > 0 {
			start := h.Lines().At(0).Start
			end := h.Lines().At(h.Lines().Len() - 1).Stop
			all = append(all, heading{ownText(h, body), h.Level, start, start + len(strings.TrimRight(body[start:end], " \t\r\n"))})
		}
	}
	return all
}

// firstHeading returns the heading that titles a body, if any. The name of a
// standard section is no title, or a note would rename an untitled page.
func firstHeading(body string) heading {
	var h heading
	start, line, _ := firstLine(body, 0)
	title := strings.TrimLeft(line, "#")
	if level := len(line) - len(title); 1 <= level && level <= 6 && strings.HasPrefix(title, " ") && !strings.HasSuffix(title, "#") {
		title = strings.TrimSpace(title)
		h = heading{title, level, start + len(line) - len(title), start + len(line)}
	} else if strings.ContainsAny(body, "#=-") {
		if all := headings(body); len(all) > 0 {
			h = all[0]
		}
	}
	if h.level > 1 && (isCriteriaTitle(h.text) || isNotesTitle(h.text) || isStatusTitle(h.text)) {
		return heading{}
	}
	return h
}

func isStatusTitle(title string) bool {
	label, _, _ := strings.Cut(title, ":")
	return wording.Fold(label) == "status"
}
