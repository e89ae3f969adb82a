package edit

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/markdown"
	"pullwork/selection"
)

// dropsWork reports whether giving the item a status drops stranded work.
func (e *editing) dropsWork(status selection.Status) bool {
	return status == selection.Cancelled && e.view.State(e.index).Phase == selection.PhaseStranded
}

// drop gives up the work of a stranded item. Its branch stays. On a board that has no way
// to say cancelled, the page stays closed as it is.
func (e *editing) drop(edit board.Edit) (*Edited, error) {
	if !e.canSay(selection.Cancelled) {
		edit.Changes = slices.DeleteFunc(slices.Clone(edit.Changes), func(c markdown.Change) bool { return isStatusKey(c.Key) })
	}
	if err := e.checkFinish(backlog.RecordOf(e.view, e.index), selection.Cancelled); err != nil {
		return nil, err
	}
	if err := e.checkEdit(edit); err != nil {
		return nil, err
	}
	if err := e.checkExpected(); err != nil {
		return nil, err
	}
	if err := e.returnSiblings(); err != nil {
		return nil, err
	}
	return e.finish(selection.Cancelled, edit)
}

// canSay reports whether the page can be given a status.
func (e *editing) canSay(status selection.Status) bool {
	files, ok := e.ws.Board.(board.Files)
	if !ok {
		return true
	}
	_, err := board.SetStatus(status).Apply(files.Dialect(), e.view.Page(e.index).Path, e.view.Content(e.index))
	return err == nil && e.checkMove(string(status)) == nil
}

// returnSiblings sends back the other finished items on the branch of finished work that is
// dropped. They would otherwise take its commits with them when they land.
func (e *editing) returnSiblings() error {
	v := e.view
	dropped := v.State(e.index).Unlanded
	if dropped == nil || !v.Inspector.OwnBranch(dropped.Holder) {
		return nil
	}
	id := v.ID(e.index)
	for _, i := range v.Recorded() {
		st := v.State(i)
		if i == e.index || st.Unlanded == nil || !backlog.SameBranch(st.Unlanded.Holder, dropped.Holder) {
			continue
		}
		text := "The work on " + id + " is not wanted. Take it out of this branch, and keep the target's copy of its page."
		back := selection.Return{
			Feedback: selection.Feedback{Reason: selection.Rejected, Text: text, By: v.Caller, At: v.Now}, Holder: st.Unlanded.Holder,
		}
		if err := lease.SendBack(v, v.Records[i], back); err != nil {
			return err
		}
		e.warnings.Add(api.ReasonReturned, v.ID(i)+" is on the same branch, so it was returned to have the work on "+id+" taken out")
	}
	return nil
}
