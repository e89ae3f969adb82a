package kanban

import (
	"errors"
	"slices"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/landing"
)

// checkVerifyKept refuses a commit that would change the commands of one of its pages. A page
// may be removed with its commands, or take them along to another path.
func checkVerifyKept(v *backlog.View, changed []UncommittedPage) error {
	files, err := board.FilesOf(v.WS.Board, "a commit")
	if err != nil {
		return err
	}
	d := files.Dialect()
	committed := map[string][]byte{}
	var removed [][]string
	for _, page := range changed {
		if page.Change == "added" {
			continue
		}
		committed[page.Path], err = landing.Worktree(v.Listing.Root).File(v.Ctx, "HEAD", page.Path)
		if err != nil {
			return err
		}
		if page.Change == "removed" {
			removed = append(removed, d.VerifyIn(committed[page.Path]))
		}
	}
	for _, page := range changed {
		now, err := v.WS.Board.Get(v.Ctx, page.Path)
		if errors.Is(err, board.ErrNoItem) {
			continue
		} else if err != nil {
			return err
		}
		hasSameCommands := func(commands []string) bool { return slices.Equal(commands, d.VerifyIn(now.Text)) }
		if page.Change == "added" && slices.ContainsFunc(removed, hasSameCommands) {
			continue
		}
		if err := board.CheckSameVerify(d, page.Path, committed[page.Path], now.Text); err != nil {
			return err
		}
	}
	return nil
}
