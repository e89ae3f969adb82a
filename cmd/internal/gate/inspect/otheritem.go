package inspect

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// A boardEdit judges what the work does to the items that the target has.
type boardEdit struct {
	*inspection
	// renamed has the link keys of the pages that have moved, whose links had to follow.
	renamed map[string]bool
	// closed has the paths of those that the work finishes.
	closed map[string]bool
}

func (in *inspection) otherItems(context.Context) ([]selection.Finding, error) {
	if in.central() {
		return nil, nil
	}
	fates := in.fates()
	b := boardEdit{inspection: in, renamed: map[string]bool{}, closed: map[string]bool{}}
	for _, f := range fates {
		if f.now != nil && f.now.path != f.old.path {
			b.renamed[in.linkKey(f.old.path)] = true
			b.renamed[in.linkKey(f.old.item.ID)] = true
		}
		b.closed[f.old.path] = f.now != nil && f.now.status().Finished()
	}
	var found evidence
	for _, f := range fates {
		if harm := b.harm(f); harm != "" {
			found.add(harm, f.old.path)
		}
	}
	for _, edit := range in.diff.summedUp {
		if !b.isOwn(edit.old) && !b.hasFinish(edit.old) {
			summary := dialectOf(in.v).SummaryOf(edit.old.path)
			found.add("closes "+edit.old.item.ID+", by adding "+summary+", which has to be deleted", summary)
		}
	}
	return found.finding(selection.OtherItem, "it ", "Work may tick its own criteria, add notes and add pages, and must leave the rest of the board as it is. "+
		"Bring each page back with "+in.restoreAdvice()+", and commit. If one is your own, finish it again. If you think that a page is wrong, say so in your summary."), nil
}

// harm says what is wrong with an edit, or is "".
func (b boardEdit) harm(f fate) string {
	id := f.old.item.ID
	own := b.isOwn(f.old)
	finishedApart := !own && b.hasFinish(f.old)
	switch {
	case finishedApart, own && f.now == nil:
		return "" // it lands by its own record, and a deletion only when a person names it
	case f.now == nil:
		return "deletes " + id
	case f.old.unreadable:
		return ""
	case f.now.unreadable:
		return "makes " + id + " unreadable"
	case own:
		return b.loosens(f)
	case f.merged && f.now.status().Delivered() && !f.old.status().Delivered():
		return "closes " + id + ", by merging it into " + f.now.item.ID
	case f.merged:
		return b.loosens(f)
	}
	if harm := b.changesStatus(f); harm != "" || f.old.status().Finished() {
		return harm
	}
	return cmp.Or(b.loosens(f), b.rewrites(f))
}

// hasFinish reports whether an item was finished, or taken, on a branch that this one was made from.
func (b boardEdit) hasFinish(p *page) bool {
	return slices.ContainsFunc(b.v.Ledger.Records(), func(record *selection.Record) bool {
		if !b.isPageOf(record, p) {
			return false
		}
		if record.Merge == nil { // its holder may have closed the page by hand
			return b.v.Unlanded(record) != nil
		}
		// The record of work that has landed stays for a while, and excuses nothing.
		return !record.Merge.ShownBy(p.status())
	})
}

func (b boardEdit) changesStatus(f fate) string {
	id := f.old.item.ID
	old := f.old.status()
	now := f.now.status()
	switch {
	case old.Finished() && now.Finished():
	case old.Delivered() && !now.Delivered(), old.Finished():
		return "reopens " + id
	case now.Delivered() && now != old:
		if !b.isBookkeeping(f) {
			return "closes " + id
		}
	case b.isOffered(f.old) && !b.isOffered(f.now):
		return "parks " + id
	}
	return ""
}

func (b boardEdit) isOffered(p *page) bool {
	return p.status().Startable() && !backlog.RuleItem(b.v.WS, &pages.Page{Item: p.item}).Parked
}

