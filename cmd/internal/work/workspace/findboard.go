package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
)

// A boardFinder decides which folder is the board, and in which dialect its pages are.
type boardFinder struct {
	repo *gitstore.Repo
	// prefix is the caller's folder below the worktree's root.
	prefix string
	config *config.Config
	// named and settingUp are the Board and SettingUp of [Options].
	named     string
	settingUp bool
}

// find looks in this worktree and, if that has no board, in the main
// one, where a board that git ignores lives.
func (f boardFinder) find(ctx context.Context, now func() time.Time) (*markdown.Dialect, error) {
	chosen, err := f.chosen()
	if err != nil {
		return nil, err
	}
	options := f.config.Board
	options.Board = cmp.Or(chosen, options.Board)
	options.Now = now
	dialect, err := f.detectIn(ctx, f.repo.Root, options)
	mainIsElsewhere := f.repo.Linked() && f.repo.Main != ""
	if err == nil && mainIsElsewhere && !board.Exists(f.repo.Root, dialect.Dir()) {
		dialect, err = f.detectIn(ctx, f.repo.Main, options)
	}
	if several, ok := errors.AsType[*markdown.AmbiguousError](err); ok {
		return nil, api.Fail(api.Invalid, api.ReasonAmbiguousBoard, several.Error(),
			"choose one with %s, or set `board` or `dialect` in %s", api.Run("init").Set("board", "FOLDER"), api.Text(config.Path))
	}
	if err != nil {
		return nil, api.Fail(api.Invalid, api.ReasonBadConfig, err.Error(), "see `board`, `dialect` and `statuses` in "+config.Path)
	}
	return dialect, nil
}

// chosen returns the board that the caller means, or "" to leave the choice
// to the config and the worktree's root.
func (f boardFinder) chosen() (string, error) {
	if !f.settingUp {
		return f.named, nil
	}
	if f.named != "" {
		if here := path.Join(f.prefix, f.named); board.Exists(f.repo.Root, here) {
			return here, nil
		}
		return f.named, nil
	}
	if f.config.File != "" {
		return "", nil
	}
	boards := nearestBoards(f.repo.Root, f.prefix)
	if len(boards) > 1 {
		return "", api.Fail(api.Invalid, api.ReasonAmbiguousBoard, "this folder has several boards: "+strings.Join(boards, ", "),
			"choose one with %s", api.Run("init").Set("board", "FOLDER"))
	}
	return strings.Join(boards, ""), nil
}

// detectIn finds the board in a worktree. One behind a symbolic link gets the name
// that git knows its pages by, so that commits, hooks and leases agree on them.
func (f boardFinder) detectIn(ctx context.Context, root string, options markdown.Options) (*markdown.Dialect, error) {
	dialect, err := markdown.Detect(os.DirFS(root), options)
	if err != nil {
		return nil, err
	}
	folder, err := gitstore.Canonical(root, dialect.Dir())
	if err != nil && f.repo.Main != "" {
		// An absolute link leads from every worktree into the main one.
		folder, err = gitstore.Canonical(f.repo.Main, dialect.Dir())
	}
	if err != nil {
		return dialect, nil //nolint:nilerr // a link that leaves the repository is refused when the board is read
	}
	if info, err := os.Stat(filepath.Join(root, folder)); err == nil && info.IsDir() {
		options.Dialect = dialect.Name()
	} else {
		folder = f.committedFolder(ctx, dialect, folder)
	}
	if folder == dialect.Dir() {
		return dialect, nil
	}
	options.Board = folder
	return markdown.Detect(os.DirFS(root), options)
}

// committedFolder follows the links that are in HEAD but not on disk, as in a sparse
// checkout or under core.symlinks=false. If it cannot, reading the board says why.
func (f boardFinder) committedFolder(ctx context.Context, dialect *markdown.Dialect, folder string) string {
	_, head, err := f.repo.Head(ctx)
	if err != nil || head == "" {
		return folder
	}
	history := pages.NewHistory(f.repo, dialect)
	defer history.Close()
	if resolved, err := history.RealPath(ctx, head, folder); err == nil {
		return resolved
	}
	return folder
}

// BoardsHere returns the boards of the nearest folder that has any, from the
// caller's up to, but not including, the worktree's root.
func (ws *Workspace) BoardsHere() []string { return nearestBoards(ws.Repo.Root, ws.Prefix) }

func nearestBoards(root, prefix string) []string {
	for dir := path.Clean(prefix); dir != "."; dir = path.Dir(dir) {
		if boards := markdown.BoardsIn(os.DirFS(root), dir); len(boards) > 0 {
			return boards
		}
	}
	return nil
}
