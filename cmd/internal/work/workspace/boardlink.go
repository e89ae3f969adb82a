package workspace

import (
	"context"
	"os"
	"path/filepath"

	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
)

// detectIn finds the board in a worktree. One behind a symbolic link gets the name
// that git knows its pages by, so that commits, hooks and leases agree on them.
func (ws *Workspace) detectIn(ctx context.Context, root string, options markdown.Options) (*markdown.Dialect, error) {
	dialect, err := markdown.Detect(os.DirFS(root), options)
	if err != nil {
		return nil, err
	}
	folder, err := gitstore.Canonical(root, dialect.Dir())
	if err != nil && ws.Repo.Main != "" {
		// An absolute link leads from every worktree into the main one.
		folder, err = gitstore.Canonical(ws.Repo.Main, dialect.Dir())
	}
	if err != nil {
		return dialect, nil //nolint:nilerr // a link that leaves the repository is refused when the board is read
	}
	if info, err := os.Stat(filepath.Join(root, folder)); err == nil && info.IsDir() {
		options.Dialect = dialect.Name()
	} else {
		folder = ws.committedFolder(ctx, dialect, folder)
	}
	if folder == dialect.Dir() {
		return dialect, nil
	}
	options.Board = folder
	return markdown.Detect(os.DirFS(root), options)
}

// committedFolder follows the links that are in HEAD but not on disk, as in a sparse
// checkout or under core.symlinks=false. If it cannot, reading the board says why.
func (ws *Workspace) committedFolder(ctx context.Context, dialect *markdown.Dialect, folder string) string {
	_, head, err := ws.Repo.Head(ctx)
	if err != nil || head == "" {
		return folder
	}
	history := pages.NewHistory(ws.Repo, dialect)
	defer history.Close()
	if resolved, err := history.RealPath(ctx, head, folder); err == nil {
		return resolved
	}
	return folder
}
