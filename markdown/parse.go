package markdown

import (
	"cmp"
	"strings"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Parse reads the page at a path from the repository's root. The error is a
// *Problem, and the Item then has only its best ID and Title, Archived and LeftOut.
func (d *Dialect) Parse(path string, data []byte) (Item, error) {
	p, err := d.open(data)
	r := reading{d: d, item: Item{Status: neutral.Todo, Priority: neutral.DefaultPriority}}
	err = cmp.Or(err, r.block(&p.matter.Block), r.block(&p.comment.Block))
	if err == nil {
		r.body(&p)
	}
	it := r.finish()

	name := baseName(path)
	stem := cmp.Or(pageStem(name), name)
	if err != nil && it.ID == "" {
		it.ID = d.salvageID(data)
	}
	if it.ID == "" {
		it.ID = d.idInName(stem)
	}
	if it.Title == "" {
		it.Title = cmp.Or(strings.Clone(wording.OneLine(outline.FirstHeading(p.text[p.body:]).Text)), wording.OneLine(stem))
	}
	r.file(path, &it)
	it.LeftOut = r.leftOut(path, &p, &it, err == nil)
	if err != nil {
		return Item{ID: it.ID, Title: it.Title, Priority: neutral.DefaultPriority, Archived: it.Archived, LeftOut: it.LeftOut}, asProblem(err)
	}
	return it, nil
}

// salvageID looks for the id of a page that cannot be read, so that what waits on it stays blocked by it.
func (d *Dialect) salvageID(data []byte) string {
	head := strings.ToValidUTF8(source.Text(data[:min(len(data), 4096)]), "")
	_, head, _ = strings.Cut(head, "---")
	head, _, _ = strings.Cut(head, "\n---")
	for line := range strings.Lines(head) {
		b, _ := front.Scan(line, 1, d.keys.IsProse)
		if len(b.Entries) == 1 && d.keys.Of(b.Entries[0].Key) == neutral.KeyID && len(b.Entries[0].Values) == 1 {
			return b.Entries[0].Values[0].Text
		}
	}
	return ""
}

func (d *Dialect) idInName(stem string) string {
	for _, end := range d.spec.IDEnds {
		if i := strings.Index(stem, end); i > 0 {
			return stem[:i]
		}
	}
	return stem
}
