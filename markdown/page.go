package markdown

import (
	"cmp"
	"strings"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
)

// The comment that holds the keys which the board's tool would drop.
const (
	commentMark  = "<!-- pull-work v"
	commentOpen  = commentMark + "1"
	commentClose = "-->"
)

// page is a decoded file and where its parts are.
type page struct {
	text     string
	encoding source.Encoding
	body     int // where the text after the front matter starts

	matter, comment region
}

// region is a block of keys. Its marker lines span outerStart to outerEnd.
type region struct {
	front.Block
	present              bool
	start, end           int
	outerStart, outerEnd int
}

// split decodes data and finds its front matter.
func split(data []byte) (page, error) {
	var p page
	if len(data) > MaxPageSize {
		return p, source.Errorf(1, "the page is over the limit of 4 MiB; move logs and data into files of their own")
	}
	var err error
	p.text, p.encoding, err = source.Decode(data)
	if err != nil {
		return p, err
	}
	start, line, next := source.FirstLine(p.text, 0)
	if strings.HasPrefix(line, "---\r") {
		return p, source.MixedLineEnds(source.LineOf(p.text, start))
	}
	switch strings.TrimLeft(line, " \t") {
	case "---":
	case "+++":
		return p, source.Errorf(source.LineOf(p.text, start), "TOML front matter is not read; write it as YAML between --- lines")
	default:
		return p, nil
	}
	indent := line[:len(line)-len("---")]
	var ok bool
	p.matter, ok = enclosed(p.text, start, next, func(s string) bool {
		s = strings.TrimPrefix(s, indent)
		return s == "..." || strings.HasPrefix(s, "---") && strings.Trim(s, "-") == ""
	})
	if !ok {
		return p, source.Errorf(source.LineOf(p.text, start), "the front matter never closes; add a line with --- after its last key")
	}
	p.body = p.matter.outerEnd
	return p, nil
}

func enclosed(text string, outer, start int, closes func(string) bool) (region, bool) {
	for pos := start; pos < len(text); {
		line, next := source.Line(text, pos)
		if closes(line) {
			return region{present: true, outerStart: outer, start: start, end: pos, outerEnd: next}, true
		}
		pos = next
	}
	return region{}, false
}

// open reads a page's keys. With an error comes as much as could be read.
func (d *Dialect) open(data []byte) (page, error) {
	p, err := split(data)
	if err == nil {
		err = p.scan(&p.matter, d)
	}
	// A conflict explains whatever else is wrong.
	err = cmp.Or(p.checkConflict(), err)
	if err != nil {
		return p, err
	}
	err = cmp.Or(d.checkMisplaced(&p), p.findComment())
	if err != nil {
		return p, err
	}
	return p, p.scan(&p.comment, d)
}

func (p *page) scan(r *region, d *Dialect) (err error) {
	if r.present {
		// The copy lets an Item outlive the page's text.
		r.Block, err = front.Scan(strings.Clone(p.text[r.start:r.end]), source.LineOf(p.text, r.start), d.keys.IsProse)
	}
	return err
}

func (p *page) findComment() error {
	if !strings.Contains(p.text[p.body:], commentMark) {
		return nil
	}
	for start, line := range outline.OutsideFences(p.text, p.body) {
		if !strings.HasPrefix(line, commentMark) || start < p.comment.outerEnd {
			continue
		}
		fault := "is given twice; keep one"
		if line != commentOpen {
			fault = "is of a version that this one cannot read; upgrade git pull-work"
		} else if !p.comment.present {
			_, next := source.Line(p.text, start)
			var ok bool
			p.comment, ok = enclosed(p.text, start, next, func(s string) bool { return s == commentClose })
			if ok {
				continue
			}
			fault = "never closes; add a line with --> after its last key"
		}
		return source.Errorf(source.LineOf(p.text, start), "the pull-work comment %s", fault)
	}
	return nil
}

// splice returns the file with text[from:to] replaced.
func (p *page) splice(from, to int, with string) []byte {
	return p.encoding.Encode(p.text[:from] + with + p.text[to:])
}
