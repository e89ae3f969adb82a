package briefing

import (
	"os"
	"path/filepath"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/board"
)

// writeCompanions names the files that belong with a page, as the agent in a worktree finds them.
func (p prompt) writeCompanions(page, worktree string) {
	files, ok := p.view.WS.Board.(board.Files)
	if !ok {
		return
	}
	root := worktree
	if p.view.Listing.Ignored {
		root = p.view.Listing.Root
	}
	companions := files.Dialect().Companions(os.DirFS(root), page)
	if len(companions) == 0 {
		return
	}
	if root != worktree {
		for i, file := range companions {
			companions[i] = filepath.Join(root, filepath.FromSlash(file))
		}
	}
	p.note.Say("Read what lies beside it before you start, as background to this task: " + plain.Some(companions, 30) + ".")
}
