package edit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/state"
	"pullwork/markdown"
	"pullwork/selection"
)

// Done sets an item's status in its worktree, ends its lease, and records that
// it awaits its merge, with what the caller said of it. With no name, it is the one item that the caller holds.
//
// A finish is kept with the lease, so it does not wait for a board's server that cannot be asked.
func Done(ctx context.Context, ws *workspace.Workspace, item Subject, said selection.Account) (*Edited, error) {
	item.losesNothing = true
	return recordEvenInOutage(ws, "the finish", func() (*Edited, error) { return markDone(ctx, ws, item, said) })
}

func markDone(ctx context.Context, ws *workspace.Workspace, item Subject, said selection.Account) (*Edited, error) {
	e, err := beginOrCurrent(ctx, ws, item)
	if err != nil {
		return nil, err
	}
	if pinned := e.pinnedAgainst(selection.Done); pinned != nil {
		return nil, pinned
	}
	if err := e.checkMove(string(selection.Done)); err != nil {
		return nil, err
	}
	key := e.view.Key(e.index).Item
	e.said.Summary, _ = feedback.Fit(ws, key, "summary", said.Summary)
	e.said.Explanation, _ = feedback.Fit(ws, key, "explanation", said.Explanation)
	return e.finish(selection.Done, board.SetStatus(selection.Done))
}

// pinnedAgainst refuses a status that the page cannot have, on a board where its
// folder outweighs whatever it says.
func (e *editing) pinnedAgainst(want selection.Status) *api.Error {
	path := e.view.Page(e.index).Path
	current := e.view.Status(e.index)
	files, ok := e.ws.Board.(board.Files)
	if !ok || current == want || current.Finished() && want.Finished() {
		return nil
	}
	opposite := selection.Done
	if current.Finished() {
		opposite = selection.Todo
	}
	probe, err := board.SetStatus(opposite).Apply(files.Dialect(), path, e.view.Content(e.index))
	if err != nil {
		return nil // the edit itself will say what is wrong
	}
	if item, err := files.Dialect().Parse(path, probe); err != nil || selection.Status(item.Status) != current {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonStatusByFolder, path+" is "+string(current)+" because of its folder", "move it to the board's tasks folder first")
}

func (e *editing) finish(status selection.Status, edit board.Edit) (*Edited, error) {
	seen := backlog.RecordOf(e.view, e.index)
	awaitsMerge, err := e.conclude(seen, status, edit)
	if err != nil {
		return nil, err
	}
	if awaitsMerge && status == selection.Done {
		e.foresee(seen)
	}
	edited, err := e.result()
	if err != nil {
		return nil, err
	}
	edited.JustFinished = true
	return edited, nil
}

// conclude writes the page before it ends the lease. If it dies in between, the
// lease lapses on a finished page, which also counts as awaiting merge. seen is the item's record.
func (e *editing) conclude(seen *selection.Record, status selection.Status, edit board.Edit) (awaitsMerge bool, err error) {
	key := e.view.Key(e.index)
	e.view.ItemOf[seen] = e.index
	if err := e.checkFinish(seen, status); err != nil {
		return false, err
	}
	if err := e.checkEdit(edit); err != nil {
		return false, err
	}
	dropsWork := e.dropsWork(status)
	if other := e.view.State(e.index).Awaiting; other != nil && other.Actor != e.view.Caller && !dropsWork {
		e.warnings.Add(api.ReasonAwaitingMerge, key.ID+" was already finished by "+other.Actor+", on "+cmp.Or(other.Branch, other.Worktree))
	}
	merge := e.view.Inspector.Awaited(seen, e.holder, status)

	if e.ws.Mirror() != nil && status == selection.Cancelled {
		merge = nil
	} else if e.ws.Mirror() != nil && merge != nil {
		if now := e.view.Page(e.index).Item.Status; selection.Status(now).Finished() {
			e.warnings.Add(api.ReasonItemClosed, key.ID+" is already "+now+" on the board, so this work waits for a person")
		}
		// Everybody would take the status for the work being there.
		edit.Changes = slices.DeleteFunc(slices.Clone(edit.Changes), func(c markdown.Change) bool { return isStatusKey(c.Key) })
	}
	undo, err := e.write(edit)
	if err != nil {
		return false, err
	}
	err = e.ws.Leases.Update(e.view.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		now := e.ws.Now()
		if m := record.Merge; m != nil && m.Actor != e.view.Caller && backlog.TagOf(record) != backlog.TagOf(seen) {
			return backlog.LeaseChanged(key.ID) // another has just finished it
		}
		if err := e.checkNoQuestion(record); err != nil {
			return err
		}
		lease.TellEnded(e.ws, record, e.view.Caller)
		record.Submission.Tell(e.said)
		if record.Finish(e.view.Caller, now, merge) != nil {
			return api.HeldByAnother(record, now)
		}
		event := state.Event{
			At: now, Event: string(status), Actor: e.view.Caller, Path: key.Path, ID: key.ID, Branch: e.holder.Branch, Worktree: e.holder.Worktree,
		}
		if merge != nil {
			event.Outcome = string(lease.AwaitingMerge)
		}
		ledger.Log(event)
		return nil
	})
	if err != nil {
		undo() // a refusal changes nothing
		return false, err
	}
	return merge != nil, nil
}

