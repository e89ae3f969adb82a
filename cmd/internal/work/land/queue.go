package land

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// Queue returns the finished items that have not landed, in the order in which they
// would, each with the reason why it waits: `queued` if nothing holds it.
func Queue(v *backlog.View) []Entry {
	entries := []Entry{}
	works := finished(v)
	for _, w := range works {
		_ = w.look(v) // this is only a forecast
		entries = append(entries, w.entries(*cmp.Or(w.obstacle(v), w.pullEntry(), &queued))...)
	}
	return append(entries, unwanted(v)...)
}

var queued = Entry{Outcome: Waiting, Reason: api.ReasonQueued, Message: "it waits for the next landing", Hint: api.Advise("run %s", api.Run("land"))}

// queue returns the work to merge in this round. It reports what waits, and returns
// what was never committed.
func (r *round) queue() ([]*work, error) {
	works := finished(r.v)
	works, err := r.choose(works)
	if err != nil {
		return nil, err
	}
	r.forgetWaiting(works)
	if len(r.req.Items) == 0 {
		for _, e := range unwanted(r.v) {
			r.result.put(e)
		}
	}
	var queue []*work
	for _, w := range works {
		if !r.req.DryRun {
			if err := r.v.Inspector.Fetch(w.holder); err != nil {
				return nil, err
			}
		}
		unseen := w.look(r.v)
		obstacle := w.obstacle(r.v)
		if obstacle == nil && unseen != nil {
			return nil, unseen // some obstacles are known only by its files
		}
		if !strings.HasPrefix(w.tip, strings.ToLower(r.req.Commit)) && w.tip != "" {
			obstacle = waits(api.ReasonConflict, "its branch is at "+w.tip+", not at "+r.req.Commit, "read it again")
		}
		if obstacle == nil && r.req.Fleet {
			obstacle = w.behindRedo(r.v)
		}
		r.report(w, *cmp.Or(obstacle, &queued))
		if obstacle != nil {
			continue
		}
		if returned, err := r.returnUnfinished(w); err != nil {
			return nil, err
		} else if !returned {
			queue = append(queue, w)
		}
	}
	return queue, nil
}

// forgetWaiting drops what earlier rounds said of items that waited. A named one that is
// not among works gets a last entry.
func (r *round) forgetWaiting(works []*work) {
	before := slices.Clone(r.result.Items)
	r.result.Items = slices.DeleteFunc(r.result.Items, func(e Entry) bool { return e.Outcome == Waiting })
	for _, e := range before {
		if len(r.req.Items) > 0 && e.Outcome == Waiting && !slices.ContainsFunc(works, func(w *work) bool { return slices.Contains(w.ids(), e.ID) }) {
			r.result.put(r.overtaken(e))
		}
	}
}

// overtaken says what became of a named item that has left the queue since an earlier round.
func (r *round) overtaken(was Entry) Entry {
	e := Entry{ID: was.ID, Title: was.Title, Branch: was.Branch}
	for _, record := range r.v.Ledger.Records() {
		if back := record.Returned(); record.ID == e.ID && back != nil && back.Reason != selection.Answered {
			e.Outcome = Outcome(back.Reason)
			e.Message = "it was returned meanwhile, by " + cmp.Or(back.By, "another")
			return e
		}
	}
	if i, err := r.v.Find(e.ID); err == nil && r.v.State(i).Phase == selection.PhaseClosed {
		e.Outcome = Landed
		e.Message = "it was finished in " + r.v.Target.Ref + " meanwhile"
		return e
	}
	e.Outcome = Waiting
	e.Reason = api.ReasonNotFinished
	e.Message = "it was reopened or taken meanwhile"
	e.Hint = api.Advise("see %s", api.Run("show", e.ID))
	return e
}

// choose narrows the work to what this landing is for, and has not dealt with.
func (r *round) choose(works []*work) ([]*work, error) {
	if r.chosen == nil {
		r.chosen = []string{}
		for _, name := range r.req.Items {
			if err := r.chooseNamed(works, name); err != nil {
				return nil, err
			}
		}
		for _, w := range works {
			if len(r.req.Items) == 0 {
				r.chosen = append(r.chosen, w.items[0].record.Item)
			}
		}
	}
	return slices.DeleteFunc(works, func(w *work) bool {
		w.named = len(r.req.Items) > 0
		return !slices.ContainsFunc(w.items, func(it item) bool {
			return slices.Contains(r.chosen, it.record.Item) && !r.result.decided(it.record.ID)
		})
	}), nil
}

func (r *round) chooseNamed(works []*work, name string) error {
	key := r.ws.Board.Key(name)
	i, notFound := r.v.Find(name) // an item that was made on its branch has only a record
	if notFound == nil {
		key = r.v.Key(i).Item
	}
	for _, w := range works {
		if slices.ContainsFunc(w.items, func(it item) bool { return it.record.Item == key }) {
			r.chosen = append(r.chosen, key)
			return nil
		}
	}
	if notFound != nil {
		return notFound
	}
	id := r.v.ID(i)
	record := r.v.Records[i]
	switch st := r.v.State(i); {
	case st.Phase == selection.PhaseStranded:
		e := Stranded(r.v, record)
		return api.Fail(api.Refused, e.Reason, e.Message, "%s", e.Hint)
	case record.Returned() != nil && st.Phase != selection.PhaseClosed:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" was returned, and has not been finished again", "resume it with %s", api.Run("next", id).With("reclaim"))
	case r.v.Status(i).InReview():
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" is in review, with no branch that waits to land", "accept it with %s", api.Run("done", id))
	case r.v.Status(i) == selection.Cancelled:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" was cancelled, so it has no work to land", "have it done after all with %s", api.Run("reopen", id))
	case record != nil && record.Pull != nil && record.Pull.Unwanted:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" was finished without "+record.Pull.URL, "merge or close that on GitHub")
	case st.Phase != selection.PhaseClosed:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" has no finished work to land", "see who has it with %s", api.Run("show", id))
	}
	r.result.put(Entry{ID: id, Title: r.v.Page(i).Item.Title, Outcome: Landed, Message: "it was in " + r.v.Target.Ref + " already"})
	return nil
}
