package markdown

import (
	"cmp"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/gsd"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/wording"
)

// Parse reads the page at a path from the repository's root. The error is a
// *Problem, and the Item then has only its best ID and Title, Archived, LeftOut and FailedCheck.
func (d *Dialect) Parse(path string, data []byte) (Item, error) {
	p, err := page.Open(data, d.keys)
	r := reading{d: d, item: Item{Status: neutral.Todo, Priority: neutral.DefaultPriority}}
	err = cmp.Or(err, r.block(&p.Matter.Block), r.block(&p.Comment.Block))
	if err == nil && d.isPhasePlan(path) {
		r.phasePlan(path, p.Text[p.Body:])
	} else if err == nil {
		r.body(&p)
	}
	it := r.finish()

	at := d.placeOf(path)
	stem := cmp.Or(filename.Stem(at.path), filename.Base(path))
	if err != nil && it.ID == "" {
		it.ID = page.SalvageID(data, d.keys)
	}
	if it.ID == "" {
		it.ID = cmp.Or(d.idInEpic(at, stem), d.ids.inName(stem))
	}
	if it.Title == "" {
		it.Title = cmp.Or(strings.Clone(wording.OneLine(outline.FirstHeading(p.Text[p.Body:]).Text)), wording.OneLine(stem))
	}
	r.file(at, &it)
	it.LeftOut = r.leftOut(at, &p, &it, err == nil)
	if err != nil {
		it = Item{ID: it.ID, Title: it.Title, Priority: neutral.DefaultPriority, Archived: it.Archived, LeftOut: it.LeftOut}
	}
	it.FailedCheck = d.SummedUpBy(path) != "" && gsd.FailedSelfCheck(p.Text)
	return it, asProblem(err)
}
