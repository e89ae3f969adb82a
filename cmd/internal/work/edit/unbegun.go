package edit

import (
	"cmp"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// These are for a caller that changes many items, from one view of the board.

// WhyLeaveAlone says why item i is not to be changed without a person's word, as in
// "it is held by agent:a". It is "" for an item that nobody has begun.
func WhyLeaveAlone(v *backlog.View, i int) string {
	page := v.Page(i)
	st := v.State(i)
	record := v.Records[i]
	switch status := v.Status(i); {
	case page.Problem != nil:
		return "its page cannot be read"
	case st.Phase == selection.PhaseHeld:
		return "it is " + cmp.Or(st.Why, "held")
	case !status.Startable() && status != selection.Backlog:
		return "its status is " + cmp.Or(string(status), page.Item.StatusText)
	case st.Awaiting != nil:
		return "its work awaits a merge"
	case record != nil && !record.Empty():
		return "it has been begun or reopened"
	case page.Missing, page.Source == pages.Behind, page.Source == pages.Both:
		return v.Target.Ref + " has a newer page for it"
	}
	return ""
}

// Close gives item i a finished status, as [Set] does.
func Close(v *backlog.View, i int, status selection.Status) error {
	e, err := beginAt(v, i, board.Precondition{})
	if err != nil {
		return err
	}
	if err := e.checkMove(string(status)); err != nil {
		return err
	}
	_, err = e.conclude(backlog.RecordOf(v, i), status, board.SetStatus(status))
	return err
}

// AddBlockers makes item i wait on further items.
func AddBlockers(v *backlog.View, i int, ids []string) error {
	now, err := v.WS.Board.Get(v.Ctx, v.Page(i).Path)
	if err != nil {
		return api.WriteFailure(v.Page(i).Path, err)
	}
	e, err := beginAt(v, i, board.Precondition{Match: []string{now.Revision}})
	if err != nil {
		return err
	}
	edit := board.Edit{Changes: []markdown.Change{{Key: "blocked_by", Values: append(now.Page.Item.BlockedBy, ids...)}}}
	if err := e.checkEdit(edit); err != nil {
		return err
	}
	_, err = e.write(edit)
	return err
}
