// Package outline splits a markdown plan into sections, lines and checkboxes. It goes
// by lines and indentation, not by CommonMark, which would take a list that is
// indented too far for code.
package outline

import (
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

// A Section is a heading, the lines up to the next one, and the sections below it.
// The whole document is a section of level 0, with no heading.
type Section struct {
	Heading  Line
	Level    int
	Lines    []Line
	Parent   *Section
	Children []*Section
}

var (
	atxHeading = plan.Pattern(`^(#{1,6})\s+(.*?)(?:\s+#+)?$`)
	underline  = plan.Pattern(`^(?:={3,}|-{3,})$`)
)

// Sections returns the document. A line for which alsoHeading is true is a heading
// below all others; alsoHeading may be nil.
func Sections(lines []Line, alsoHeading func(Line) bool) *Section {
	const lowest = 7
	document := &Section{}
	current := document
	open := func(heading Line, level int) {
		parent := current
		for parent.Level >= level {
			parent = parent.Parent
		}
		current = &Section{Heading: heading, Level: level, Parent: parent}
		parent.Children = append(parent.Children, current)
	}
	for i, l := range lines {
		text, level := Heading(l.Text)
		// A fence inside a fence that names no language shows its comments so.
		comment := level == 1 && i > 0 && lines[i-1].Code
		switch last := len(current.Lines) - 1; {
		case l.Code || comment:
			current.Lines = append(current.Lines, l)
		case level > 0:
			l.Text = text
			open(l, level)
		case isUnderlined(current.Lines, l):
			heading := current.Lines[last]
			current.Lines = current.Lines[:last]
			open(heading, 1+strings.Count(l.Text[:1], "-"))
		case alsoHeading != nil && alsoHeading(l):
			open(l, lowest)
		default:
			current.Lines = append(current.Lines, l)
		}
	}
	return document
}

// Heading returns the words and the level of a line that starts with #, or level 0.
func Heading(line string) (text string, level int) {
	if !strings.HasPrefix(line, "#") {
		return "", 0
	}
	found := atxHeading().FindStringSubmatch(line)
	if found == nil {
		return "", 0
	}
	return found[2], len(found[1])
}

// isUnderlined reports whether l makes a heading of a lone line above it.
func isUnderlined(above []Line, l Line) bool {
	last := len(above) - 1
	if last < 0 || above[last].Text == "" || last > 0 && above[last-1].Text != "" || !underline().MatchString(l.Text) {
		return false
	}
	_, listed := ListItem(above[last])
	return above[last].Indent == 0 && !strings.ContainsAny(above[last].Text[:1], "-*+[|>`") && !listed
}

// All returns s and the sections below it, in the order of the source.
func (s *Section) All() []*Section {
	all := []*Section{s}
	for _, child := range s.Children {
		all = append(all, child.All()...)
	}
	return all
}

// HeadingLine returns the heading of s as a line of an item's page.
func (s *Section) HeadingLine() Line {
	return Line{Number: s.Heading.Number, Text: "## " + s.Heading.Text}
}

// Whole returns the heading of s as a line, its lines, and those of the sections below it.
func (s *Section) Whole() []Line {
	var lines []Line
	for _, part := range s.All() {
		lines = append(lines, part.HeadingLine())
		lines = append(lines, part.Lines...)
	}
	return lines
}

// Title returns the document's first heading of level 1, or nothing.
func (s *Section) Title() string {
	for _, child := range s.Children {
		if child.Level == 1 {
			return child.Heading.Text
		}
	}
	return ""
}
