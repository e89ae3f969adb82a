package lease

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/warnings"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Obey carries out the orders for an attempt whose processes have all ended, so that nothing the
// agent did last can undo them. It returns [Stopped] or [Redirected], or "" if none took effect.
// An order is removed only once it is on record.
func Obey(ctx context.Context, ws *workspace.Workspace, a slots.Attempt) (outcome Outcome, err error) {
	handled := map[string]bool{} // a file that cannot be removed must not be obeyed for ever
	for {
		given := slices.DeleteFunc(slots.Orders(ws.Repo).To(a.Mark), func(o slots.Order) bool { return handled[o.Name] })
		if len(given) == 0 {
			return outcome, nil
		}
		order := given[0]
		ws.ChooseLeases() // a provider asks its remote only once
		became, err := obey(ctx, ws, a, order)
		late, isLate := errors.AsType[tooLate](err)
		handled[order.Name] = !errors.Is(err, ErrChanged)
		switch {
		case !handled[order.Name]:
		case isLate:
			if err := refuse(ws, order, string(late)); err != nil {
				return outcome, err
			}
		case err != nil:
			return outcome, err
		default:
			outcome = became
			order.Remove(ws.Repo)
		}
	}
}

// ObeyForDead carries out the orders that killed runs left, before their items can go to anybody else.
func ObeyForDead(ctx context.Context, ws *workspace.Workspace) error {
	if len(slots.OrphanedOrders(ws.Repo)) == 0 {
		return nil
	}
	return RecoverDead(ctx, ws)
}

// A tooLate says why an item is no longer the attempt's to put aside.
type tooLate string

func (e tooLate) Error() string { return string(e) }

// refuse keeps a person's feedback for the report, since they may have stopped waiting.
func refuse(ws *workspace.Workspace, order slots.Order, why string) error {
	if order.Kind == slots.Redirect {
		message := order.ID + " was not rejected, since " + why + "; " + order.By + " had written: " + order.Text
		if err := warnings.Keep(ws.Repo, warnings.Warning{Message: message, At: ws.Now()}); err != nil {
			return err
		}
	}
	return order.Refuse(ws.Repo, why)
}

// obey puts one order on record. The other items of a group are returned, to go on where they are.
func obey(ctx context.Context, ws *workspace.Workspace, a slots.Attempt, order slots.Order) (Outcome, error) {
	if err := ws.LearnLeases(ctx); err != nil {
		return "", err
	}
	v, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return "", err
	}
	h := halt{view: v, attempt: a}
	named := h.recordOf(order.Item)
	if why := h.obstacle(named); why != "" {
		return "", why
	}
	if a.Unprepared {
		if err := worktree.MarkUnprepared(ws, a.Worktree); err != nil {
			return "", err
		}
	}
	for _, item := range a.Items {
		other := h.recordOf(item)
		if item == order.Item || h.obstacle(other) != "" {
			continue
		}
		text := order.By + " stopped its agent over " + order.ID + ", which is on the same branch. Continue from whatever it left."
		back := selection.Feedback{Reason: selection.Uncommitted, Unfinished: true, Text: text, By: order.By, At: order.At}
		if _, err := h.sendBack(other, back); err != nil {
			return "", err
		}
	}
	if order.Kind == slots.Hold {
		return h.holdBack(named, order)
	}
	said := selection.Feedback{Reason: selection.Rejected, Text: order.Text, Log: order.Log, By: order.By, At: order.At, Redirected: true}
	return h.sendBack(named, said)
}

// A halt puts aside the work of an attempt that a person has stopped.
type halt struct {
	view    *backlog.View
	attempt slots.Attempt
}

// recordOf returns the record of one of the attempt's items, wherever the agent has moved its page. It may be nil.
func (h halt) recordOf(item string) *selection.Record {
	v := h.view
	if told, ok := slots.KeptLeases(v.WS.Repo).Get(slots.KeeperName(h.attempt.Mark, item)); ok {
		item = cmp.Or(keyOf(v.WS, told.Path, told.ID).Item, item)
	}
	records := v.Ledger.Records()
	if at := slices.IndexFunc(records, func(r *selection.Record) bool { return r.Item == item }); at >= 0 {
		return records[at]
	}
	if i, err := v.Find(item); err == nil {
		return backlog.RecordOf(v, i)
	}
	return nil
}

