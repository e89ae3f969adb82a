package page

import (
	"strings"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
)

// Splice returns the file with text[from:to] replaced.
func (p *Page) Splice(from, to int, with string) []byte {
	return p.Encoding.Encode(p.Text[:from] + with + p.Text[to:])
}

// Rewrite returns the file with new text in a region, which it adds if it is not there.
func (p *Page) Rewrite(r *Region, text string) []byte {
	eol := source.EOL(p.Text)
	switch {
	case r == &p.Comment && text == "":
		return p.Splice(r.outerStart, r.outerEnd, "")
	case r.present:
		return p.Splice(r.Start, r.end, text)
	case r == &p.Matter:
		return p.Splice(0, 0, "---"+eol+text+"---"+eol)
	}
	// Above the first heading it is in no section, so no tool replaces it with one.
	return p.prepend(commentOpen + eol + text + commentClose + eol)
}

// prepend returns the file with lines at the top of its body.
func (p *Page) prepend(lines string) []byte {
	if p.Body > 0 && p.Text[p.Body-1] != '\n' {
		lines = source.EOL(p.Text) + lines
	}
	return p.Splice(p.Body, p.Body, lines)
}

// Retitle returns the file with a title in its first heading, which it adds if there is none.
func (p *Page) Retitle(title string) []byte {
	if h := outline.FirstHeading(p.Text[p.Body:]); h.Level > 0 {
		return p.Splice(p.Body+h.Start, p.Body+h.End, title)
	}
	return p.prepend("# " + title + source.EOL(p.Text))
}

// AppendSection returns the file with a heading, a block of YAML and a body at its end.
func (p *Page) AppendSection(title, yaml, body string) []byte {
	var section string
	if p.Text != "" && !strings.HasSuffix(p.Text, "\n") {
		section = "\n"
	}
	section += outline.CloseFence(p.Text[p.Body:]) + "\n## " + title + "\n"
	if yaml != "" {
		marker := "```"
		for strings.Contains(yaml, marker) {
			marker += marker
		}
		section += "\n" + marker + "yaml\n" + yaml + marker + "\n"
	}
	body = strings.Trim(body, "\r\n")
	if body != "" {
		section += "\n" + body + "\n"
	}
	section = strings.ReplaceAll(strings.ReplaceAll(section, "\r\n", "\n"), "\n", source.EOL(p.Text))
	return p.Splice(len(p.Text), len(p.Text), section)
}

// WithComment returns a body with the page's pull-work comment in it, unless the body brings its own.
// The comment keeps its place if the text above it is the same, and otherwise goes to the top.
func (p *Page) WithComment(body string) string {
	other := Page{Text: body}
	bringsOwn := other.findComment() != nil || other.Comment.present
	if !p.Comment.present || bringsOwn {
		return body
	}
	comment := p.Text[p.Comment.outerStart:p.Comment.outerEnd]
	above := p.Text[p.Body:p.Comment.outerStart]
	if !strings.HasPrefix(body, above) {
		above = ""
	}
	below := body[len(above):]
	if below != "" && !strings.HasSuffix(comment, "\n") {
		comment += source.EOL(p.Text)
	}
	return above + comment + below
}
