package pages

import (
	"context"
	"slices"
)

// A view is the three-way comparison behind a [Board].
type view struct {
	history         *History
	head, fork, tip string // any may be empty
	rows            []row  // by path
}

// A row is one path: its working file, its version at the fork point and its
// version on the target. Any two may be nil.
type row struct {
	path         string
	work         *workFile
	base, theirs *version
	source       Source
	hidden       bool
}

func (v *view) compare(ctx context.Context, files []workFile) error {
	h := v.history
	if v.tip != "" {
		var err error
		_, v.head, err = h.repo.Head(ctx)
		if err != nil {
			return err
		}
	}
	// With no fork point, every difference counts as a change on both sides.
	if v.head != "" {
		var err error
		v.fork, err = h.graph.MergeBase(ctx, v.head, v.tip)
		if err != nil {
			return err
		}
	}
	base, err := h.trees.listing(ctx, v.fork)
	if err != nil {
		return err
	}
	theirs, err := h.trees.listing(ctx, v.tip)
	if err != nil {
		return err
	}
	v.rows = join(files, base, theirs)
	if err := v.explainAbsences(ctx, files); err != nil {
		return err
	}
	for i := range v.rows {
		v.rows[i].classify()
	}
	if v.fork != v.tip {
		v.forgetMerged(ctx)
		v.pairRenames(ctx)
	}
	return nil
}

func join(files []workFile, base, theirs listing) []row {
	rows := make([]row, 0, max(len(files), len(theirs))+64)
	take := func(l *listing, path string) (v *version) {
		if len(*l) > 0 && (*l)[0].path == path {
			v = &(*l)[0]
			*l = (*l)[1:]
		}
		return v
	}
	for len(files)+len(base)+len(theirs) > 0 {
		var r row
		if len(files) > 0 {
			r.path = files[0].path
		}
		for _, l := range [...]listing{base, theirs} {
			if len(l) > 0 && (r.path == "" || l[0].path < r.path) {
				r.path = l[0].path
			}
		}
		if len(files) > 0 && files[0].path == r.path {
			r.work = &files[0]
			files = files[1:]
		}
		r.base = take(&base, r.path)
		r.theirs = take(&theirs, r.path)
		rows = append(rows, r)
	}
	return rows
}

// holds reports whether the worktree has exactly this version, or like it none.
func (r *row) holds(v *version) bool {
	if r.work == nil || v == nil {
		return r.work == nil && v == nil
	}
	return r.work.is(v.blob)
}

// sameBlob reports whether two versions have the same content, or are both absent.
func sameBlob(a, b *version) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.blob == b.blob
}

// mayBeRenamed reports whether a page of the fork point is gone from both sides, or is
// gone from one and changed on the other.
func (r *row) mayBeRenamed() bool {
	goneFromBoth := r.work == nil && r.theirs == nil
	goneFromOne := r.work == nil || r.theirs == nil
	return goneFromBoth || goneFromOne && r.source == Both
}

func (r *row) classify() {
	switch {
	case r.holds(r.theirs):
		r.source = Same
		r.hidden = r.work == nil
	case r.holds(r.base):
		r.source = Behind
		r.hidden = r.theirs == nil
	case sameBlob(r.base, r.theirs):
		r.source = Here
		r.hidden = r.work == nil
	default:
		r.source = Both
	}
}

// forgetMerged finds the changes that this branch committed and the target has
// since had, by a squash merge or a rebase, and moved on from. They are no longer
// this branch's own: a page that it added and the target then deleted is gone.
func (v *view) forgetMerged(ctx context.Context) {
	own := func(r row) bool {
		return r.work != nil && (r.source == Both || r.source == Here)
	}
	if v.fork == "" || v.fork == v.head || !slices.ContainsFunc(v.rows, own) {
		return
	}
	// Without either, such pages stay changed on both sides, which offers no more.
	committed, err := v.history.trees.listing(ctx, v.head)
	if err != nil {
		return
	}
	log, err := v.history.logs.rangeLog(ctx, v.fork, v.tip)
	if err != nil {
		return
	}
	for i := range v.rows {
		r := &v.rows[i]
		if !own(*r) {
			continue
		}
		if mine, _ := committed.find(r.path); r.work.is(mine.blob) {
			for at := log.newest[r.path]; at > 0; at = log.older[at-1] {
				if log.changes[at-1].After == mine.blob {
					r.base = &mine
					r.classify()
				}
			}
		}
	}
}

// pairRenames makes one item of a page that one side renamed and the other
// edited, deleted or renamed otherwise. The id tells a rename.
func (v *view) pairRenames(ctx context.Context) {
	var orphans, addedHere, addedThere []*row
	for i := range v.rows {
		switch r := &v.rows[i]; {
		case r.base == nil && r.theirs == nil:
			addedHere = append(addedHere, r)
		case r.base == nil && r.work == nil:
			addedThere = append(addedThere, r)
		case r.base != nil && r.mayBeRenamed():
			orphans = append(orphans, r)
		}
	}
	if len(orphans) == 0 || len(addedHere)+len(addedThere) == 0 {
		return
	}
	var versions []version
	for _, r := range addedThere {
		versions = append(versions, *r.theirs)
	}
	for _, r := range orphans {
		versions = append(versions, *r.base)
	}
	parses := v.history.trees.parseOrExplain(ctx, versions)
	key := func(encoded parse) string { return v.history.dialect.Key(encoded.id()) }
	here := map[string]*row{}
	there := map[string]*row{}
	for _, r := range addedHere {
		here[key(r.work.parse)] = r
	}
	for _, r := range addedThere {
		there[key(parses[r.path])] = r
	}
	for _, r := range orphans {
		id := key(parses[r.path])
		mine := r
		theirs := r
		if r.work == nil {
			mine = here[id]
			delete(here, id)
		}
		if r.theirs == nil {
			theirs = there[id]
			delete(there, id)
		}
		switch {
		case mine != nil && theirs != nil:
			mine.source = Both
			mine.theirs = theirs.theirs
			theirs.hidden = true
		case mine != nil:
			mine.source = Both
		case theirs != nil:
			theirs.source = Both
		}
	}
}
