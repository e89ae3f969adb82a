package markdown

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
)

// LinkKind says where a link stands, and so how to read its target.
type LinkKind uint8

// The kinds of link. The first three are values in the front matter.
const (
	BlockedByLink LinkKind = iota
	BlocksLink
	ParentLink
	// WikiLink is a [[name]] in the body, or a bare name in a list of blockers there.
	WikiLink
	// FileLink is a link, an image or a reference definition whose URL is a path.
	FileLink
)

// InFrontMatter reports whether such a link is part of the board's graph.
func (k LinkKind) InFrontMatter() bool { return k <= ParentLink }

// Link is one place where a file names an item or another file.
type Link struct {
	Kind LinkKind
	// Target is an id, a ref or a path, less any alias or anchor. A FileLink's
	// has its escapes resolved.
	Target string
	Span   Span
}

// foundLink is a Link and its offsets in the page's text.
type foundLink struct {
	Link
	from, to int
	// inexact is set when the offsets span the whole value, because the target
	// is written with escapes or over several lines.
	inexact bool
	// spaces is set when a URL may hold them as they are.
	spaces bool
	// bare is set for a name in a list of blockers, and alone if no word is beside it.
	bare, alone bool
}

// Links returns the links of any markdown file in their order, and none that is
// in code. Only a page has links in its front matter. With a *Problem come the
// links that could be read.
func (d *Dialect) Links(path string, data []byte) ([]Link, error) {
	_, found, err := d.links(path, data)
	links := make([]Link, len(found))
	for i, l := range found {
		links[i] = l.Link
	}
	return links, asProblem(err)
}

func (d *Dialect) links(path string, data []byte) (p page.Page, found []foundLink, err error) {
	if d.IsPage(path) {
		p, err = page.Open(data, d.keys)
		for _, entry := range d.linkEntries(&p) {
			found = append(found, entry.links()...)
		}
	} else {
		p, err = page.Split(data)
		if p.Text != "" {
			err = nil // front matter that is not ours to read
		}
	}
	inBody, bodyErr := bodyLinks(p.Text, p.Body)
	if d.IsPage(path) {
		for _, name := range d.prose.Scan(&p).BareNames() {
			inBody = append(inBody, foundLink{Link: Link{Kind: WikiLink, Target: name.Text}, from: name.At, to: name.End(), bare: true, alone: name.Alone})
		}
	}
	slices.SortStableFunc(inBody, func(a, b foundLink) int { return a.from - b.from })
	found = append(found, inBody...)
	placeLinks(p.Text, found)
	return p, found, cmp.Or(err, bodyErr)
}

func bodyLinks(text string, body int) ([]foundLink, error) {
	found, err := link.InBody(text, body)
	links := make([]foundLink, len(found))
	for i, l := range found {
		kind := FileLink
		if l.Wiki {
			kind = WikiLink
		}
		links[i] = foundLink{Link: Link{Kind: kind, Target: l.Target}, from: l.From, to: l.To, spaces: l.Spaces}
	}
	return links, err
}

// placeLinks gives each link its Span, in one pass over the text.
func placeLinks(text string, links []foundLink) {
	line := 1
	start := 0
	seen := 0
	for i := range links {
		l := &links[i]
		if l.from < seen { // the body's links follow those of its comment
			line = 1
			start = 0
			seen = 0
		}
		if n := strings.Count(text[seen:l.from], "\n"); n > 0 {
			line += n
			start = seen + strings.LastIndexByte(text[seen:l.from], '\n') + 1
		}
		written, _, _ := strings.Cut(text[l.from:l.to], "\n")
		seen = l.from
		l.Span = Span{line, l.from - start, l.from - start + len(strings.TrimSuffix(written, "\r"))}
	}
}

// linkEntry is a key whose values are links.
type linkEntry struct {
	*front.Entry
	region *page.Region
	kind   LinkKind
}

func (d *Dialect) linkEntries(p *page.Page) []linkEntry {
	var entries []linkEntry
	for _, r := range []*page.Region{&p.Matter, &p.Comment} {
		for i := range r.Entries {
			if kind := slices.Index([]neutral.Key{neutral.KeyBlockedBy, neutral.KeyBlocks, neutral.KeyParent}, d.keys.Of(r.Entries[i].Key)); kind >= 0 {
				entries = append(entries, linkEntry{&r.Entries[i], r, LinkKind(kind)})
			}
		}
	}
	return entries
}

// written returns each of the entry's links with its brackets, alias and anchor.
func (e linkEntry) written() []string {
	if e.kind != ParentLink {
		return link.Split(e.List())
	}
	if len(e.Values) != 1 || link.Target(strings.TrimSpace(e.Values[0].Text)) == "" {
		return nil
	}
	return []string{strings.TrimSpace(e.Values[0].Text)}
}

func (e linkEntry) links() []foundLink {
	var links []foundLink
	text := e.region.Text
	value := 0
	pos := e.From
	for _, written := range e.written() {
		for value < len(e.Values)-1 && (pos >= e.Values[value].End || !strings.Contains(e.Values[value].Text, written)) {
			value++
		}
		v := e.Values[value]
		pos = min(max(pos, v.Start), v.End)
		l := foundLink{Link: Link{Kind: e.kind, Target: link.Target(written)}, from: v.Start, to: v.End, inexact: true}
		if i := strings.Index(text[pos:v.End], written); i >= 0 {
			l.from = pos + i + strings.Index(written, l.Target)
			l.to = l.from + len(l.Target)
			l.inexact = false
			pos += i + len(written)
		}
		l.from += e.region.Start
		l.to += e.region.Start
		links = append(links, l)
	}
	return links
}
