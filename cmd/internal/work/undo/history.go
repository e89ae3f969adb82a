package undo

import (
	"slices"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// A history says which of the target's commits are whose work.
type history struct {
	v   *backlog.View
	git landing.Worktree
	// steps are newest first, and so are those that name each item, by its key.
	steps  []*step
	naming map[string][]*step
	bySHA  map[string]*step
}

// readHistory reads the view's target. It returns a view that lists the named items and all that landed after them.
func readHistory(v *backlog.View, names []string) (*backlog.View, *history, error) {
	h := &history{v: v, git: landing.Worktree(v.WS.Repo.Root), naming: map[string][]*step{}, bySHA: map[string]*step{}}
	nodes, err := h.git.Ancestry(v.Ctx, v.Target.SHA)
	if err != nil {
		return nil, nil, err
	}
	h.steps = stepsOf(nodes, v.Target.SHA, v.Target.Branch, progress.NotedMerges(v.WS.Repo))
	for _, s := range h.steps {
		h.bySHA[s.SHA] = s
		for _, id := range slices.Concat(s.items, s.Undone) {
			key := v.WS.Board.Key(id)
			h.naming[key] = slices.Compact(append(h.naming[key], s))
		}
	}
	if fetched, ok := v.WS.Board.(board.Fetched); ok {
		fetched.Expire(v.Ctx)
		err = h.listClosed(names)
	}
	return h.v, h, err
}

// listClosed adds to the view what a board on a server leaves out, since it was closed long ago.
func (h *history) listClosed(names []string) error {
	if err := h.list(names); err != nil {
		return err
	}
	var later []string
	for _, name := range names {
		i, err := h.v.Find(name)
		if err != nil {
			return err
		}
		if own := h.naming[h.v.Key(i).Item]; len(own) > 0 {
			for _, s := range h.steps[:own[len(own)-1].age+1] {
				later = append(later, s.items...)
			}
		}
	}
	slices.Sort(later)
	return h.list(slices.DeleteFunc(slices.Compact(later), func(id string) bool { return len(h.v.Graph.WithID(id)) > 0 }))
}

func (h *history) list(names []string) (err error) {
	v := h.v
	if err := backlog.ReadLive(v.Ctx, v.WS, names...); err != nil {
		return err
	}
	h.v, err = backlog.ReadAt(v.Ctx, v.WS, v.Ledger, v.Target)
	return err
}

// undoes reports whether a step took an item back.
func (h *history) undoes(s *step, record *selection.Record) bool {
	return slices.ContainsFunc(s.Undone, func(id string) bool { return h.v.WS.Board.Key(id) == record.Item })
}

// workOn returns the steps with an item's work, newest first, from the one of that age back to
// the undo that last took the item back. That is nil if there is none.
func (h *history) workOn(record *selection.Record, age int) (work []*step, undo *step, err error) {
	for _, s := range h.naming[record.Item] {
		if s.age < age {
			continue
		}
		if h.undoes(s, record) {
			undo = s
			break
		}
		work = append(work, s)
	}
	if h.v.Listing.Ignored || slices.ContainsFunc(work, func(s *step) bool { return s.landed }) {
		return work, undo, nil
	}
	// Work that was merged by hand may have no trailer, and is then known by the page that it closed.
	touching, err := h.git.Touching(h.v.Ctx, h.v.Target.SHA, record.Path)
	if err != nil {
		return nil, nil, err
	}
	for _, sha := range touching {
		s := h.bySHA[sha]
		if s == nil || slices.Contains(work, s) {
			continue
		}
		inRange := s.age >= age && (undo == nil || s.age < undo.age)
		if !inRange || !h.closes(s, record) {
			continue
		}
		code, _, err := h.changedBy(s)
		if err != nil {
			return nil, nil, err
		}
		if len(code) > 0 || s.landed {
			work = append(work, s)
		}
	}
	slices.SortFunc(work, byAge)
	return work, undo, nil
}

func byAge(a, b *step) int { return a.age - b.age }

// closes reports whether an item's page became done, or went into review, in a step.
func (h *history) closes(s *step, record *selection.Record) bool {
	in := h.v.Inspector
	return len(s.Parents) > 0 && showsWork(in.StatusAt(record, s.SHA)) && !showsWork(in.StatusAt(record, s.Parents[0]))
}

// showsWork reports whether a status says that the work was done.
func showsWork(status selection.Status) bool { return status == selection.Done || status.InReview() }

// changedBy returns the files that a step changed, in order: the pages, and the rest.
func (h *history) changedBy(s *step) (code, pages []string, err error) {
	if len(s.Parents) == 0 {
		return nil, nil, nil
	}
	files, err := h.git.Changed(h.v.Ctx, s.Parents[0], s.SHA)
	for _, path := range files {
		if h.isPage(path) {
			pages = append(pages, path)
		} else {
			code = append(code, path)
		}
	}
	return code, pages, err
}

func (h *history) isPage(path string) bool { return !h.v.Listing.Ignored && h.v.WS.Board.IsPage(path) }

// itemsIn returns the listed items whose work a step has: those that it names, and those that it closed.
func (h *history) itemsIn(s *step) ([]int, error) {
	var items []int
	for _, id := range s.items {
		if i, listed := h.find(id); listed {
			items = append(items, i)
		}
	}
	_, pages, err := h.changedBy(s)
	for _, path := range pages {
		if i, listed := h.v.IndexOf(path); listed && h.closes(s, backlog.RecordOf(h.v, i)) {
			items = append(items, i)
		}
	}
	slices.Sort(items)
	return slices.Compact(items), err
}

func (h *history) find(id string) (i int, listed bool) {
	if found := h.v.Graph.WithID(id); len(found) > 0 {
		return found[0], true
	}
	return 0, false
}
