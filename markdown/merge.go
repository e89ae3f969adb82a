package markdown

import (
	"slices"
	"strings"

	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/prose"
	"pullwork/markdown/internal/wording"
)

// Merge returns the page into with the page from joined to it, both relinked.
// It gains from's blockers, what from blocks, its labels, scope, expected files
// and commands, and its parent if it has none. From's body follows its own under a
// heading. From's front matter, and each line of its own that had to change,
// are kept there as they were, in a code block.
func (d *Dialect) Merge(into, from Rewrite) ([]byte, error) {
	data, err := d.Relink(into)
	if err != nil {
		return nil, err
	}
	other, err := d.Relink(from)
	if err != nil {
		return nil, err
	}
	before, err := d.Parse(into.Path, data)
	if err != nil {
		return nil, err
	}
	joined, err := d.Parse(from.Path, other)
	if err != nil {
		return nil, err
	}
	// All four have just been read.
	ours, _ := page.Open(data, d.keys)
	theirs, _ := page.Open(other, d.keys)
	oursBefore, _ := page.Open(into.Data, d.keys)
	theirsBefore, _ := page.Open(from.Data, d.keys)
	if err := link.CheckLabels(ours.Text[ours.Body:], theirs.Text[theirs.Body:]); err != nil {
		return nil, err
	}
	for _, e := range d.unions(&ours, &theirs, &before, &joined) {
		data, err = d.keyEditor.apply(data, e)
		if err != nil {
			return nil, unsafeEdit(err)
		}
	}
	ours, _ = page.Open(data, d.keys)
	kept := theirsBefore.KeyLines()
	if replaced := missingLines(oursBefore.KeyLines(), ours.KeyLines()); replaced != "" {
		kept += "# Replaced in this page's front matter:\n" + replaced
	}
	data = ours.AppendSection(prose.MergedFrom+wording.NoComments(wording.OneLine(joined.ID)), kept, theirs.Prose())
	after, err := d.Parse(into.Path, data)
	if err != nil {
		return nil, unsafeEdit(err)
	}
	if after.Title != before.Title { // it had none, and would take the new heading
		return d.Set(into.Path, data, Change{Key: "title", Values: []string{before.Title}})
	}
	return data, nil
}

// unions returns the edits that give one page's keys the other's values too.
func (d *Dialect) unions(ours, theirs *page.Page, our, their *Item) []edit {
	written := func(p *page.Page, kind LinkKind) (links []string) {
		for _, entry := range d.linkEntries(p) {
			if entry.kind == kind {
				links = append(links, entry.written()...)
			}
		}
		return links
	}
	var edits []edit
	add := func(k neutral.Key, own, more []string) {
		all := slices.Clone(own)
		for _, value := range more {
			if !slices.Contains(all, value) {
				all = append(all, value)
			}
		}
		if len(all) > len(own) {
			edits = append(edits, d.translator.newEdit(k, all...))
		}
	}
	blockers := func(p *page.Page, item *Item) []string {
		if links := written(p, BlockedByLink); links != nil {
			return links
		}
		// The body's own list still names the other page, which is now this one.
		return slices.DeleteFunc(slices.Clone(item.BlockedBy), func(name string) bool { return d.Key(name) == d.Key(our.ID) })
	}
	add(neutral.KeyBlockedBy, blockers(ours, our), blockers(theirs, their))
	add(neutral.KeyBlocks, written(ours, BlocksLink), written(theirs, BlocksLink))
	if parent := written(theirs, ParentLink); our.Parent == "" && parent != nil {
		add(neutral.KeyParent, nil, parent[:1])
	}
	add(neutral.KeyLabels, our.Labels, their.Labels)
	add(neutral.KeyVerify, our.Verify, their.Verify)
	add(neutral.KeyScope, our.Scope, their.Scope)
	switch { // with no expected files, the scope stands for them
	case our.Expected != nil && their.Expected == nil:
		add(neutral.KeyExpected, our.Expected, their.Scope)
	case our.Expected == nil && their.Expected != nil:
		add(neutral.KeyExpected, nil, slices.Concat(our.Scope, their.Expected))
	default:
		add(neutral.KeyExpected, our.Expected, their.Expected)
	}
	return edits
}

func missingLines(before, after string) string {
	present := map[string]bool{}
	for line := range strings.Lines(after) {
		present[line] = true
	}
	var missing strings.Builder
	for line := range strings.Lines(before) {
		if !present[line] {
			missing.WriteString(line)
		}
	}
	return missing.String()
}
