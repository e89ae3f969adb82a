package undo

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// An item is one that an undo is about.
type item struct {
	index     int
	id, title string
	// path is its page's once the undo has landed.
	path string
	// record and state are as the round found them, and status is the one that the target or a central board has.
	record *selection.Record
	state  selection.State
	status selection.Status

	// work are its commits, newest first. undoneIn is set if an earlier undo has reverted them.
	work     []*step
	undoneIn *step
	// dependsOn is the item with which it is taken back, unless it was named.
	dependsOn string
	// becomes is the status that it is given.
	becomes selection.Status
}

// item looks up what the target has of item i.
func (c *change) item(i int) (*item, error) {
	v := c.v
	it := &item{
		index: i, id: v.ID(i), title: v.Page(i).Item.Title, path: v.Page(i).Path,
		record: backlog.RecordOf(v, i), state: v.State(i), status: v.Status(i), becomes: selection.Todo,
	}
	if !v.Listing.Ignored {
		it.status = v.Inspector.StatusAt(it.record, v.Target.SHA)
	}
	if c.req.Drop {
		it.becomes = selection.Cancelled
	}
	work, undo, err := c.history.workOn(it.record, 0)
	if err == nil && len(work) == 0 && undo != nil && !c.closedSinceUndo(it) {
		it.undoneIn = undo
		work, _, err = c.history.workOn(it.record, undo.age+1)
	}
	it.work = work
	return it, err
}

// closedSinceUndo reports whether an undone item was finished again. A central board that says so may only not have been told yet.
func (c *change) closedSinceUndo(it *item) bool { return showsWork(it.status) && !c.v.Listing.Ignored }

// landed reports whether the target has work on the item that was once finished. It may have been reopened since.
func (it *item) landed() bool {
	byLanding := slices.ContainsFunc(it.work, func(s *step) bool { return s.landed })
	closed := showsWork(it.status) && it.state.Unlanded == nil
	return it.undoneIn == nil && (byLanding || closed)
}

// busy reports whether there is work on the item that the target lacks.
func (it *item) busy() bool {
	st := it.state
	if st.Leased() || st.Phase == selection.PhaseAbandoned {
		return true
	}
	return st.Unlanded != nil || st.Stranded != nil || it.record.WorkPutAside() != nil
}

// refuseBusy refuses an item with work that an undo would pull the ground from under.
func (c *change) refuseBusy(it *item) error {
	switch {
	case it.state.Leased():
		return api.Fail(api.Refused, api.ReasonClaimed, api.DescribeLease(it.record, c.v.Now), "try again once it is released, or its work has landed")
	case it.busy():
		return api.Fail(api.Refused, api.ReasonNotLanded, it.id+" has work that has not landed",
			"send that work back with %s, or discard it with %s", api.Run("reject", it.id).Set("feedback", "TEXT"), api.Run("reopen", it.id))
	}
	return nil
}

// refuseNamed says why an item that was asked for cannot be taken back, or is nil.
func (c *change) refuseNamed(it *item) error {
	if it.undoneIn != nil && it.state.Unlanded == nil {
		return c.refuseOtherEnd(it)
	}
	if err := c.refuseBusy(it); err != nil {
		return err
	}
	reopen := api.Run("reopen", it.id).Set("reason", "TEXT")
	switch {
	case !it.landed():
		return api.Fail(api.Refused, api.ReasonNotLanded, it.id+" has no work in "+c.v.Target.Ref,
			"return finished work with %s, or offer a closed item again with %s", api.Run("reject", it.id).Set("feedback", "TEXT"), reopen)
	case len(it.work) == 0:
		return api.Fail(api.Refused, api.ReasonNotLanded, "no commit in "+c.v.Target.Ref+" is known as the work on "+it.id,
			"if it has any, take that out with `git revert`; then run %s", reopen)
	}
	return nil
}

// refuseOtherEnd refuses to drop an item that an earlier undo offered again, and the reverse.
func (c *change) refuseOtherEnd(it *item) error {
	dropped := it.status == selection.Cancelled
	if showsWork(it.status) || dropped == c.req.Drop {
		return nil
	}
	way := api.Advise("to drop it, run %s", api.Run("set", it.id, "status=cancelled"))
	if dropped {
		way = api.Advise("to have it done again, run %s", api.Run("reopen", it.id).Set("reason", "TEXT"))
	}
	return api.Fail(api.Refused, api.ReasonNotLanded, it.id+" was already undone, in "+short(it.undoneIn.SHA), "%s", way)
}

// hasNewWork reports whether a record has a finish, or work that was put aside, that it did not have when it was seen.
func hasNewWork(now, seen *selection.Record) bool {
	sameFinish := now.Merge == nil || seen.Merge != nil && now.Merge.At.Equal(seen.Merge.At)
	return !sameFinish || now.WorkPutAside() != nil
}

func (it *item) describe() Undone {
	undone := Undone{ID: it.id, Title: it.title, Status: it.becomes, Reverted: []string{}, DependsOn: it.dependsOn}
	for _, s := range it.work {
		undone.Reverted = append(undone.Reverted, s.SHA)
	}
	if it.undoneIn != nil {
		undone.UndoneIn = it.undoneIn.SHA
	}
	return undone
}

func idsOf(items []*item) (ids []string) {
	for _, it := range items {
		ids = append(ids, it.id)
	}
	return ids
}

func short(sha string) string { return sha[:min(len(sha), 12)] }
