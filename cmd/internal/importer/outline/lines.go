package outline

import (
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

// A Line is one line of the source, with tabs at its start expanded.
type Line struct {
	Number, Indent int
	// Text is the line less its indentation.
	Text string
	Code bool
}

// Lines returns the lines of a text, less its front matter and comments, with code
// marked. A checkbox that is hidden in these is listed in p.
func Lines(p *plan.Plan, text string) ([]Line, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	text = strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(plan.Uncoloured(text))
	// Authors put a fence inside a fence of the same length, which CommonMark does
	// not allow. Their reading holds if it closes every fence.
	s := scan(text, true)
	if s.unclosed > 0 {
		s = scan(text, false)
	}
	for _, l := range s.hidden {
		p.Skip(l.Number, "%s is in a comment or a code block", plan.Quote(l.Text))
	}
	if s.unclosed > 0 {
		p.Skip(s.unclosed, "the comment or code block that opens here never closes, so nothing below it is read")
	}
	return s.lines, nil
}

func checkSize(text string) error {
	const mostLines, mostHeadings, longestLine = 500_000, 100_000, 1 << 20
	number := 0
	headings := 0
	for line := range strings.Lines(text) {
		number++
		if line[0] == '#' {
			headings++
		}
		switch {
		case number > mostLines:
			return plan.OverLimit(mostLines, "lines")
		case headings > mostHeadings:
			return plan.OverLimit(mostHeadings, "headings")
		case len(line) > longestLine:
			return &plan.Error{Line: number, Fault: plan.TooLarge, Message: "the line is over the limit of 1 MiB", Hint: "keep logs and data in files of their own"}
		}
	}
	return nil
}

type scanned struct {
	lines []Line
	// hidden are the open checkboxes in code and comments.
	hidden []Line
	// unclosed is the line of a fence or comment that never closes, or zero.
	unclosed int
}

var frontMatter = plan.Pattern(`\A---\s*\n[\w-]+:`)

func scan(text string, nesting bool) scanned {
	var s scanned
	code := fences{nesting: nesting}
	var closer string // of the comment or front matter that is open
	number := 0
	opened := 0
	for raw := range strings.Lines(text) {
		number++
		l := newLine(number, raw)
		if code.outer == "" && closer == "" {
			opened = number
		}
		switch {
		case closer == "---":
			if l.Text == closer {
				closer = ""
			}
		case closer != "":
			if strings.Contains(l.Text, closer) {
				closer = ""
			}
		case number == 1 && l.Text == "---" && frontMatter().MatchString(text):
			closer = "---"
		case code.step(l.Text):
			s.lines = append(s.lines, Line{number, l.Indent, l.Text, true})
		case strings.HasPrefix(l.Text, "<!--"):
			if !strings.Contains(l.Text, "-->") {
				closer = "-->"
			}
		default:
			s.lines = append(s.lines, l)
			continue
		}
		if strings.Contains(l.Text, "[ ]") && checkbox().MatchString(l.Text) {
			s.hidden = append(s.hidden, l)
		}
	}
	if code.outer != "" || closer != "" {
		s.unclosed = opened
	}
	return s
}

// fences follows code fences, and with nesting those inside them that name a language.
type fences struct {
	nesting bool
	outer   plan.Fence
	inner   int
}

func (f *fences) step(text string) bool {
	if f.nesting && f.outer != "" && strings.HasPrefix(text, string(f.outer)) {
		language := strings.TrimLeft(text, text[:1])
		switch {
		case language != "" && !strings.Contains(language, "`"):
			f.inner++
			return true
		case language == "" && f.inner > 0:
			f.inner--
			return true
		}
	}
	return f.outer.Step(text)
}

func newLine(number int, raw string) Line {
	const tab = 4
	text := strings.TrimLeft(raw, " \t")
	l := Line{Number: number, Text: strings.TrimSpace(text)}
	for _, blank := range raw[:len(raw)-len(text)] {
		l.Indent++
		if blank == '\t' {
			l.Indent += (tab - l.Indent%tab) % tab
		}
	}
	return l
}

// Join returns lines as text, moved left by the least indentation among them.
func Join(lines []Line) string {
	least := -1
	for _, l := range lines {
		if l.Text != "" && (least < 0 || l.Indent < least) {
			least = l.Indent
		}
	}
	var text strings.Builder
	for i, l := range lines {
		switch {
		case l.Text == "---" && !l.Code:
		case l.Text != "":
			text.WriteString(strings.Repeat(" ", l.Indent-least) + l.Text + "\n")
		case l.Code || i > 0 && lines[i-1].Text != "":
			text.WriteString("\n")
		}
	}
	return text.String()
}
