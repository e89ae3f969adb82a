package markdown

import (
	"strings"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
)

// Span is a range on one line of a page's decoded text.
type Span struct {
	Line       int // counted from 1, like a Problem's
	Start, End int // byte columns from 0; End is exclusive
}

// Locate finds the value of a key, under whichever name the page has it. With
// a value it finds that entry of a list, as an Item has it or by its id key. A
// value over several lines is cut at the end of its first.
func (d *Dialect) Locate(data []byte, key, value string) (Span, bool) {
	p, _ := page.Open(data, d.keys) // a page that is being typed still has positions
	for _, r := range []*page.Region{&p.Comment, &p.Matter} {
		for _, e := range r.Find(d.keys, d.keys.Of(key), key) {
			from := e.From
			to := e.To
			ok := true
			if value != "" {
				from, to, ok = d.locateItem(r.Text, e, value)
			}
			if ok {
				return spanOf(p.Text, r.Start+from, r.Start+to), true
			}
		}
	}
	return Span{}, false
}

func (d *Dialect) locateItem(text string, e *front.Entry, value string) (from, to int, ok bool) {
	for _, v := range e.Values {
		items := []string{v.Text}
		if e.Kind == front.Scalar && d.keys.Of(e.Key).IsList() {
			items = front.Split(v.Text)
		}
		from = v.Start
		for _, item := range items {
			i := strings.Index(text[from:v.End], item)
			match := item == value || d.Key(link.Target(item)) == d.Key(value)
			switch {
			case match && i >= 0:
				return from + i, from + i + len(item), true
			case match: // written with escapes
				return v.Start, v.End, true
			case i >= 0:
				from += i + len(item)
			}
		}
	}
	return 0, 0, false
}

func spanOf(text string, from, to int) Span {
	start := strings.LastIndexByte(text[:from], '\n') + 1
	line, _ := source.Line(text, start)
	return Span{source.LineOf(text, from), from - start, max(from-start, min(to-start, len(line)))}
}
