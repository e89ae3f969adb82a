package backlog

import (
	"cmp"
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
)

// CopyToChange reads the copy of item i that a change by the caller would write. It is
// [View.WhereHeld] without the cost of a second view. elsewhere is that copy's worktree,
// or "" if the view's board has it.
func (v *View) CopyToChange(i int) (item *board.Item, elsewhere string, err error) {
	path := v.Page(i).Path
	own := findOwnLease(v, v.Records[i])
	own.onlyReads = true
	ws, err := own.open()
	if err != nil {
		return nil, "", err
	}
	if ws == nil || v.Listing.Ignored {
		item, err = v.WS.Board.Get(v.Ctx, path)
		if errors.Is(err, board.ErrNoItem) {
			err = api.Fail(api.NotFound, api.ReasonNotFound, "there is no "+path+" to change here", "see where it is with %s", api.Run("show", v.ID(i)))
		}
		return item, "", err
	}
	item, err = ws.Board.Get(v.Ctx, path)
	if err == nil {
		return item, ws.Repo.Root, nil
	}
	there, at, err := own.follow() // the page may have another name there
	if there == nil {
		return nil, "", cmp.Or(err, board.ErrNoItem)
	}
	item, err = there.WS.Board.Get(v.Ctx, there.Page(at).Path)
	return item, ws.Repo.Root, err
}
