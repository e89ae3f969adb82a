package pages

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pullwork/gitstore"
)

// IDsElsewhere returns the ids, by their files' names, of the pages that other
// branches have added and that other worktrees hold. A new page that took one
// of them would clash when that work is merged. An id may be listed twice.
func (h *History) IDsElsewhere(ctx context.Context, t gitstore.Target) ([]string, error) {
	args := []string{"log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--diff-filter=A", "--branches", "--remotes"}
	if t.SHA != "" {
		args = append(args, "^"+t.SHA)
	}
	paths, err := h.repo.Git(append(args, "--", h.dialect.Dir())...).Fields(ctx)
	if err != nil {
		return nil, err
	}
	worktrees, err := h.repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	folder := h.dialect.Folders()[0]
	for _, w := range worktrees {
		entries, _ := os.ReadDir(filepath.Join(w.Path, filepath.FromSlash(folder))) // a worktree may be gone, or have no board
		for _, e := range entries {
			paths = append(paths, path.Join(folder, e.Name()))
		}
	}
	var ids []string
	seen := map[string]bool{}
	for _, name := range paths {
		name = strings.TrimLeft(name, "\n")
		if !seen[name] && h.dialect.IsPage(name) {
			seen[name] = true
			ids = append(ids, parsePage(h.dialect, name, nil).Item.ID)
		}
	}
	return ids, nil
}
