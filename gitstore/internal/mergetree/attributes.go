package mergetree

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

const attributesFile = ".gitattributes"

// attributes are the contents of such files, by path. One that is absent has none.
type attributes map[string][]byte

// A worktree is where git ran.
type worktree struct {
	root  string
	store *objects.Store
}

func openWorktree(ctx context.Context, command git.Prepare) worktree {
	root := command().Dir
	// The store asks git for whatever it does not find in this folder.
	folder, err := git.DirOf(ctx, root)
	if err != nil {
		folder = root
	}
	if line, err := os.ReadFile(filepath.Join(folder, "commondir")); err == nil {
		common := filepath.FromSlash(strings.TrimSpace(string(line)))
		if !filepath.IsAbs(common) {
			common = filepath.Join(folder, common)
		}
		folder = common
	}
	return worktree{root: root, store: objects.New(folder, command)}
}

func (w worktree) close() { w.store.Close() }

// attributesOf returns the files of a commit that can say anything of some paths.
func (w worktree) attributesOf(ctx context.Context, commit string, paths []string) (attributes, error) {
	found := attributes{}
	for _, file := range paths {
		for filepath.IsLocal(file) && file != "." {
			file = path.Dir(file)
			found[path.Join(file, attributesFile)] = nil
		}
	}
	if len(found) == 0 {
		return found, nil
	}
	files := slices.Sorted(maps.Keys(found))
	contents, known := objects.SessionOf(ctx).Files(commit, files)
	var err error
	if !known {
		contents, err = w.store.Contents(ctx, commit, files)
	}
	for i, content := range contents {
		found[files[i]] = content
	}
	return found, err
}

// has reports whether git reads the same in the worktree, whatever its line ends.
func (w worktree) has(wanted attributes) bool {
	lines := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	for file, content := range wanted {
		name := filepath.Join(w.root, filepath.FromSlash(file))
		var here []byte
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
			here, _ = os.ReadFile(name) // git passes over a file that it cannot read
		}
		if !bytes.Equal(lines(here), lines(content)) {
			return false
		}
	}
	return true
}
