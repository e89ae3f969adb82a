package pages

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pullwork/markdown"
)

// An ItemChange is one commit of an item's work, and some files that it changed.
type ItemChange struct {
	ID     string   `json:"id"`
	Commit string   `json:"commit"`
	Files  []string `json:"files"`
}

// ChangedByItems is [History.ChangedOnlyBy] for all items of the board at once. It
// also returns what each did to those files, by its first-parent commit, oldest
// first. named returns the id of the item that a name means, or "" for none. It is
// asked about a first-parent commit too, if that does not say whose it is.
func (h *History) ChangedByItems(
	ctx context.Context, base, tip string, files []string, named func(string) string, finished func(markdown.Item) bool,
) (only []string, changes []ItemChange, err error) {
	if err := h.store.Pin(ctx, &base, &tip); err != nil {
		return nil, nil, err
	}
	ahead, err := h.spans.span(ctx, base, tip)
	if err != nil {
		return nil, nil, err
	}
	behind, err := h.spans.span(ctx, tip, base) // a base that is no ancestor of the tip has changes of its own
	if err != nil {
		return nil, nil, err
	}
	itemOf := func(commit string) string {
		names := slices.Collect(strings.SplitSeq(strings.Join(ahead.trailersOf(commit), ","), ","))
		if id := firstNamed(slices.Concat(ahead.trailersOf(commit), names), named); id != "" {
			return id
		}
		landing := ahead.landingOf(commit)
		return firstNamed(append(slices.Clip(h.finishedIn(ctx, ahead, landing, finished)), landing), named)
	}
	type step struct{ id, landing string }
	changed := map[step][]string{}
	for _, file := range files {
		if ahead.changedOnlyBy(file, func(commit string) bool { return itemOf(commit) != "" }) && len(behind.changing(file)) == 0 {
			only = append(only, file)
		}
		for _, commit := range ahead.changing(file) {
			if at := (step{itemOf(commit), ahead.landingOf(commit)}); at.id != "" && !slices.Contains(changed[at], file) {
				changed[at] = append(changed[at], file)
			}
		}
	}
	for at, files := range changed {
		changes = append(changes, ItemChange{at.id, at.landing, files})
	}
	slices.SortFunc(changes, func(a, b ItemChange) int {
		return cmp.Or(ahead.places[a.Commit]-ahead.places[b.Commit], strings.Compare(a.ID, b.ID))
	})
	return only, changes, nil
}

func firstNamed(names []string, named func(string) string) string {
	for _, name := range names {
		if id := named(strings.TrimPrefix(strings.TrimSpace(name), "kiwi:")); id != "" {
			return id
		}
	}
	return ""
}

// finishedIn returns the ids of the pages that became finished in a first-parent
// commit of the span. A page that cannot be read does not count as finished.
func (h *History) finishedIn(ctx context.Context, s *span, commit string, finished func(markdown.Item) bool) []string {
	if ids, known := h.finishes[commit]; known {
		return ids
	}
	log, err := h.logs.wholeLog(ctx, s.tip)
	if err != nil {
		return nil
	}
	var ids []string
	for _, c := range log.changesIn(commit) {
		versions := []version{{path: c.Path, blob: c.After}, {path: c.Path, blob: c.Before}}
		// A page that is filed away as it is finished has another path before.
		if c.Before == "" {
			origin, _ := h.origin(ctx, log, edit{commit: commit, after: versions[0]})
			versions[1] = origin
		}
		if id := h.finishedID(ctx, versions[0], finished); id != "" && h.finishedID(ctx, versions[1], finished) == "" {
			ids = append(ids, id)
		}
	}
	h.finishes[commit] = ids
	return ids
}

// finishedID is the id of a version that is finished, and otherwise "".
func (h *History) finishedID(ctx context.Context, v version, finished func(markdown.Item) bool) string {
	if v.blob == "" {
		return ""
	}
	pages, err := h.trees.pages(ctx, []version{v})
	if err != nil || pages[0].Problem != nil || !finished(pages[0].Item) {
		return ""
	}
	return pages[0].Item.ID
}
