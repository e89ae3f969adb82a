package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
)

// Spellings returns the paths that text may mean, likeliest first. Paths start
// at the repository's root; from a subfolder, one that starts there works too.
func (ws *Workspace) Spellings(text string) ([]string, error) {
	if filepath.IsAbs(text) {
		canonical, err := gitstore.Canonical(ws.Repo.Root, text)
		if err != nil && ws.Repo.Main != "" {
			canonical, err = gitstore.Canonical(ws.Repo.Main, text)
		}
		if err != nil {
			return nil, err
		}
		return []string{canonical}, nil
	}
	written := []string{text}
	if ws.Prefix != "" && ws.Prefix != "." {
		written = append(written, ws.Prefix+"/"+text)
		if strings.HasPrefix(filepath.ToSlash(text), "./") {
			slices.Reverse(written)
		}
	}
	var paths []string
	var refusal error
	for _, spelling := range written {
		canonical, err := gitstore.Canonical(ws.Repo.Root, spelling)
		switch {
		case err == nil:
			paths = append(paths, canonical)
		case len(paths) == 0 && filepath.IsLocal(spelling):
			return nil, err // it starts inside the repository, so it means that place
		default:
			refusal = err
		}
	}
	if len(paths) == 0 {
		return nil, refusal
	}
	return paths, nil
}

// HandoffDir is where this worktree's handoffs go.
func (ws *Workspace) HandoffDir() string {
	dir := filepath.FromSlash(ws.Config.HandoffDir)
	switch {
	case dir == "" || filepath.Clean(dir) == filepath.Join(".kiwi", "state", "handoffs"):
		return ws.Repo.State().Handoffs().Dir()
	case filepath.IsAbs(dir):
		return dir
	default:
		return filepath.Join(ws.Repo.Root, dir)
	}
}

// WorktreeFolder is where the tool makes worktrees. It may not exist.
func (ws *Workspace) WorktreeFolder() string {
	home := cmp.Or(ws.Repo.Main, ws.Repo.CommonDir)
	folder := cmp.Or(filepath.FromSlash(ws.Config.WorktreeDir), home+".worktrees")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(home, folder)
	}
	return folder
}

// PageFile is the file to edit for the page at path, when the work is done in
// worktree. An empty worktree means this one. It is empty on a board without files.
func (ws *Workspace) PageFile(ctx context.Context, worktree, path string) string {
	files, ok := ws.Board.(board.Files)
	if !ok {
		return ""
	}
	root := files.Root(ctx)
	if worktree != "" && ws.Board.Copies(ctx) != nil {
		root = worktree
	}
	return filepath.Join(root, filepath.FromSlash(path))
}

// PrivateFolder is where this clone keeps a checkout of its own among the worktrees, for a purpose such
// as "land". Its name is the clone's alone, since clones may share one folder for their worktrees. It is
// not hidden, since some programs refuse a path that has such a folder, as web servers do.
func (ws *Workspace) PrivateFolder(purpose string) string {
	sum := sha256.Sum256([]byte(ws.Repo.CommonDir))
	return filepath.Join(ws.WorktreeFolder(), purpose+"-"+hex.EncodeToString(sum[:4]))
}
