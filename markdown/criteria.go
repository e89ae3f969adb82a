package markdown

import (
	"regexp"
	"strings"
	"sync"

	"pullwork/markdown/internal/notes"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/wording"

	"github.com/yuin/goldmark/ast"
)

// Criterion is one acceptance criterion.
type Criterion struct {
	Text string // one line of markdown, less its checkbox and number
	Done bool
}

// Criteria returns the list items under an "Acceptance criteria" heading of
// any level and letter case, or under a line that stands in for one.
func Criteria(data []byte) []Criterion {
	const lowest = 7 // the level of a line in bold, which any heading ends
	body := unpaste(Body(data))
	var found []Criterion
	level := 0 // of the open section
	inNotes := false
	for n := outline.Blocks(body).FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.HTMLBlock:
			if marker := outline.OwnText(n, body); marker == notes.Begin || marker == notes.End {
				inNotes = marker == notes.Begin
			}
		case *ast.Heading:
			title := outline.OwnText(n, body)
			if n.Level <= level || outline.IsNotesTitle(title) {
				level = 0
			}
			if level == 0 && outline.IsCriteriaTitle(title) {
				level = n.Level
			}
		case *ast.Paragraph:
			if level == lowest && len(found) > 0 {
				level = 0
			}
			if level == 0 && wording.Fold(outline.OwnText(n, body)) == "acceptancecriteria" {
				level = lowest
			}
		case *ast.List:
			if level > 0 && !inNotes {
				found = appendItems(found, n, body)
			}
		}
	}
	return found
}

var pasted = sync.OnceValue(func() (p struct{ colour, bullet *regexp.Regexp }) {
	p.colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	p.bullet = regexp.MustCompile(`(?m)^([ \t]*)•[ \t]`)
	return p
})

// unpaste removes what a terminal, a web page or a word processor leaves in a
// pasted list, and which would hide its items from the markdown parser.
func unpaste(body string) string {
	body = strings.ReplaceAll(body, "\u00a0", " ")
	if strings.Contains(body, "\x1b") || strings.Contains(body, "•") {
		body = pasted().bullet.ReplaceAllString(pasted().colour.ReplaceAllString(body, ""), "$1- ")
	}
	return body
}

func appendItems(found []Criterion, list ast.Node, body string) []Criterion {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		for n := item.FirstChild(); n != nil; n = n.NextSibling() {
			switch kind := n.Kind(); {
			case kind == ast.KindList:
				found = appendItems(found, n, body)
			case n == item.FirstChild() && (kind == ast.KindTextBlock || kind == ast.KindParagraph):
				if c := criterion(wording.OneLine(outline.OwnText(n, body))); c.Text != "" {
					found = append(found, c)
				}
			}
		}
	}
	return found
}

func criterion(s string) Criterion {
	var c Criterion
	for _, box := range []string{"[ ]", "[]", "[x]", "[X]"} {
		if rest, ok := strings.CutPrefix(s, box); ok && !strings.HasPrefix(rest, "(") {
			s = strings.TrimSpace(rest)
			c.Done = strings.EqualFold(box, "[x]")
			break
		}
	}
	if number, rest, ok := strings.Cut(s, " "); ok && strings.HasPrefix(number, "#") && wording.IsDigits(number[1:]) {
		s = rest
	}
	c.Text = s
	return c
}
