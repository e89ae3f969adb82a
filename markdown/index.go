package markdown

import (
	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/page"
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

// IsIndex reports whether a file has the name of an index, such as README.md, which may
// hold the statuses of the pages beside it. Another tool's board has none.
func (d *Dialect) IsIndex(path string) bool {
	return d.spec.NeutralWords && filename.IsIndex(path)
}

// IndexRows returns the statuses that an index states: in a table's status column,
// with a checkbox or ✅ on a list item, or with a heading over either. A file that
// cannot be decoded has none.
func (d *Dialect) IndexRows(data []byte) []IndexRow {
	p, err := page.Split(data)
	if err != nil {
		return nil
	}
	var rows []IndexRow
	for _, row := range d.prose.Index(&p) {
		rows = append(rows, IndexRow(row))
	}
	return rows
}
