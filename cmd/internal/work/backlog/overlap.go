package backlog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/selection"
)

// otherWork is work that another item could collide with: a live claim of another
// actor, or finished or returned work that has not landed.
type otherWork struct {
	record *selection.Record
	holder selection.Holder
	live   bool
	// expected are the files of its plan, and changed those that it is known to have changed.
	expected, changed []string
	// looked is set once changed has its worktree's uncommitted files too.
	looked bool
	// worktree is nil until it has been looked for. A command may ask about thousands of items.
	worktree *string
}

// others are all of it. A number in an index is a place in the list.
type others struct {
	list           []*otherWork
	live, unlanded selection.Overlap
	// redoing is set if some of it was returned for a conflict.
	redoing bool
	// widened is set once the indexes may have files that are neither planned nor committed.
	widened bool
	// dirty has what each look into a worktree found.
	dirty map[look]*[]string
}

func (o *others) index(at int, files []string) {
	if o.list[at].live {
		o.live.Add(at, files)
	} else {
		o.unlanded.Add(at, files)
	}
}

func othersOf(v *View) *others {
	if v.others == nil {
		v.others = &others{dirty: map[look]*[]string{}}
		committed := map[selection.Holder][]string{}
		for _, record := range v.Ledger.Records() {
			if w := workOf(v, record); w != nil {
				place := selection.Holder{Branch: w.holder.Branch, Clone: w.holder.Clone}
				if _, known := committed[place]; !known {
					committed[place] = v.committed(record, place)
				}
				w.changed = committed[place]
				v.others.add(w)
			}
		}
	}
	return v.others
}

// committed returns the files that a record's work has changed at a place.
func (v *View) committed(record *selection.Record, place selection.Holder) []string {
	if v.common == nil {
		return v.Inspector.Committed(record, place)
	}
	files, known := v.common.committed[record]
	if !known {
		files = v.Inspector.Committed(record, place)
		v.common.committed[record] = files
	}
	return files
}

// ForgetUncommitted has the view rank as it did before it looked into anybody's worktree, which is how a pass ranks.
func (v *View) ForgetUncommitted() {
	if v.others != nil && v.others.widened {
		v.others = nil
	}
}

func (o *others) add(w *otherWork) {
	o.list = append(o.list, w)
	o.redoing = o.redoing || w.record.Conflicted()
	o.index(len(o.list)-1, slices.Concat(w.expected, w.changed))
}

// workOf is nil for a record that nothing can collide with. Work that the caller
// would build on, on its own branch, is no other's.
func workOf(v *View, record *selection.Record) *otherWork {
	w := &otherWork{record: record, live: record.Excludes(v.Caller, v.Now)}
	i, listed := v.ItemOf[record]
	if listed {
		w.expected = ExpectedFiles(&v.Page(i).Item)
	} else if record.Item == "" {
		w.expected = []string{record.Path}
	}
	if w.live {
		w.holder = record.Lease.Holder
		return w
	}
	if !listed || record.Merge == nil && record.Returned() == nil {
		return nil
	}
	switch st := v.State(i); {
	case st.Phase == selection.PhaseFinished && st.Unlanded != nil:
		w.holder = st.Unlanded.Holder
	case !st.Leased() && record.Returned() != nil && record.Failure() == "" && v.Graph.Ready(i):
		w.holder = record.Return.Holder
	}
	if !v.Inspector.OwnBranch(w.holder) || w.holder.Worktree == v.WS.Repo.Root && !v.WS.InOtherClone(w.holder) {
		return nil
	}
	return w
}

// NoteClaims takes in the live claims of a later ledger that the view has not seen.
// It reports whether one overlaps any of items, which then have to be ranked anew.
func NoteClaims(v *View, ledger *gitstore.Ledger, items []int) (overlap bool) {
	o := othersOf(v)
	for _, record := range ledger.Records() {
		i, listed := v.IndexOf(record.Path)
		heldByAnother := listed && record.Excludes(v.Caller, v.Now)
		isThis := func(w *otherWork) bool { return w.live && w.record.Path == record.Path }
		if !heldByAnother || slices.Contains(items, i) || slices.ContainsFunc(o.list, isThis) {
			continue
		}
		w := &otherWork{record: new(record.Clone()), holder: record.Lease.Holder, live: true, expected: ExpectedFiles(&v.Page(i).Item), looked: true}
		if record.Return != nil {
			w.changed = record.Return.Files
		}
		o.add(w)
		overlap = overlap || slices.ContainsFunc(items, func(i int) bool { return overlapping(v, i)[w] != nil })
	}
	return overlap
}

// FilesOf returns what work on item i will change, or has changed already.
func FilesOf(v *View, i int) []string {
	expected := ExpectedFiles(&v.Page(i).Item)
	if back := v.Records[i].Returned(); back != nil {
		return slices.Concat(expected, back.Files, v.Inspector.Committed(v.Records[i], back.Holder))
	}
	return expected
}

// overlapping returns the other work that overlaps item i, and in which of its files.
func overlapping(v *View, i int) map[*otherWork][]string {
	o := othersOf(v)
	files := FilesOf(v, i)
	found := map[*otherWork][]string{}
	for _, index := range []*selection.Overlap{&o.live, &o.unlanded} {
		for at, shared := range index.Claims(files) {
			w := o.list[at]
			builtTogether := v.stackedOn(v.Records[i], w.record) || v.sharesStack(i, w.record)
			if w.record != v.Records[i] && !builtTogether {
				found[w] = shared
			}
		}
	}
	return found
}

