package board

import (
	"os"
	"path"
	"path/filepath"
	"regexp"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
)

// checkOwnRepository refuses a board whose pages another repository tracks. This one's
// commits would never show them finished. If git ignores it, it is a central board.
func checkOwnRepository(listing *pages.Board, dir string) error {
	if listing.Ignored {
		return nil
	}
	var declared []byte
	if len(listing.Pages) == 0 {
		declared, _ = os.ReadFile(filepath.Join(listing.Root, ".gitmodules")) // most repositories have none
	}
	for folder := dir; folder != "."; folder = path.Dir(folder) {
		if Exists(listing.Root, folder+"/.git") || len(declared) > 0 && regexp.MustCompile(`(?m)^\s*path\s*=\s*"?`+regexp.QuoteMeta(folder)+`"?\s*$`).Match(declared) {
			return api.Fail(api.Unverified, api.ReasonBoardUnreadable, "the board is in "+folder+", which is a submodule or a repository of its own, so no merge here can finish its pages",
				"run git pull-work inside it, move the pages into this repository, or make it a plain clone that git ignores")
		}
	}
	return nil
}
