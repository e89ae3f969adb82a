package landing

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/git"
)

// An entry is a file in a tree or in the index.
type entry struct{ mode, blob string }

const regularFile, executableFile, noFile = "100644", "100755", "000000"

// fileMode is git's mode for new text in the place of an entry with that mode.
func fileMode(old string) string {
	if old == executableFile {
		return executableFile
	}
	return regularFile
}

// entryIn returns what a commit or a tree has at path, which is zero if it has no file there.
func (w Worktree) entryIn(ctx context.Context, tree, path string) (entry, error) {
	cmd := w.git("ls-tree", "-z", "--full-tree", tree, "--", path)
	cmd.Network = true // a partial clone may lack the folder
	line, err := cmd.Line(ctx)
	// A line is "mode kind id<tab>path".
	if fields := strings.Fields(line); err == nil && len(fields) >= 3 && fields[1] == "blob" {
		return entry{mode: fields[0], blob: fields[2]}, nil
	}
	return entry{}, err
}

// File returns a file's content in a commit or a tree, or nil if it has none. A partial
// clone may fetch it.
func (w Worktree) File(ctx context.Context, tree, path string) ([]byte, error) {
	if data, err := w.git("cat-file", "blob", tree+":"+path).Output(ctx); err == nil {
		return data, nil
	}
	// Git fails alike for a file that the tree lacks and one that the clone does.
	file, err := w.entryIn(ctx, tree, path)
	if file.blob == "" {
		return nil, err
	}
	cmd := w.git("cat-file", "blob", file.blob)
	cmd.Network = true
	data, err := cmd.Output(ctx)
	if err != nil {
		return nil, err
	}
	return data, nil
}

// Replace returns tree with new content for some files. One that is executable stays so,
// and one whose content is nil is removed.
func (w Worktree) Replace(ctx context.Context, tree string, files map[string][]byte) (string, error) {
	entries := map[string]entry{}
	for path, data := range files {
		old, err := w.entryIn(ctx, tree, path)
		if err != nil {
			return "", err
		}
		if data == nil {
			if old.blob != "" {
				entries[path] = entry{mode: noFile, blob: old.blob}
			}
			continue
		}
		blob, err := w.store(ctx, data)
		if err != nil {
			return "", err
		}
		entries[path] = entry{mode: fileMode(old.mode), blob: blob}
	}
	return w.withEntries(ctx, tree, entries)
}

// withEntries returns tree with other entries at some paths.
func (w Worktree) withEntries(ctx context.Context, tree string, entries map[string]entry) (string, error) {
	folder, err := os.MkdirTemp("", "pull-work-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	inIndex := func(args ...string) git.Cmd {
		cmd := w.git(append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args...)...)
		cmd.Env = []string{"GIT_INDEX_FILE=" + filepath.Join(folder, "index")}
		return cmd
	}
	if _, err := inIndex("read-tree", tree).Output(ctx); err != nil {
		return "", err
	}
	var lines strings.Builder
	for path, e := range entries {
		lines.WriteString(e.mode + " " + e.blob + "\t" + path + "\x00")
	}
	update := inIndex("update-index", "-z", "--index-info")
	update.Stdin = strings.NewReader(lines.String())
	if _, err := update.Output(ctx); err != nil {
		return "", err
	}
	return inIndex("write-tree").Line(ctx)
}

func (w Worktree) store(ctx context.Context, data []byte) (string, error) {
	cmd := w.git("hash-object", "-w", "--stdin", "--no-filters")
	cmd.Stdin = bytes.NewReader(data)
	return cmd.Line(ctx)
}