// obstacle says why a record's item cannot be put aside, or is "".
func (h halt) obstacle(record *selection.Record) tooLate {
	if record == nil {
		return "its page has gone"
	}
	st := h.view.StateOf(record)
	successor := record.Principal()
	switch {
	case successor != "" && successor != h.attempt.Actor:
		return tooLate(successor + " has taken it over")
	case st.Phase == selection.PhaseClosed, st.Reason == selection.Unpushed:
		return tooLate("it is closed in " + h.view.Target.Ref + " already")
	}
	return ""
}

// place is where the attempt's work on a record's item is.
func (h halt) place(record *selection.Record) selection.Holder {
	recorded := selection.Holder{Actor: h.attempt.Actor}
	if record.Lease != nil {
		recorded = record.Lease.Holder
	} else if record.Merge != nil {
		recorded = record.Merge.Holder
	}
	if recorded.Linked {
		return recorded
	}
	there, err := h.view.WS.At(h.attempt.Worktree) // it may have branched off since it claimed
	if err != nil {
		return recorded
	}
	there.ActAs(workspace.Identity{Actor: recorded.Actor, Inferred: recorded.Inferred})
	if now, err := there.Holder(h.view.Ctx); err == nil {
		return now
	}
	return recorded
}

func (h halt) holdBack(seen *selection.Record, order slots.Order) (Outcome, error) {
	return h.change(seen, func(ledger *gitstore.Ledger, record *selection.Record, place selection.Holder, commit string) {
		text := order.By + " stopped its agent. What should the next one do?"
		if open := record.Question; open != nil && open.StoppedBy != "" {
			text = open.Text
		} else if open != nil {
			text += "\n\nThe agent had asked: " + open.Text
		}
		record.HoldBack(selection.Question{Holder: place, Text: text, At: order.At, Commit: commit, StoppedBy: order.By})
		ledger.Log(state.Event{
			At: order.At, Event: "asked", Actor: order.By, Path: record.Path, ID: record.ID, Reason: text, Branch: place.Branch, Worktree: place.Worktree,
		})
	})
}

func (h halt) sendBack(seen *selection.Record, said selection.Feedback) (Outcome, error) {
	return h.change(seen, func(ledger *gitstore.Ledger, record *selection.Record, place selection.Holder, commit string) {
		back := selection.Return{Feedback: said, Holder: place, Commit: commit}
		if record.Redirect(back) {
			feedback.LogReturn(ledger, record, back)
		}
	})
}

// change applies a transition to a record that is still as it was seen, and fails with [ErrChanged] otherwise.
func (h halt) change(seen *selection.Record, apply func(_ *gitstore.Ledger, _ *selection.Record, place selection.Holder, commit string)) (Outcome, error) {
	v := h.view
	place := h.place(seen)
	worktree.Unlock(v.WS, h.attempt.Worktree, place.Branch)
	commit := v.Inspector.Unlanded(place)
	if err := h.unfinishPage(seen); err != nil {
		return "", err
	}
	outcome := Redirected
	key := backlog.KeyOf(seen)
	err := v.WS.Leases.Update(v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if !record.Empty() && record.Revision != seen.Revision {
			return ErrChanged
		}
		TellEnded(v.WS, record, h.attempt.Actor)
		apply(ledger, record, place, commit)
		if record.Question != nil {
			outcome = Stopped
		}
		return nil
	})
	return outcome, err
}

// unfinishPage takes back the agent's finish on a board in a shared folder, whose page has it.
func (h halt) unfinishPage(record *selection.Record) error {
	v := h.view
	i, listed := v.IndexOfRecord(record)
	if !listed || v.Inspector.Storage() != selection.SharedFolder {
		return nil
	}
	if status := v.Status(i); !status.Delivered() || status == selection.Cancelled {
		return nil
	}
	_, err := v.WS.Board.Update(v.Ctx, v.Page(i).Path, board.Precondition{}, board.SetStatus(selection.Todo))
	return err
}

// RefuseSteering fails for whatever a run of this clone has started: an agent, a set-up, a check or
// a reviewer. A person who only stands in an agent's worktree acts under their own name from here on.
func RefuseSteering(ctx context.Context, ws *workspace.Workspace, what string) error {
	ws.ActAsVisitor(ctx)
	if err := RefuseSupervised(ctx, ws, what); err != nil {
		return err
	}
	if slices.ContainsFunc(slots.LiveRuns(ws.Repo), func(run slots.LiveRun) bool { return workspace.HasAncestor(run.PID) }) {
		return api.Fail(api.Refused, api.ReasonSupervised, "a run started this command, and only a person may "+what, "run it from another terminal")
	}
	return nil
}
