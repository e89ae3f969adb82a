package checklist

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
)

// A line is one line of the source, with tabs at its start expanded.
type line struct {
	number, indent int
	text           string // less its indentation
	code           bool
}

// A section is a heading and the lines up to the next one.
type section struct {
	heading line
	level   int
	parent  *section
	lines   []line

	// prose is the lines that belong to no task.
	prose []line
	// quoted is the start of the prose as text, once that has been asked for.
	quoted *string
	// tasks are in this section or below it.
	tasks []*entry
}

// path returns the sections around s, the outermost first, and s itself.
func (s *section) path() []*section {
	if s == nil {
		return nil
	}
	return append(s.parent.path(), s)
}

// summary returns the start of the prose, less code and rules.
func (s *section) summary() string {
	const longest = 1500
	if s.quoted == nil {
		prose := slices.DeleteFunc(slices.Clone(s.prose), func(l line) bool { return l.code || l.text == "---" })
		s.quoted = new(plain.Clip(join(prose), longest))
	}
	return *s.quoted
}

var (
	atxHeading = plan.Pattern(`^(#{1,6})\s+(.*?)(?:\s+#+)?$`)
	underline  = plan.Pattern(`^(?:={3,}|-{3,})$`)
	listItem   = plan.Pattern(`^(?:[-*+•]|(\d{1,9})[.)])\s+(.*)$`)
	checkbox   = plan.Pattern(`^(?:[-*+•]\s*|(\d{1,9})[.)]\s*)?\[\s*([xX]|[^\pL\pN\s\]]\x{FE0F}?)?\s*\](\*\s)?\s*([^(\s].*|\([^)]*\s.*)?$`)
)

// outline splits a text at its headings. It goes by lines and indentation, not
// by CommonMark, which would take a list that is indented too far for code.
func outline(p *plan.Plan, text string) []*section {
	current := &section{}
	sections := []*section{current}
	open := func(heading line, level int) {
		parent := current
		for parent.level >= level {
			parent = parent.parent
		}
		current = &section{heading: heading, level: level, parent: parent}
		sections = append(sections, current)
	}
	for _, l := range visibleLines(p, text) {
		if found := headingOf(l); found != nil {
			l.text = found[2]
			open(l, len(found[1]))
		} else if last := len(current.lines) - 1; !l.code && isUnderlined(current.lines, l) {
			heading := current.lines[last]
			current.lines = current.lines[:last]
			open(heading, 1+strings.Count(l.text[:1], "-"))
		} else {
			current.lines = append(current.lines, l)
		}
	}
	return sections
}

func headingOf(l line) []string {
	if l.code || !strings.HasPrefix(l.text, "#") {
		return nil
	}
	return atxHeading().FindStringSubmatch(l.text)
}

// isUnderlined reports whether l makes a heading of a lone line above it.
func isUnderlined(above []line, l line) bool {
	last := len(above) - 1
	if last < 0 || above[last].text == "" || last > 0 && above[last-1].text != "" || !underline().MatchString(l.text) {
		return false
	}
	return above[last].indent == 0 && !strings.ContainsAny(above[last].text[:1], "-*+[|>`") && !listItem().MatchString(above[last].text)
}

// visibleLines leaves out front matter and comments, and marks code.
func visibleLines(p *plan.Plan, text string) []line {
	text = strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(plan.Uncoloured(text))
	var lines []line
	var fence plan.Fence
	var closer string // of the comment or front matter that is open
	number := 0
	opened := 0
	for raw := range strings.Lines(text) {
		number++
		l := newLine(number, raw)
		if fence == "" && closer == "" {
			opened = number
		}
		switch {
		case closer != "":
			if strings.Contains(l.text, closer) {
				closer = ""
			}
		case number == 1 && l.text == "---" && frontMatter().MatchString(text):
			closer = "---"
		case fence.Step(l.text):
			lines = append(lines, line{number, l.indent, l.text, true})
		case strings.HasPrefix(l.text, "<!--"):
			if !strings.Contains(l.text, "-->") {
				closer = "-->"
			}
		default:
			lines = append(lines, l)
			continue
		}
		if strings.Contains(l.text, "[ ]") && checkbox().MatchString(l.text) {
			p.Skip(number, "%s is in a comment or a code block", plan.Quote(l.text))
		}
	}
	if fence != "" || closer != "" {
		p.Skip(opened, "the comment or code block that opens here never closes, so nothing below it is read")
	}
	return lines
}

var frontMatter = plan.Pattern(`\A---\s*\n[\w-]+:`)

func newLine(number int, raw string) line {
	const tab = 4
	text := strings.TrimLeft(raw, " \t")
	l := line{number: number, text: strings.TrimSpace(text)}
	for _, blank := range raw[:len(raw)-len(text)] {
		l.indent++
		if blank == '\t' {
			l.indent += (tab - l.indent%tab) % tab
		}
	}
	return l
}

// join returns lines as text, moved left by the least indentation among them.
func join(lines []line) string {
	least := -1
	for _, l := range lines {
		if l.text != "" && (least < 0 || l.indent < least) {
			least = l.indent
		}
	}
	var text strings.Builder
	for i, l := range lines {
		switch {
		case l.text != "":
			text.WriteString(strings.Repeat(" ", l.indent-least) + l.text + "\n")
		case l.code || i > 0 && lines[i-1].text != "":
			text.WriteString("\n")
		}
	}
	return text.String()
}
