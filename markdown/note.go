package markdown

import (
	"errors"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Backlog.md's markers around a page's notes.
const (
	notesBegin = "<!-- SECTION:NOTES:BEGIN -->"
	notesEnd   = "<!-- SECTION:NOTES:END -->"
)

// AddNote appends a dated list item to the page's notes section, which it adds
// if there is none. The text stays inside that item: it cannot add a heading,
// a criterion or a comment. A page that cannot be read is refused with its *Problem.
func (d *Dialect) AddNote(path string, data []byte, at time.Time, actor, text string) ([]byte, error) {
	before, err := d.Parse(path, data)
	if err != nil {
		return nil, err
	}
	lines := inertLines(text)
	if len(lines) == 0 {
		return nil, errors.New("the note is empty: give it some text")
	}
	note := strings.NewReplacer("{at}", at.UTC().Format(time.RFC3339), "{actor}", noComments(wording.OneLine(strings.ToValidUTF8(actor, "\uFFFD")))).Replace(d.spec.NoteStart)
	if strings.HasSuffix(note, "- ") {
		lines[0] = escapeStart(lines[0])
	}
	note += strings.Join(lines, "\n  ") + "\n"
	p, _ := page.Split(data)
	offset, addition := d.placeNote(p.Text[p.Body:], note)
	offset += p.Body
	if offset > 0 && p.Text[offset-1] != '\n' {
		addition = "\n" + addition
	}
	out := p.Splice(offset, offset, strings.ReplaceAll(addition, "\n", source.EOL(p.Text)))
	after, err := d.Parse(path, out)
	if err != nil {
		return nil, unsafeEdit(err)
	}
	if after.Title != before.Title || !slices.Equal(Criteria(data), Criteria(out)) {
		return nil, unsafeEdit(errors.New("its title or criteria would change"))
	}
	return out, nil
}

// placeNote returns where in a body a note goes, and what to insert there.
func (d *Dialect) placeNote(body, note string) (offset int, addition string) {
	if d.spec.Sections {
		for start, line := range outline.OutsideFences(body, 0) {
			if line == notesEnd {
				return appendTo(body[:start], note)
			}
		}
	}
	if _, end, found := d.notesSection(body); found {
		return appendTo(body[:end], note)
	}
	if d.spec.Sections {
		note = notesBegin + "\n" + note + notesEnd + "\n"
	}
	addition = "## " + d.spec.Notes + "\n\n" + note
	if trimmed := strings.TrimRight(body, " \t\r\n"); body != "" && strings.Count(body[len(trimmed):], "\n") < 2 {
		addition = "\n" + addition
	}
	return len(body), outline.CloseFence(body) + addition
}

// notesSection finds where the text of the notes' heading starts, and where their section ends.
func (d *Dialect) notesSection(body string) (heading, end int, found bool) {
	all := outline.Headings(body)
	for i, h := range all {
		if wording.Fold(h.Text) != wording.Fold(d.spec.Notes) || i == 0 && h.Level == 1 {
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
	if !inList && last != notesBegin {
		note = "\n" + note
	}
	return offset, outline.CloseFence(text) + note
}

// inertLines returns a text's lines, escaped so that none can start a block.
func inertLines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(text, "\uFFFD")) {
		line = noComments(wording.OneLine(line))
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

// noComments keeps text from posing as a marker of ours or of the board's tool.
func noComments(s string) string { return strings.ReplaceAll(s, "<!--", `<\!--`) }
