package undo

import (
	"context"
	"errors"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/lease"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/markdown"
	"pullwork/selection"
)

// Arrived implements [land.Change]. It tells the records and a central board, in steps that can each be repeated.
func (c *change) Arrived(ctx context.Context) error {
	for _, it := range c.items {
		if it.busy() {
			continue // it was undone before, and is being done again
		}
		if err := c.offerAgain(ctx, it); err != nil {
			return c.cutShort(err)
		}
	}
	for _, d := range dependentsOf(c.v.Graph, c.items) {
		if err := c.returnFinished(d); err != nil {
			return c.cutShort(err)
		}
	}
	return nil
}

func (c *change) cutShort(err error) error {
	cause := api.AsError(err)
	return api.Fail(api.Unverified, cause.Reason, "the work is out of "+c.v.Target.Branch+", but not every item shows that yet: "+cause.Error(),
		"fix that, then finish with %s", c.req.command())
}

// offerAgain takes its steps in this order because a finish on record would close a central
// board's item again, and a sweep drops the remark on an item that is closed.
func (c *change) offerAgain(ctx context.Context, it *item) error {
	tellBoard := c.v.Listing.Ignored && (it.undoneIn == nil || showsWork(it.status))
	if tellBoard {
		if err := c.updateRecord(ctx, it, func(*gitstore.Ledger, *selection.Record) {}); err != nil {
			return err
		}
		if err := c.reopenOnBoard(ctx, it); err != nil {
			return err
		}
	}
	ws := c.v.WS
	remark, _ := feedback.Fit(ws, it.record.Item, "undone", c.account(it))
	return c.updateRecord(ctx, it, func(ledger *gitstore.Ledger, record *selection.Record) {
		saidBefore := it.undoneIn != nil && record.Remark != nil && c.req.Feedback == ""
		if it.becomes != selection.Cancelled && !saidBefore {
			record.LeaveRemark(c.by, remark, ws.Now())
		}
		ledger.Log(state.Event{
			At: ws.Now(), Event: "undone", Actor: c.by, Path: it.path, ID: it.id, Outcome: string(it.becomes), Reason: plain.Clip(plain.Line(c.req.Feedback), 300),
		})
	})
}

// updateRecord forgets the work that landed, which an unpushed target keeps on record, and then calls more.
func (c *change) updateRecord(ctx context.Context, it *item, more func(*gitstore.Ledger, *selection.Record)) error {
	ws := c.v.WS
	key := c.v.Key(it.index)
	key.Path = it.path
	return ws.Leases.Update(ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if !hasNewWork(record, it.record) {
			record.Reopen(ws.Now())
		}
		more(ledger, record)
		return nil
	})
}

// reopenOnBoard changes the one copy that a central board has. It has no past, so every criterion is opened.
func (c *change) reopenOnBoard(ctx context.Context, it *item) error {
	items := c.v.WS.Board
	edit := c.editFor(it)
	var expect board.Precondition
	now, err := items.Get(ctx, it.path)
	if err != nil {
		return err
	}
	if now.Body != nil {
		const blankKeys = "---\n---\n"
		edit.Body = new(markdown.Body(markdown.Untick([]byte(blankKeys+*now.Body), nil)))
		expect.Match = []string{now.Revision}
	}
	_, err = items.Update(ctx, it.path, expect, edit)
	return err
}

// finishedOnBranch returns the work on item i that waits to land, or nil.
func (c *change) finishedOnBranch(i int) *selection.Merge {
	st := c.v.State(i)
	if st.Phase != selection.PhaseFinished || st.Unlanded == nil {
		return nil
	}
	if !c.v.Inspector.OwnBranch(st.Unlanded.Holder) || !showsWork(st.Unlanded.Status) {
		return nil
	}
	return st.Unlanded
}

// returnFinished sends back a dependent that was finished and has not landed, so that it is fitted to what takes the work's place.
func (c *change) returnFinished(d dependent) error {
	finish := c.finishedOnBranch(d.index)
	if finish == nil {
		return nil
	}
	v := c.v
	text := "It was built on " + d.on + ", which was undone since, to be done again. Make it fit what " + v.Target.Branch + " has now."
	if c.req.Drop {
		text = "It was built on " + d.on + ", which was undone and cancelled since. Make it work without that, or ask if it cannot."
	}
	text, _ = feedback.Fit(v.WS, v.Key(d.index).Item, "undone", text+" Do not bring the undone code back."+c.feedbackOn(d.on))
	back := selection.Return{Feedback: selection.Feedback{Reason: selection.Refused, Text: text, By: c.by, At: v.WS.Now(), Blameless: true}, Holder: finish.Holder}
	err := lease.SendBack(v, backlog.RecordOf(v, d.index), back)
	if errors.Is(err, lease.ErrChanged) {
		return nil // somebody else has dealt with it
	} else if err == nil {
		c.result.Returned = append(c.result.Returned, v.ID(d.index))
	}
	return err
}

// warnOfDependents names the dependents that have not landed, and for which the undo changes something.
func (c *change) warnOfDependents() {
	var atWork, freed []string
	for _, d := range dependentsOf(c.v.Graph, c.items) {
		id := c.v.ID(d.index)
		switch {
		case c.finishedOnBranch(d.index) != nil && c.req.DryRun:
			c.result.Returned = append(c.result.Returned, id)
		case c.v.State(d.index).Leased():
			atWork = append(atWork, id)
		case c.req.Drop && !c.v.Graph.Finished(d.index):
			freed = append(freed, id)
		}
	}
	if len(atWork) > 0 {
		c.result.Warnings.Add(api.ReasonLeased, "work that builds on it is under way: "+plain.Some(atWork, 10))
	}
	if len(freed) > 0 {
		c.result.Warnings.Add(api.ReasonHasDependents, "these items waited for the cancelled work and can now start without it, so change or cancel them: "+plain.Some(freed, 10))
	}
}
