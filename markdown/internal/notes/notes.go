// Package notes reads the section of a body that holds dated notes, and adds to it.
package notes

import (
	"strings"
	"time"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Backlog.md's markers around a page's notes.
const (
	Begin = "<!-- SECTION:NOTES:BEGIN -->"
	End   = "<!-- SECTION:NOTES:END -->"
)

// Section says how a board keeps the notes of a page.
type Section struct {
	Heading string
	// Marked is set where Begin and End stand around the notes.
	Marked bool
	// Lead starts each note, and may hold {at} and {actor}.
	Lead string
}

// Format returns a note with LF line ends, or "" if the text is blank. The text cannot
// add a heading, a list item or a comment.
func (s Section) Format(at time.Time, actor, text string) string {
	lines := inertLines(text)
	if len(lines) == 0 {
		return ""
	}
	actor = wording.NoComments(wording.OneLine(strings.ToValidUTF8(actor, "\uFFFD")))
	lead := strings.NewReplacer("{at}", at.UTC().Format(time.RFC3339), "{actor}", actor).Replace(s.Lead)
	if strings.HasSuffix(lead, "- ") {
		lines[0] = escapeStart(lines[0])
	}
	return lead + strings.Join(lines, "\n  ") + "\n"
}

// Read returns the notes in a body, less their heading, or "" if there are none.
func (s Section) Read(body string) string {
	if _, rest, found := strings.Cut(body, Begin); found && s.Marked {
		notes, _, _ := strings.Cut(rest, End)
		return strings.TrimSpace(notes)
	}
	heading, end, found := s.find(body)
	if !found {
		return ""
	}
	_, notes, _ := strings.Cut(body[heading:end], "\n")
	return strings.TrimSpace(notes)
}

// Place returns where in a body a note goes, and what to insert there.
func (s Section) Place(body, note string) (offset int, addition string) {
	if s.Marked {
		for start, line := range outline.OutsideFences(body, 0) {
			if line == End {
				return appendTo(body[:start], note)
			}
		}
	}
	if _, end, found := s.find(body); found {
		return appendTo(body[:end], note)
	}
	if s.Marked {
		note = Begin + "\n" + note + End + "\n"
	}
	addition = "## " + s.Heading + "\n\n" + note
	if trimmed := strings.TrimRight(body, " \t\r\n"); body != "" && strings.Count(body[len(trimmed):], "\n") < 2 {
		addition = "\n" + addition
	}
	return len(body), outline.CloseFence(body) + addition
}

// find returns where the text of the notes' heading starts, and where their section ends.
func (s Section) find(body string) (heading, end int, found bool) {
	all := outline.Headings(body)
	for i, h := range all {
		if wording.Fold(h.Text) != wording.Fold(s.Heading) || i == 0 && h.Level == 1 {
			continue
		}
		for _, next := range all[i+1:] {
			if next.Level <= h.Level || outline.IsCriteriaTitle(next.Text) {
				return h.Start, strings.LastIndexByte(body[:next.Start], '\n') + 1, true
			}
		}
		return h.Start, len(body), true
	}
	return 0, 0, false
}

// appendTo puts a note after the last line of text that is not blank.
func appendTo(text, note string) (offset int, addition string) {
	trimmed := strings.TrimRight(text, " \t\r\n")
	last, offset := source.Line(text, strings.LastIndexByte(trimmed, '\n')+1)
	inList := strings.HasPrefix(note, "- ") && (strings.HasPrefix(last, "- ") || strings.HasPrefix(last, "  "))
	if !inList && last != Begin {
		note = "\n" + note
	}
	return offset, outline.CloseFence(text) + note
}

// inertLines returns a text's lines, escaped so that none can start a block.
func inertLines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(text, "\uFFFD")) {
		line = wording.NoComments(wording.OneLine(line))
		if line == "" {
			continue
		}
		if len(lines) > 0 {
			line = escapeStart(line)
		}
		lines = append(lines, line)
	}
	return lines
}

func escapeStart(line string) string {
	rest := strings.TrimLeft(line, "0123456789")
	switch {
	case rest != line && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ")")):
		return line[:len(line)-len(rest)] + `\` + rest
	case strings.IndexByte("#>-+*=_~<|", line[0]) >= 0 || strings.HasPrefix(line, "```"):
		return `\` + line
	}
	return line
}
