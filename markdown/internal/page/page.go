// Package page finds the parts of a file: its front matter, the comment that holds
// further keys, and its body. It splices new text into them and keeps every other byte.
package page

import (
	"cmp"
	"strings"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/vocabulary"
)

// The comment that holds the keys which the board's tool would drop.
const (
	commentMark  = "<!-- pull-work v"
	commentOpen  = commentMark + "1"
	commentClose = "-->"
)

// MaxSize is the size in bytes of the largest page that is read.
const MaxSize = 4 << 20

// Page is a decoded file and where its parts are.
type Page struct {
	Text     string
	Encoding source.Encoding
	Body     int // where the text after the front matter starts

	Matter, Comment Region
}

// Region is a block of keys: the front matter, or the comment.
type Region struct {
	front.Block
	// Start is the offset of the block's text in the page.
	Start int

	present bool
	end     int
	// outerStart and outerEnd span the block with its marker lines.
	outerStart, outerEnd int
}

// Find returns the entries of a key, as [vocabulary.Keys.Matches] tells them.
func (r *Region) Find(keys *vocabulary.Keys, k neutral.Key, other string) []*front.Entry {
	var found []*front.Entry
	for i := range r.Entries {
		if keys.Matches(r.Entries[i].Key, k, other) {
			found = append(found, &r.Entries[i])
		}
	}
	return found
}

// Split decodes data and finds its front matter.
func Split(data []byte) (Page, error) {
	var p Page
	if len(data) > MaxSize {
		return p, source.Errorf(1, "the page is over the limit of 4 MiB; move logs and data into files of their own")
	}
	var err error
	p.Text, p.Encoding, err = source.Decode(data)
	if err != nil {
		return p, err
	}
	start, line, next := source.FirstLine(p.Text, 0)
	if strings.HasPrefix(line, "---\r") {
		return p, source.MixedLineEnds(source.LineOf(p.Text, start))
	}
	switch strings.TrimLeft(line, " \t") {
	case "---":
	case "+++":
		return p, source.Errorf(source.LineOf(p.Text, start), "TOML front matter is not read; write it as YAML between --- lines")
	default:
		return p, nil
	}
	indent := line[:len(line)-len("---")]
	var ok bool
	p.Matter, ok = enclosed(p.Text, start, next, func(s string) bool {
		s = strings.TrimPrefix(s, indent)
		return s == "..." || strings.HasPrefix(s, "---") && strings.Trim(s, "-") == ""
	})
	if !ok {
		return p, source.Errorf(source.LineOf(p.Text, start), "the front matter never closes; add a line with --- after its last key")
	}
	p.Body = p.Matter.outerEnd
	return p, nil
}

func enclosed(text string, outer, start int, closes func(string) bool) (Region, bool) {
	for pos := start; pos < len(text); {
		line, next := source.Line(text, pos)
		if closes(line) {
			return Region{present: true, outerStart: outer, Start: start, end: pos, outerEnd: next}, true
		}
		pos = next
	}
	return Region{}, false
}

// Open reads a page's keys. With an error comes as much as could be read.
func Open(data []byte, keys *vocabulary.Keys) (Page, error) {
	p, err := Split(data)
	if err == nil {
		err = p.scan(&p.Matter, keys)
	}
	// A conflict explains whatever else is wrong.
	err = cmp.Or(p.checkConflict(), err)
	if err != nil {
		return p, err
	}
	err = cmp.Or(p.checkMisplaced(keys), p.findComment())
	if err != nil {
		return p, err
	}
	return p, p.scan(&p.Comment, keys)
}

func (p *Page) scan(r *Region, keys *vocabulary.Keys) (err error) {
	if r.present {
		// The copy lets an Item outlive the page's text.
		r.Block, err = front.Scan(strings.Clone(p.Text[r.Start:r.end]), source.LineOf(p.Text, r.Start), keys.IsProse)
	}
	return err
}

func (p *Page) findComment() error {
	if !strings.Contains(p.Text[p.Body:], commentMark) {
		return nil
	}
	for start, line := range outline.OutsideFences(p.Text, p.Body) {
		if !strings.HasPrefix(line, commentMark) || start < p.Comment.outerEnd {
			continue
		}
		fault := "is given twice; keep one"
		if line != commentOpen {
			fault = "is of a version that this one cannot read; upgrade git pull-work"
		} else if !p.Comment.present {
			_, next := source.Line(p.Text, start)
			var ok bool
			p.Comment, ok = enclosed(p.Text, start, next, func(s string) bool { return s == commentClose })
			if ok {
				continue
			}
			fault = "never closes; add a line with --> after its last key"
		}
		return source.Errorf(source.LineOf(p.Text, start), "the pull-work comment %s", fault)
	}
	return nil
}

// KeyLines returns the lines of the front matter and of the pull-work comment.
func (p *Page) KeyLines() string { return p.Matter.Text + p.Comment.Text }

// Prose returns the body less the pull-work comment.
func (p *Page) Prose() string {
	if !p.Comment.present {
		return p.Text[p.Body:]
	}
	return p.Text[p.Body:p.Comment.outerStart] + p.Text[p.Comment.outerEnd:]
}
