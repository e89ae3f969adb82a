package queue

import (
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
		if e == nil || w.Named && !v.StateOf(it.Record).Unwanted() {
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

// Stranded is the entry of an item whose page was closed without its work. It is nil for any other item.
func Stranded(v *backlog.View, record *selection.Record) *Entry {
	st := v.StateOf(record)
	if st.Phase != selection.PhaseStranded {
		return nil
	}
	message, hint := backlog.ExplainStranded(v, record.ID, st)
	return Waits(api.ReasonItemClosed, message, "%s", hint)
}
