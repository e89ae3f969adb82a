package pages

import (
	"context"
	"slices"
	"strings"

	"pullwork/markdown"
)

// A Blocker is an item that a plan expected to change the code.
type Blocker struct{ ID, Path string }

// ChangedOnlyBy returns those of files that, between base and tip, only the
// blockers' commits changed. A blocker's commits are the first-parent commit in
// which its page became finished, with all that it merged, and those with the
// trailer "Work-Item: <its id>", with all that they merged.
func (h *History) ChangedOnlyBy(ctx context.Context, base, tip string, files []string, blockers []Blocker, finished func(markdown.Item) bool) ([]string, error) {
	if len(files) == 0 || len(blockers) == 0 {
		return nil, nil
	}
	if err := h.store.Pin(ctx, &base, &tip); err != nil {
		return nil, err
	}
	ahead, err := h.spans.span(ctx, base, tip)
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	finishing := map[string]bool{}
	for _, blocker := range blockers {
		ids[h.dialect.Key(blocker.ID)] = true
		if err := h.noteFinishing(ctx, ahead, blocker, finished, finishing); err != nil {
			return nil, err
		}
	}
	theirs := func(commit string) bool {
		return finishing[ahead.landingOf(commit)] ||
			slices.ContainsFunc(ahead.trailersOf(commit), func(value string) bool { return h.namesAny(value, ids) })
	}
	only := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !ahead.changedOnlyBy(file, theirs) })
	if len(only) == 0 {
		return nil, nil
	}
	// A base that is no ancestor of the tip has changes of its own.
	behind, err := h.spans.span(ctx, tip, base)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(only, func(file string) bool { return len(behind.changing(file)) > 0 }), nil
}

// namesAny reports whether a trailer's value is one of ids, or lists one.
func (h *History) namesAny(value string, ids map[string]bool) bool {
	return slices.ContainsFunc(append(strings.Split(value, ","), value), func(name string) bool {
		return ids[h.dialect.Key(strings.TrimPrefix(strings.TrimSpace(name), "kiwi:"))]
	})
}

// noteFinishing adds to commits those of the span in which the blocker became finished.
func (h *History) noteFinishing(ctx context.Context, s *span, blocker Blocker, finished func(markdown.Item) bool, commits map[string]bool) error {
	log, err := h.logs.wholeLog(ctx, s.tip)
	if err != nil {
		return err
	}
	path := blocker.Path
	if at := log.newest[path]; at == 0 || log.changes[at-1].After == "" {
		if page, found, err := h.PageAt(ctx, s.tip, path, blocker.ID); err != nil {
			return err
		} else if found {
			path = page.Path
		}
	}
	edits, err := h.edits(ctx, log, path, func(commit string) bool { return s.commits[commit] != nil })
	if err != nil {
		return err
	}
	for _, e := range edits {
		if e.after.blob == "" {
			continue
		}
		versions := []version{e.after, e.before}
		if e.before.blob == "" {
			versions = versions[:1]
		}
		pages, err := h.trees.pages(ctx, versions)
		if err != nil {
			return err
		}
		done := func(i int) bool { return i < len(pages) && pages[i].Problem == nil && finished(pages[i].Item) }
		if done(0) && !done(1) {
			commits[e.commit] = true
		}
	}
	return nil
}

// changedOnlyBy reports whether all changes to a file are in commits that theirs accepts.
func (s *span) changedOnlyBy(file string, theirs func(commit string) bool) bool {
	own := 0
	merges := 0
	for _, commit := range s.changing(file) {
		switch {
		case theirs(commit):
			own++
		case len(s.commits[commit].Parents) > 1:
			merges++
		default:
			return false
		}
	}
	// Joining two of their changes makes a file differ from both parents, though
	// the merge added nothing.
	return own > merges
}
