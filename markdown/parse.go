package markdown

import (
	"cmp"
	"strings"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/wording"
)

// Parse reads the page at a path from the repository's root. The error is a
// *Problem, and the Item then has only its best ID and Title, Archived and LeftOut.
func (d *Dialect) Parse(path string, data []byte) (Item, error) {
	p, err := page.Open(data, d.keys)
	r := reading{d: d, item: Item{Status: neutral.Todo, Priority: neutral.DefaultPriority}}
	err = cmp.Or(err, r.block(&p.Matter.Block), r.block(&p.Comment.Block))
	if err == nil {
		r.body(&p)
	}
	it := r.finish()

	name := baseName(path)
	stem := cmp.Or(pageStem(name), name)
	if err != nil && it.ID == "" {
		it.ID = page.SalvageID(data, d.keys)
	}
	if it.ID == "" {
		it.ID = d.idInName(stem)
	}
	if it.Title == "" {
		it.Title = cmp.Or(strings.Clone(wording.OneLine(outline.FirstHeading(p.Text[p.Body:]).Text)), wording.OneLine(stem))
	}
	r.file(path, &it)
	it.LeftOut = r.leftOut(path, &p, &it, err == nil)
	if err != nil {
		return Item{ID: it.ID, Title: it.Title, Priority: neutral.DefaultPriority, Archived: it.Archived, LeftOut: it.LeftOut}, asProblem(err)
	}
	return it, nil
}

func (d *Dialect) idInName(stem string) string {
	for _, end := range d.spec.IDEnds {
		if i := strings.Index(stem, end); i > 0 {
			return stem[:i]
		}
	}
	return stem
}
