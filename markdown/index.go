package markdown

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// An IndexRow is a line that gives some page a status, in a file that lists pages.
type IndexRow struct {
	// Names may each be the page: a link's path, an id or a number. The likeliest is first.
	Names []string
	// Text is what the line says of the page: a list item, or a row's first cells that hold no key.
	Text string
	// Status is a neutral word, or "" when StatusText is unknown.
	Status, StatusText string
}

// indexNames are the files in which people list their tasks.
const indexNames = "readme index _index todo tasks status board backlog roadmap progress plan overview"

// IsIndex reports whether a file has the name of an index, such as README.md, which may
// hold the statuses of the pages beside it. Another tool's board has none.
func (d *Dialect) IsIndex(path string) bool {
	return d.spec.NeutralWords && wording.OneOf(pageStem(baseName(path)), indexNames)
}

// IndexRows returns the statuses that an index states: in a table's status column,
// with a checkbox or ✅ on a list item, or with a heading over either. A file that
// cannot be decoded has none.
func (d *Dialect) IndexRows(data []byte) []IndexRow {
	p, err := page.Split(data)
	if err != nil {
		return nil
	}
	r := indexReader{d: d}
	for _, text := range outline.OutsideFences(p.Text, p.Body) {
		r.read(source.Excerpt{Text: text}.Trim(blanks))
	}
	return r.rows
}

type indexReader struct {
	d    *Dialect
	rows []IndexRow
	// heading is the last one that names a status, while the text is below it.
	heading string
	level   int
	// columns are the keys that head the table being read.
	columns []neutral.Key
}

func (r *indexReader) read(line source.Excerpt) {
	if !strings.HasPrefix(line.Text, "|") {
		r.columns = nil
	}
	switch level := len(line.Text) - len(strings.TrimLeft(line.Text, "#")); {
	case line.Text == "":
	case level > 0:
		title, _, _ := strings.Cut(line.Text[level:], "(")
		if _, names := r.d.Status(title); names && level > 1 {
			r.heading = strings.Trim(title, emphasis)
			r.level = level
		} else if level <= r.level {
			r.heading = ""
			r.level = 0
		}
	case line.Text[0] == '|':
		r.tableRow(cells(line))
	case withoutBullet(line) != line:
		r.listItem(withoutBullet(line))
	}
}

func (r *indexReader) tableRow(row []source.Excerpt) {
	if r.columns == nil {
		for _, label := range row {
			if wording.Fold(label.Text) == neutral.Done {
				r.columns = append(r.columns, neutral.KeyStatus)
			} else {
				r.columns = append(r.columns, r.d.labelKey(label.Text))
			}
		}
		return
	}
	var status string
	var about []string
	for i, cell := range row[:min(len(row), len(r.columns))] {
		switch r.columns[i] {
		case neutral.KeyStatus:
			status = cmp.Or(status, cell.Text)
		case neutral.KeyOther:
			about = append(about, cell.Text)
		default:
		}
	}
	// Later columns are remarks, which name other pages.
	const naming = 3
	r.add(about[:min(len(about), naming)], cmp.Or(status, r.heading))
}

func (r *indexReader) listItem(item source.Excerpt) {
	rest := withoutBox(item)
	status := r.heading
	switch {
	case rest != item && item.Text[1] != ' ', strings.HasPrefix(rest.Text, "✅"), strings.HasSuffix(rest.Text, "✅"):
		status = neutral.Done
	case rest != item && neutral.IsFinished(r.d.leadingStatus(status)):
		status = neutral.Todo
	}
	r.add([]string{rest.Text}, status)
}

// add takes the name that leads each cell, or the link just after it.
func (r *indexReader) add(about []string, status string) {
	status = strings.Trim(status, emphasis)
	if strings.Trim(status, "-–—: ") == "" {
		return
	}
	var links, words []string
	for _, cell := range about {
		for i, at := range namePatterns().token.FindAllStringSubmatchIndex(cell, 2) {
			switch token := cell[at[0]:at[1]]; {
			case at[2] >= 0:
				links = append(links, link.Target(token))
			case at[4] >= 0:
				links = append(links, link.Path(cell[at[4]:at[5]]))
			case i == 0 && (strings.ContainsAny(token, "0123456789-_.") || token == strings.Trim(cell, emphasis)):
				words = append(words, token)
			}
			if !strings.ContainsAny(cell[at[0]:at[1]], "0123456789") {
				break // a sentence, whose links are about something else
			}
		}
	}
	r.rows = append(r.rows, IndexRow{
		Names: slices.Concat(links, words), Text: strings.Join(about, " "),
		Status: r.d.markedStatus(status), StatusText: wording.Shorten(wording.OneLine(status)),
	})
}

// markedStatus also reads a tick or an empty box that stands alone.
func (d *Dialect) markedStatus(text string) string {
	if status, ok := d.Status(text); ok {
		return status
	}
	switch mark := strings.TrimSuffix(text, "\ufe0f"); {
	case wording.OneOf(mark, "✅ ✓ ✔ ☑ [x] x yes"):
		return neutral.Done
	case mark == "[ ]" || wording.OneOf(mark, "⬜ ☐ 🔲 no"):
		return neutral.Todo
	}
	return d.leadingStatus(text)
}
