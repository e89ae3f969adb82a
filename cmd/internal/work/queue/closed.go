package queue

import (
	"cmp"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// ClosedAs is the status of a record's item if the board shows it finished, and otherwise "".
func ClosedAs(v *backlog.View, record *selection.Record) selection.Status {
	i, listed := v.ItemOf[record]
	if !listed {
		return ""
	}
	status := selection.Status(v.Page(i).Item.Status)
	if !status.Finished() {
		return ""
	}
	return status
}

// closedOnBoard finds an item that somebody closed before its work had landed. Naming
// the item overrules that, unless it was cancelled or deleted.
func (w *Work) closedOnBoard(v *backlog.View) *Entry {
	for _, it := range w.Items {
		e := Stranded(v, it.Record)
		if e == nil || w.Named && v.StateOf(it.Record).Stranded.ClosedAs == selection.Done {
			continue
		}
		if pull := w.Pull(); pull != nil && pull.Declined == "" {
			e.Pull = pull.URL
			e.Message += "; " + pull.URL + " is still open"
		}
		return e
	}
	return nil
}

// Stranded says that an item's page was closed without its work, and what can be done
// about that. It is nil for any other item.
func Stranded(v *backlog.View, record *selection.Record) *Entry {
	st := v.StateOf(record)
	if st.Phase != selection.PhaseStranded {
		return nil
	}
	id := record.ID
	where := cmp.Or(st.Stranded.Branch, st.Stranded.Worktree)
	drop := api.Run("set", id, "status=cancelled")
	open := api.Run("set", id, "status=todo")
	switch closedAs := st.Stranded.ClosedAs; {
	case closedAs == selection.Deleted:
		return Waits(api.ReasonItemClosed, "its page has gone, and its work on "+where+" has not landed", "merge or delete that branch")
	case st.Unlanded == nil:
		return Waits(api.ReasonItemClosed, id+" was "+backlog.ClosedWord(closedAs)+" without the unfinished work on "+where,
			"drop the work with %s, or have it continued with %s", drop, open)
	case closedAs == selection.Cancelled:
		return Waits(api.ReasonItemClosed, id+" was cancelled, so its work stays on "+where, "drop the work with %s, or let it land with %s", drop, open)
	}
	return Waits(api.ReasonItemClosed, id+" was closed without its work on "+where, "drop the work with %s, or land it with %s", drop, Command(v.Ctx, v.WS, id))
}
