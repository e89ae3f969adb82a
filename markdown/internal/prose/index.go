package prose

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

// A Row is a line of an index that gives some page a status.
type Row struct {
	Names              []string // each may be the page; the likeliest is first
	Text               string
	Status, StatusText string
}

// Index returns the statuses that a list of pages states in its tables and list items.
func (r *Reader) Index(p *page.Page) []Row {
	index := indexReader{reader: r}
	for _, text := range outline.OutsideFences(p.Text, p.Body) {
		index.read(source.Excerpt{Text: text}.Trim(blanks))
	}
	return index.rows
}

type indexReader struct {
	reader *Reader
	rows   []Row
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
		if _, names := r.reader.statuses.Of(title); names && level > 1 {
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
				r.columns = append(r.columns, r.reader.labelKey(label.Text))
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
	case rest != item && neutral.IsFinished(r.reader.leadingStatus(status)):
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
	r.rows = append(r.rows, Row{
		Names: slices.Concat(links, words), Text: strings.Join(about, " "),
		Status: r.reader.markedStatus(status), StatusText: wording.Shorten(wording.OneLine(status)),
	})
}

// markedStatus also reads a tick or an empty box that stands alone.
func (r *Reader) markedStatus(text string) string {
	if status, ok := r.statuses.Of(text); ok {
		return status
	}
	switch mark := strings.TrimSuffix(text, "\ufe0f"); {
	case wording.OneOf(mark, "✅ ✓ ✔ ☑ [x] x yes"):
		return neutral.Done
	case mark == "[ ]" || wording.OneOf(mark, "⬜ ☐ 🔲 no"):
		return neutral.Todo
	}
	return r.leadingStatus(text)
}
