package queue

import (
	"slices"

	"pullwork/cmd/internal/work/backlog"
)

// Company is the other finished work that a landing of one item, by name, depends on or brings with it.
type Company struct {
	// With lands too, if it passes: the rest of the item's branch, and of its stack.
	With []Companion `json:"with"`
	// WaitsFor is beneath the item and cannot land now, so neither can the item.
	WaitsFor []Companion `json:"waits_for"`
}

// A Companion is one item of a [Company].
type Companion struct {
	ID string `json:"id"`
	// Path is empty for an item whose page only its branch has.
	Path  string `json:"path,omitempty"`
	Title string `json:"title"`
	// Commit is the last that its agent made. It stays the same when a landing rebuilds the branch.
	Commit string `json:"commit,omitempty"`
}

// companyOf is the company of one of w's items. kept has the work that no landing takes unless it is named.
func companyOf(w *Work, id string, works []*Work, kept map[*Work]bool) Company {
	company := Company{With: []Companion{}, WaitsFor: []Companion{}}
	for _, unfinished := range w.unfinished {
		company.WaitsFor = append(company.WaitsFor, companion(w.view, unfinished))
	}
	for _, below := range w.Beneath {
		if kept[below] {
			company.WaitsFor = append(company.WaitsFor, below.companions()...)
		}
	}
	if len(company.WaitsFor) > 0 {
		return company
	}
	stack := stackOf(w, works)
	stays := func(part *Work) bool { return part != w && kept[part] }
	for _, other := range works {
		if slices.Contains(stack, other) && !stays(other) && !slices.ContainsFunc(other.Beneath, stays) {
			company.With = append(company.With, other.companions()...)
		}
	}
	company.With = slices.DeleteFunc(company.With, func(c Companion) bool { return c.ID == id })
	return company
}

func (w *Work) companions() (all []Companion) {
	for _, id := range w.IDs() {
		c := companion(w.view, id)
		c.Commit = w.Original()
		all = append(all, c)
	}
	return all
}

func companion(v *backlog.View, id string) Companion {
	items := v.Graph.WithID(id)
	if len(items) == 0 {
		return Companion{ID: id}
	}
	page := v.Page(items[0])
	return Companion{ID: id, Path: page.Path, Title: page.Item.Title}
}

// commitOf is the commit at which the company has the work of w, or "" if it lacks that work.
func (c *Company) commitOf(w *Work) string {
	at := slices.IndexFunc(c.With, func(other Companion) bool { return slices.Contains(w.IDs(), other.ID) })
	if at < 0 {
		return ""
	}
	return c.With[at].Commit
}
