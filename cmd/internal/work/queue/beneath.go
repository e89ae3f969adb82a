package queue

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/selection"
)

// Stacked returns the record that knows what the work's branch was built on.
func (w *Work) Stacked() *selection.Record {
	var records []*selection.Record
	for _, it := range w.Items {
		records = append(records, it.Record)
	}
	return cmp.Or(selection.Stacked(records), records[0])
}

// Original is the work's commit as its agent made it. It differs from Tip once a landing has rebuilt the branch.
func (w *Work) Original() string { return w.Stacked().Submission.Stack.Original(w.Tip) }

// Stand is the footing that the work's branch is on.
func (w *Work) Stand() progress.Stand {
	record := w.Stacked()
	if len(record.Submission.Stack.Footings) == 0 {
		return progress.Stand{}
	}
	return w.view.Inspector.Stand(record, cmp.Or(w.Tip, w.findTip()))
}

// inStackOrder tells each piece of work what is beneath it, and moves that before it.
func inStackOrder(v *backlog.View, works []*Work) (ordered []*Work) {
	seen := map[*Work]bool{}
	var place func(w *Work)
	place = func(w *Work) {
		if seen[w] {
			return
		}
		seen[w] = true
		direct := w.findSupports(v, works)
		for _, below := range direct {
			place(below)
		}
		for _, earlier := range ordered {
			bears := func(below *Work) bool { return below == earlier || slices.Contains(below.Beneath, earlier) }
			if slices.ContainsFunc(direct, bears) {
				w.Beneath = append(w.Beneath, earlier)
			}
		}
		ordered = append(ordered, w)
	}
	for _, w := range works {
		place(w)
	}
	return ordered
}

// findSupports returns the other finished work that w was built on, and notes what became of the rest.
func (w *Work) findSupports(v *backlog.View, works []*Work) (beneath []*Work) {
	footing := w.Stand().Footing
	for _, id := range footing.IDs() {
		key := v.WS.Board.Key(id)
		has := func(other *Work) bool {
			return slices.ContainsFunc(other.Items, func(it Item) bool { return it.Record.Item == key })
		}
		at := slices.IndexFunc(works, has)
		switch fate := v.FateOf(footing, id); {
		case has(w), fate == backlog.SupportLanded:
		case fate == backlog.SupportWithdrawn:
			if footing.Needs(id) {
				w.Withdrawn = append(w.Withdrawn, id)
			}
		case at >= 0:
			beneath = append(beneath, works[at])
		default:
			w.unfinished = append(w.unfinished, id)
		}
	}
	return beneath
}

// isOn reports whether a record's finished work is beneath w.
func (w *Work) isOn(record *selection.Record) bool {
	return slices.ContainsFunc(w.Beneath, func(below *Work) bool { return below.Has(record) })
}

// unsupported finds work that w was built on, and that has gone back to an agent.
func (w *Work) unsupported() *Entry {
	if len(w.unfinished) == 0 {
		return nil
	}
	return Waits(api.ReasonStacked, "it is built on "+plain.Some(w.unfinished, 3)+", which has to be finished again first", "see %s", api.Run("show", w.unfinished[0]))
}

// startedEarly finds an open child or blocker that stacked work was not built on, as when a mend
// beneath it has filed one. Without the stack, its item would not have been started yet.
func (w *Work) startedEarly(v *backlog.View) *Entry {
	stand := w.Stand()
	if w.Named || stand.Commit == "" {
		return nil
	}
	given := slices.Concat(stand.IDs(), w.IDs())
	for _, it := range w.Items {
		i, listed := v.IndexOfRecord(it.Record)
		if !listed {
			continue
		}
		for _, awaited := range v.Graph.Awaited(i) {
			id := v.ID(awaited)
			_, changed := slices.BinarySearch(w.Files, v.Page(awaited).Path)
			if slices.Contains(given, id) || changed && v.Inspector.StatusAt(backlog.RecordOf(v, awaited), w.Tip).Finished() {
				continue
			}
			return Waits(api.ReasonStacked, "it has to land after "+id+", which became its blocker after it was started",
				"see %s, or land it now with %s", api.Run("show", id), backlog.LandCommand(v.Ctx, v.WS, it.Record.ID))
		}
	}
	return nil
}

// WaitsFor returns the entry of work that cannot land before other work that it is built on.
func WaitsFor(below *Work) *Entry {
	id := below.IDs()[0]
	return Waits(api.ReasonStacked, "it is built on "+id+", and lands with or after that", "see %s", api.Run("show", id))
}

// waitsForAny is [WaitsFor] the lowest work beneath w that is stuck. It is nil if none is.
func (w *Work) waitsForAny(stuck map[*Work]bool) *Entry {
	for _, below := range w.Beneath {
		if stuck[below] {
			return WaitsFor(below)
		}
	}
	return nil
}

// Firm reports whether the work is whole, and is kept from landing by no more than a person's word or a mend beneath it.
// Only then is other work built on it.
func (w *Work) Firm() (bool, error) {
	v := w.view
	if err := w.readBranch(v); err != nil {
		return false, err
	}
	if len(w.dependentsMerged(v)) > 0 {
		return false, nil
	}
	if e := w.obstacleWith(v, nil); e != nil && e.Reason != api.ReasonReview && e.Reason != api.ReasonPerson {
		return false, nil
	}
	returned, err := (&Returner{View: v, Results: NewResults(nil), DryRun: true}).returnUnfinished(w)
	return !returned && err == nil, err
}

// Of returns the finished work on some items, with the work beneath each.
func Of(v *backlog.View, items []int) []*Work {
	return slices.DeleteFunc(finished(v), func(w *Work) bool {
		return !slices.ContainsFunc(items, func(i int) bool { return w.Has(v.Records[i]) })
	})
}

// stackOf returns the work that lands together with w if nothing else holds it: what is built on it, and all that those are built on.
func stackOf(w *Work, works []*Work) (stack []*Work) {
	for _, other := range works {
		if other == w || slices.Contains(other.Beneath, w) {
			stack = slices.Concat(stack, other.Beneath, []*Work{other})
		}
	}
	return stack
}

// idsAbove returns the items whose finished work is built on w, and will land with it. stuck has the work that waits for a reason of its own.
func idsAbove(w *Work, works []*Work, stuck map[*Work]bool) (ids []string) {
	for _, other := range works {
		held := func(part *Work) bool { return part != w && stuck[part] }
		if slices.Contains(other.Beneath, w) && !held(other) && !slices.ContainsFunc(other.Beneath, held) {
			ids = append(ids, other.IDs()...)
		}
	}
	return ids
}