// isBookkeeping reports whether an item is done with the work's own: as a child with no open
// criterion, or as a parent whose children are then all finished and which has no command to pass.
func (b boardEdit) isBookkeeping(f fate) bool {
	i, listed := b.v.IndexOf(f.old.path)
	if !listed || f.now.status() != selection.Done || len(f.old.item.Verify) > 0 {
		return false
	}
	isOwn := func(i int) bool { return b.isOwn(&page{path: b.v.Page(i).Path, item: b.v.Page(i).Item}) }
	if parent, ok := b.v.Graph.Parent(i); ok && isOwn(parent) {
		return len(f.now.demand.Open) == 0
	}
	children := b.v.Graph.Children(i)
	open := slices.ContainsFunc(children, func(child int) bool { return !b.v.Graph.Finished(child) && !b.closed[b.v.Page(child).Path] })
	return slices.ContainsFunc(children, isOwn) && !open
}

// loosens finds what makes an item easier to pass or dearer, which not even its own work may do.
func (b boardEdit) loosens(f fate) string {
	id := f.old.item.ID
	lost := slices.DeleteFunc(missingFrom(f.now.demand.Criteria, f.old.demand.Criteria), func(old string) bool {
		return slices.ContainsFunc(f.now.demand.Criteria, func(now string) bool { return annotates(old, now) })
	})
	if len(lost) > 0 {
		return "removes or rewrites criteria of " + id + ": " + quoted(lost)
	}
	if lost := missingFrom(f.now.item.Verify, f.old.item.Verify); len(lost) > 0 {
		return "removes or rewrites the verify of " + id + ": " + quoted(lost)
	}
	if model := backlog.ModelOf(&f.now.item); !f.merged && model != backlog.ModelOf(&f.old.item) {
		return "changes the model of " + id
	}
	wider := slices.DeleteFunc(missingFrom(scopeOf(&f.old.item), scopeOf(&f.now.item)), func(entry string) bool {
		return f.merged || !checkfiles.ReachesProtected(entry, b.commands.Protect)
	})
	if len(wider) > 0 {
		return "widens the scope of " + id + " to " + some(wider) + ", which is protected"
	}
	return ""
}

var excuse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:not?|never|skip\w*|n/a|later|optional|unless|except|defer\w*|drop\w*|obsolete|only|todo|part\w*|if|or|out of scope)\b|n't`)
})

// annotates reports whether a criterion only gained a remark, such as where it is met, that takes nothing back.
func annotates(old, now string) bool {
	remark, kept := strings.CutPrefix(now, old)
	apart := strings.IndexAny(remark, " :.") == 0
	return kept && apart && !excuse().MatchString(remark)
}

// rewrites finds another item's text or blockers taken away. Adding to them is fine.
func (b boardEdit) rewrites(f fate) string {
	id := f.old.item.ID
	if lost := slices.Concat(b.lostLinks(f, f.old.item.BlockedBy, f.now.item.BlockedBy), b.lostLinks(f, f.old.item.Blocks, f.now.item.Blocks)); len(lost) > 0 {
		return "removes the dependency between " + id + " and " + some(lost)
	}
	oldTitle := statedTitle(f.old.path, &f.old.item)
	retitled := oldTitle != "" && oldTitle != f.now.item.Title
	if retitled || !keepsWords(f.old.demand.Words, f.now.demand.Words) {
		return "removes or rewrites text of " + id
	}
	return ""
}

// lostLinks leaves out those to an item that has moved or is finished.
func (b boardEdit) lostLinks(f fate, old, now []string) []string {
	kept := map[string]bool{}
	for _, name := range now {
		kept[b.linkKey(name)] = true
	}
	return slices.DeleteFunc(slices.Clone(old), func(name string) bool {
		open := slices.ContainsFunc(b.v.Graph.FindLink(name, f.old.path), func(i int) bool {
			return !b.v.Graph.Finished(i) && !b.closed[b.v.Page(i).Path] && !b.renamed[b.linkKey(b.v.Page(i).Path)]
		})
		return kept[b.linkKey(name)] || !open
	})
}

// keepsWords reports whether now has all the old words, in their order.
func keepsWords(old, now []string) bool {
	for _, word := range now {
		if len(old) > 0 && old[0] == word {
			old = old[1:]
		}
	}
	return len(old) == 0
}
