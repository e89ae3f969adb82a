package queue

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// Holdup is why the gate has left the work, as it now is, for a person. It is nil if it has not.
func (w *Work) Holdup() *selection.Holdup {
	for _, it := range w.Items {
		if held := it.Record.Submission.HeldAt(w.Tip); held != nil {
			return held
		}
	}
	return nil
}

// heldEntry is the entry of work that the last landing left for a person, or nil.
func (w *Work) heldEntry(v *backlog.View) *Entry {
	if held := w.Holdup(); held != nil {
		return Held(v, w, held)
	}
	return nil
}

// Held returns the entry of work that the gate leaves for a person.
func Held(v *backlog.View, w *Work, held *selection.Holdup) *Entry {
	id := w.Items[0].Record.ID
	land := backlog.LandCommand(v.Ctx, v.WS, id)
	reject := api.Run("reject", id).Set("feedback", "TEXT")
	var e *Entry
	switch {
	case held.Unreviewed:
		e = Waits(api.ReasonReviewFailed, held.Message, "see %s; the next landing with a reviewer tries again, and %s lands it unreviewed",
			api.Run("logs", id), land.With("no-review"))
		e.Mend = new(api.Run("logs", id))
	case slices.ContainsFunc(held.Findings, func(f selection.Finding) bool { return f.Kind == selection.Secret }):
		e = Waits(api.ReasonFindings, held.Message, "have an agent remove it with %s; only if it is not a secret, run %s", reject, land)
		e.Mend = &reject
	default:
		e = Waits(api.ReasonFindings, held.Message, "approve it with %s, or return it with %s", land, reject)
	}
	e.Findings = held.Findings
	e.HeldChange = v.Target.Ref + "..." + held.Commit[:12]
	if stand := w.Stand(); stand.Commit != "" && !stand.Lost && !v.Inspector.Reaches(v.Target.SHA, stand.Commit) {
		e.HeldChange = stand.Commit[:12] + ".." + held.Commit[:12]
	}
	return e
}

// Carries returns the other items whose finished work the branch has too, as when it was made from theirs.
func (w *Work) Carries(v *backlog.View) (records []*selection.Record) {
	for _, record := range v.Ledger.Records() {
		_, changed := slices.BinarySearch(w.Files, record.Path)
		if changed && !w.Has(record) && v.Unlanded(record) != nil && v.Inspector.StatusAt(record, w.Tip).Delivered() {
			records = append(records, record)
		}
	}
	return records
}
