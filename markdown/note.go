package markdown

import (
	"errors"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
)

// AddNote appends a dated list item to the page's notes section, which it adds
// if there is none. The text stays inside that item: it cannot add a heading,
// a criterion or a comment. A page that cannot be read is refused with its *Problem.
func (d *Dialect) AddNote(path string, data []byte, at time.Time, actor, text string) ([]byte, error) {
	before, err := d.Parse(path, data)
	if err != nil {
		return nil, err
	}
	note := d.notes.Format(at, actor, text)
	if note == "" {
		return nil, errors.New("the note is empty: give it some text")
	}
	p, _ := page.Split(data)
	offset, addition := d.notes.Place(p.Text[p.Body:], note)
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

// Notes returns the section of a page to which [Dialect.AddNote] adds, less its
// heading, or "" if there is none.
func (d *Dialect) Notes(data []byte) string { return d.notes.Read(Body(data)) }