// checkFinish refuses a finish that would lose or overrule what somebody has done. seen is the item's record.
func (e *editing) checkFinish(seen *selection.Record, status selection.Status) error {
	id := e.view.Key(e.index).ID
	if seen.Excludes(e.view.Caller, e.view.Now) {
		return api.HeldByAnother(seen, e.view.Now)
	}
	if err := lease.RefuseOthersWork(e.view, e.index); err != nil {
		return err
	}
	if err := e.view.CheckNoneLeft(e.index); err != nil && status != selection.Cancelled {
		return err
	}
	if err := e.checkNoQuestion(seen); err != nil {
		return err
	}
	if err := e.checkBoardClaim(seen); err != nil {
		return err
	}
	if err := e.view.CheckFinishHere(e.index); err != nil && !e.dropsWork(status) {
		return err
	}
	if status == selection.Done && seen.StaleBase != "" && seen.StaleBase == e.view.Page(e.index).Item.BaseSHA {
		return api.Fail(api.Refused, api.ReasonStale, id+" was claimed with --replan, and its stale plan has not been corrected yet",
			"correct the page to fit today's code, then run %s", api.Run("replan", id))
	}
	return nil
}

// checkNoQuestion refuses a finish that would erase another's open question. Whoever
// has claimed the item since has taken the question on.
func (e *editing) checkNoQuestion(record *selection.Record) error {
	q := record.Question
	id := e.view.ID(e.index)
	if q == nil || q.Holder.Actor == e.view.Caller || record.HeldBy(e.view.Caller) {
		return nil
	}
	return api.Fail(api.Refused, api.Reason(selection.OpenQuestion), id+" has an open question: "+plain.Clip(plain.Line(q.Text), 200),
		"first run %s, or drop the question with %s", api.Run("answer", id, "TEXT"), api.Run("reopen", id))
}

// checkBoardClaim refuses an item that another holds by the board's own claim. On
// a board that mirrors leases, such a claim has overruled the caller's lease.
func (e *editing) checkBoardClaim(seen *selection.Record) error {
	v := e.view
	page := e.view.Page(e.index)
	if e.ws.Mirror() != nil {
		live, err := e.ws.Board.Get(v.Ctx, page.Path)
		if err != nil && !errors.Is(err, board.ErrNoItem) {
			return err
		} else if err == nil {
			page = &live.Page
		}
	} else if seen.HeldBy(v.Caller) {
		return nil
	}
	if item := &page.Item; v.Now.Before(item.ClaimedUntil) && !e.ws.Policy.Same(item.ClaimedBy, v.Caller) {
		return api.Fail(api.NotHolder, api.ReasonNotHolder, page.Path+" is claimed on the board by "+item.ClaimedBy+" "+api.Until(item.ClaimedUntil, v.Now),
			"only its holder may do that; to take it over, run %s", api.Run("next", item.ID).With("force").Set("reason", "TEXT"))
	}
	return nil
}

// Reopen is for a rejected change: it forgets that the item was finished, and
// makes its page todo.
func Reopen(ctx context.Context, ws *workspace.Workspace, item Subject, reason string) (*Edited, error) {
	e, err := begin(ctx, ws, item)
	if err != nil {
		return nil, err
	}
	if pinned := e.pinnedAgainst(selection.Todo); pinned != nil {
		return nil, pinned
	}
	// An edit of an older copy could not outweigh the target's finished page.
	if page := e.view.Page(e.index); page.Source == pages.Behind || page.Source == pages.Both {
		if theirs := cmp.Or(page.Theirs, page); selection.Status(theirs.Item.Status).Delivered() {
			return nil, pageBehind(e.view, page.Path+" is "+theirs.Item.Status+" on "+e.view.Target.Ref+", and this branch has an older copy")
		}
	}
	if err := e.checkReopen(); err != nil {
		return nil, err
	}
	undo, err := e.write(board.SetStatus(selection.Todo))
	if err != nil {
		return nil, err
	}
	key := e.view.Key(e.index)
	reason = secrets.Hide(ctx, ws, reason)
	said := reason
	if record := e.view.Records[e.index]; record != nil && record.Question != nil {
		said += "\n\nThis question was left unanswered: " + record.Question.Text
	}
	if said == "" && e.view.Inspector.Storage() == selection.SharedFolder {
		said = "It was reopened." // the page has no past that would tell an import so
	}
	remark, _ := feedback.Fit(ws, key.Item, "reopened", said)
	err = ws.Leases.Update(ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		if item.LeaseTag != "" && backlog.TagOf(ledger.Find(key)) != backlog.TagOf(e.view.Records[e.index]) {
			return backlog.LeaseChanged(key.ID)
		}
		record := ledger.Open(key)
		record.Reopen(ws.Now())
		record.LeaveRemark(e.view.Caller, remark, ws.Now())
		ledger.Log(state.Event{At: ws.Now(), Event: "reopened", Actor: e.view.Caller, Path: key.Path, ID: key.ID, Reason: reason})
		return nil
	})
	if err != nil {
		undo()
		return nil, err
	}
	e.warnIfHeld()
	return e.result()
}