// overlaps is for ranking, where most items have no work of their own to leave out.
func overlaps(v *View, i int) (some, onlyUnlanded bool) {
	expected := ExpectedFiles(&v.Page(i).Item)
	if record := v.Records[i]; record != nil && !record.Lease.Live(v.Now) || v.stacked[i] != nil {
		onlyUnlanded = true
		for w := range overlapping(v, i) {
			some = true
			onlyUnlanded = onlyUnlanded && !w.live
		}
		return some, onlyUnlanded
	} else if len(expected) == 0 {
		return false, false
	}
	o := othersOf(v)
	live := o.live.Any(expected)
	return live || o.unlanded.Any(expected), !live
}

// A look is a search for uncommitted files in some folders of a worktree.
type look struct{ worktree, folders string }

// lookInWorktrees adds the files that others have changed and not committed. With
// a scope it looks only there, which is quicker, and has to look again for other folders.
// It is advice, so a worktree that cannot be examined is left out.
func lookInWorktrees(v *View, scope []string) {
	o := othersOf(v)
	o.widened = true
	folders := selection.Folders(scope)
	dirty := o.dirty
	if v.common != nil {
		dirty = v.common.dirty
	}
	into := func(worktree string) look { return look{worktree, strings.Join(folders, "\x00")} }
	var statuses errgroup.Group
	statuses.SetLimit(4)
	places := make([]string, len(o.list))
	for at, w := range o.list {
		if w.looked {
			continue
		}
		if w.worktree == nil {
			w.worktree = new(v.Inspector.Locate(w.holder).Worktree.Path)
		}
		path := *w.worktree
		places[at] = path
		w.looked = scope == nil
		if path != "" && dirty[into(path)] == nil {
			files := new([]string)
			dirty[into(path)] = files
			statuses.Go(func() error {
				*files, _ = v.WS.Repo.Dirty(v.Ctx, path, folders...)
				return nil
			})
		}
	}
	_ = statuses.Wait() // none returns an error
	for at, path := range places {
		if path != "" {
			o.index(at, slices.DeleteFunc(slices.Clone(*dirty[into(path)]), func(file string) bool {
				return v.WS.Board.IsPage(file) || strings.HasPrefix(file, ".kiwi/")
			}))
		}
	}
}

// conflictsOf returns the other work that expects to change, or has changed, files
// that item i expects to change.
func conflictsOf(v *View, i int) []api.Conflict {
	conflicts := []api.Conflict{}
	files := FilesOf(v, i)
	if len(files) == 0 {
		return conflicts
	}
	lookInWorktrees(v, files)
	found := overlapping(v, i)
	for _, w := range othersOf(v).list {
		if shared := found[w]; shared != nil {
			conflicts = append(conflicts, api.Conflict{Path: w.record.Path, Actor: w.holder.Actor, Files: slices.Sorted(slices.Values(shared))})
		}
	}
	return conflicts
}

// overlapSkip says what item i has to wait for, or nil. Work that was returned for a
// conflict is redone with nothing that overlaps it under way, so that it conflicts once.
func overlapSkip(v *View, i int, req *api.NextRequest) *api.Skip {
	waits := req.NoOverlap || v.WS.Config.Overlap == config.OverlapWait
	own := v.Records[i].Returned() != nil
	redone := v.Records[i].Conflicted()
	named := len(req.Items) > 0
	switch {
	case req.Resume, req.Force, named && !waits, len(FilesOf(v, i)) == 0:
		return nil
	case waits, redone, othersOf(v).redoing, len(req.Job.Contested) > 0:
		lookInWorktrees(v, nil)
	case req.Job.Crowd == 0:
		return nil
	}
	found := overlapping(v, i)
	crowd := map[string]int{}
	for _, w := range othersOf(v).list {
		files := found[w]
		crowded := func() (full bool) {
			for _, file := range files {
				if slices.Contains(w.changed, file) || namesOneFile(file) {
					crowd[file]++
					full = full || crowd[file] == req.Job.Crowd
				}
			}
			return full
		}
		// Returned work does not wait for other returned work, which waits for it in turn.
		// Nor does anything wait unasked for what only a person will land.
		switch finished := w.record.Merge != nil && !w.live; {
		case files == nil, own && !w.live && !finished:
			continue
		case !waits && finished && !w.record.Merge.LandsByItself(), !waits && w.live && selection.IsPerson(w.holder.Actor):
			continue
		case finished && len(v.BuiltOn(w.record)) > 0 && (own || !waits): // what is beneath it may wait for this, or for a person
			continue
		case waits, redone, w.record.Conflicted(), len(selection.Intersect(files, req.Job.Contested)) > 0, crowded():
			name := cmp.Or(w.record.ID, w.record.Path)
			return &api.Skip{
				ID: v.ID(i), Reason: api.ReasonOverlap, Message: "it overlaps " + name + " in " + plain.Some(files, 2),
				Hint: api.Advise("it is offered once %s has landed; see %s", api.Text(name), api.Run("land")),
			}
		}
	}
	return nil
}

// namesOneFile reports whether an entry of a plan's scope is plainly no folder and no glob.
func namesOneFile(entry string) bool {
	return path.Ext(entry) != "" && !strings.ContainsAny(entry, "*?[{")
}
