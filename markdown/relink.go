package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/prose"
	"pullwork/markdown/internal/source"
)

// Rewrite is a file, and where its links are to point.
type Rewrite struct {
	Path string
	Data []byte
	// Targets has one for each of the file's Links. An empty one removes a link
	// from the front matter.
	Targets []string
}

// Relink returns the file with its links changed, and every other byte as it
// was: aliases, anchors, titles, quotes and the spelling of keys.
func (d *Dialect) Relink(r Rewrite) ([]byte, error) {
	p, links, err := d.links(r.Path, r.Data)
	if err != nil {
		return nil, asProblem(err)
	}
	if len(r.Targets) != len(links) {
		return nil, fmt.Errorf("the file has %d links, not %d", len(links), len(r.Targets))
	}
	var splices []source.Splice
	next := 0
	for _, entry := range d.linkEntries(&p) {
		end := next + len(entry.written())
		splices = append(splices, d.relinkEntry(entry, links[next:end], r.Targets[next:end])...)
		next = end
	}
	for i, l := range links[next:] {
		if target := r.Targets[next+i]; target != l.Target {
			if l.Kind == FileLink {
				target = link.EscapePath(target, l.spaces)
			} else if l.bare {
				target = prose.Respell(target, l.alone)
			}
			splices = append(splices, source.Splice{From: l.from, To: l.to, With: target})
		}
	}
	out := p.Encoding.Encode(source.SpliceAll(p.Text, splices))
	after, err := d.Links(r.Path, out)
	if err != nil {
		return nil, unsafeEdit(err)
	}
	wanted := slices.DeleteFunc(slices.Clone(r.Targets), func(target string) bool { return target == "" })
	if !slices.EqualFunc(after, wanted, func(l Link, target string) bool { return l.Target == target }) {
		return nil, unsafeEdit(errors.New("a link cannot hold its new target"))
	}
	return out, nil
}

// relinkEntry changes just the targets where YAML allows, and else the whole value.
func (d *Dialect) relinkEntry(e linkEntry, links []foundLink, targets []string) []source.Splice {
	var splices []source.Splice
	content := front.Content{List: e.kind != ParentLink, KeepScalar: true, Typed: d.ids.areBareNumbers()}
	inPlace := true
	for i, written := range e.written() {
		l := links[i]
		target := targets[i]
		if target != "" {
			content.Values = append(content.Values, strings.Replace(written, l.Target, target, 1))
		}
		if target != l.Target {
			splices = append(splices, source.Splice{From: l.from, To: l.to, With: target})
			inPlace = inPlace && !l.inexact && needsNoQuotes(target)
		}
	}
	if inPlace {
		return splices
	}
	block := &e.region.Block
	edited := block.Remove(e.Entry)
	if content.List || len(content.Values) > 0 {
		edited = block.Replace(e.Entry, content)
	}
	entry := edited[e.Start : len(edited)-len(block.Text[e.End:])]
	return []source.Splice{{From: e.region.Start + e.Start, To: e.region.Start + e.End, With: entry}}
}

func needsNoQuotes(s string) bool {
	if s == "" || strings.EqualFold(s, "null") || strings.HasSuffix(s, ":") {
		return false
	}
	return !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/:", r)
	})
}
