// Package outline finds the structure of a body: its code fences, blocks and headings.
package outline

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"

	"pullwork/markdown/internal/cost"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Blocks parses a body's structure, as far as [cost.Parse] goes, and leaves inline
// markup as written.
func Blocks(body string) ast.Node {
	tree, _ := cost.Parse(parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)), cost.Shallow(body))
	return tree
}

// OwnText joins the lines of a heading or a paragraph.
func OwnText(n ast.Node, body string) string {
	lines := make([]string, n.Lines().Len())
	for i := range lines {
		s := n.Lines().At(i)
		lines[i] = strings.TrimSpace(body[s.Start:s.Stop])
	}
	return strings.Join(lines, " ")
}

// Heading is a top-level heading. Start and End span its text.
type Heading struct {
	Text              string
	Level, Start, End int
}

// Headings returns the top-level headings of a body, in order.
func Headings(body string) []Heading {
	var all []Heading
	for n := Blocks(body).FirstChild(); n != nil; n = n.NextSibling() {
		if h, ok := n.(*ast.Heading); ok && h.Lines().Len() > 0 {
			start := h.Lines().At(0).Start
			end := h.Lines().At(h.Lines().Len() - 1).Stop
			all = append(all, Heading{OwnText(h, body), h.Level, start, start + len(strings.TrimRight(body[start:end], " \t\r\n"))})
		}
	}
	return all
}

// FirstHeading returns the heading that titles a body, if any. The name of a
// standard section is no title, or a note would rename an untitled page.
func FirstHeading(body string) Heading {
	var h Heading
	start, line, _ := source.FirstLine(body, 0)
	title := strings.TrimLeft(line, "#")
	level := len(line) - len(title)
	// The usual first line, "# Title", needs no parser.
	opensHeading := 1 <= level && level <= 6 && strings.HasPrefix(title, " ")
	if opensHeading && !strings.HasSuffix(title, "#") {
		title = strings.TrimSpace(title)
		h = Heading{title, level, start + len(line) - len(title), start + len(line)}
	} else if strings.ContainsAny(body, "#=-") {
		if all := Headings(body); len(all) > 0 {
			h = all[0]
		}
	}
	if h.Level > 1 && isStandardSection(h.Text) {
		return Heading{}
	}
	return h
}

func isStandardSection(title string) bool {
	return IsCriteriaTitle(title) || IsNotesTitle(title) || isStatusTitle(title)
}

// IsCriteriaTitle reports whether a heading opens the acceptance criteria.
func IsCriteriaTitle(title string) bool {
	title = strings.TrimLeft(wording.Fold(title), "0123456789")
	return strings.HasPrefix(title, "acceptancecriteri") || title == "acceptance"
}

// IsNotesTitle reports whether a heading is one under which some board keeps notes.
func IsNotesTitle(title string) bool {
	title = wording.Fold(title)
	return title == "progress" || title == "notes" || title == "implementationnotes"
}

func isStatusTitle(title string) bool {
	label, _, _ := strings.Cut(title, ":")
	return wording.Fold(label) == "status"
}
