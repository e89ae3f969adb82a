package markdown

import (
	"errors"
	"strings"
	"unicode/utf8"

	"pullwork/markdown/internal/source"
)

// SetBody returns the page with another text after its front matter, in the page's
// own encoding and line ends. It is the inverse of [Body]. A page that cannot be read
// is refused with its *Problem, and so is, with another error, a text that would make
// it unreadable or no item.
func (d *Dialect) SetBody(path string, data []byte, body string) ([]byte, error) {
	before, err := d.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(body) {
		return nil, errors.New("the text is not UTF-8")
	}
	body = strings.ReplaceAll(body, "\r\n", "\n")
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	p, _ := split(data)
	if p.body > 0 && p.text[p.body-1] != '\n' {
		body = "\n" + body
	}
	out := p.splice(p.body, len(p.text), strings.ReplaceAll(body, "\n", source.EOL(p.text)))
	after, err := d.Parse(path, out)
	switch {
	case err != nil:
		return nil, errors.New("the page could not be read with this text (" + err.Error() + ")")
	case before.LeftOut == "" && after.LeftOut != "":
		return nil, leftOutError(after)
	}
	return out, nil
}

// Notes returns the section of a page to which [Dialect.AddNote] adds, less its
// heading, or "" if there is none.
func (d *Dialect) Notes(data []byte) string {
	body := Body(data)
	if _, rest, found := strings.Cut(body, notesBegin); found && d.spec.Sections {
		notes, _, _ := strings.Cut(rest, notesEnd)
		return strings.TrimSpace(notes)
	}
	heading, end, found := d.notesSection(body)
	if !found {
		return ""
	}
	_, notes, _ := strings.Cut(body[heading:end], "\n")
	return strings.TrimSpace(notes)
}
