package queue

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// notPushed is the entry of work that was finished in another clone, and is only there.
func (w *Work) notPushed(v *backlog.View) *Entry {
	first := w.Items[0]
	h := w.Holder
	e := Waits(api.ReasonNotPushed, "it was finished on "+h.Host+", and has not been pushed",
		"there, run %s, or push %s", api.Run("land").With("push"), api.Text(plain.Arg(cmp.Or(h.Branch, "its branch"))))
	if !first.Record.NeverPushed(first.Merge, v.Now) {
		return e
	}
	e.pullHold = selection.HoldBranchGone
	if first.Record.BackupOf(h.Branch).HasSecret {
		e.Message += ", because it has a secret"
	}
	e.Message += "; deal with it there, or have it done again if that machine is gone"
	return e
}

// pushed reports whether this clone has the finished branch of another clone.
func (w *Work) pushed(v *backlog.View) bool {
	if w.Tip == "" {
		return false
	}
	first := w.Items[0]
	if backup := first.Record.BackupOf(w.Holder.Branch); backup.Commit == w.Tip {
		return backup.Has(first.Merge)
	}
	return !w.predatesReturn(v) && w.committed(v)
}

// heldElsewhere keeps the hold that the gate of another clone put on its work. That clone may know
// more than this one can find, such as what the agent did outside its worktree.
func (w *Work) heldElsewhere(v *backlog.View) *Entry {
	held := w.Holdup()
	if w.Named || held == nil || held.Unreviewed || !v.WS.InOtherClone(w.Holder) {
		return nil
	}
	return Held(v, w, held)
}

// ReturnUncommitted returns the finished work of some holders that its branch does not have whole, as a
// landing would. It reports whether there was any.
func (r *Returner) ReturnUncommitted(wanted func(selection.Holder) bool) (returned bool, err error) {
	works := slices.DeleteFunc(finished(r.View), func(w *Work) bool { return !wanted(w.Holder) || w.stillAtWork(r.View) != nil })
	for _, w := range works {
		wasReturned, err := r.returnIfUncommitted(w)
		returned = returned || wasReturned
		if err != nil {
			return returned, err
		}
	}
	return returned, nil
}
