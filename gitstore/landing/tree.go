package landing

import (
	"bytes"
	"context"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/keep"
	"pullwork/gitstore/internal/objects"
)

// An entry is a file in a tree or in the index.
type entry struct{ mode, blob string }

// Git's modes.
const (
	regularFile    = "100644"
	executableFile = "100755"
	submodule      = "160000"
	noFile         = "000000"
)

// isFile reports whether the entry is there, and is neither a link nor a submodule.
func (e entry) isFile() bool { return e.mode == regularFile || e.mode == executableFile }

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

// blobs returns the content of each.
func (w Worktree) blobs(ctx context.Context, ids ...string) (texts [][]byte, err error) {
	if texts, known := objects.SessionOf(ctx).Contents(ids); known {
		return texts, nil
	}
	texts = make([][]byte, len(ids))
	for i, id := range ids {
		texts[i], err = w.git("cat-file", "blob", id).Output(ctx)
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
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

// Executable reports whether a commit or a tree has an executable file at path.
func (w Worktree) Executable(ctx context.Context, tree, path string) (bool, error) {
	file, err := w.entryIn(ctx, tree, path)
	return file.mode == executableFile, err
}

// SetExecutable returns tree with some of its files made executable, or made not so.
func (w Worktree) SetExecutable(ctx context.Context, tree string, files map[string]bool) (string, error) {
	entries := map[string]entry{}
	for path, executable := range files {
		file, err := w.entryIn(ctx, tree, path)
		if err != nil {
			return "", err
		}
		mode := regularFile
		if executable {
			mode = executableFile
		}
		if file.isFile() && file.mode != mode {
			entries[path] = entry{mode: mode, blob: file.blob}
		}
	}
	if len(entries) == 0 {
		return tree, nil
	}
	return w.withEntries(ctx, tree, entries)
}

// withEntries returns tree with other entries at some paths.
func (w Worktree) withEntries(ctx context.Context, tree string, entries map[string]entry) (string, error) {
	index, err := w.newIndex()
	if err != nil {
		return "", err
	}
	defer index.remove()
	if _, err := index.git("read-tree", tree).Output(ctx); err != nil {
		return "", err
	}
	if err := index.put(ctx, entries); err != nil {
		return "", err
	}
	return made(ctx, index.git("write-tree"))
}

func (w Worktree) store(ctx context.Context, data []byte) (string, error) {
	cmd := w.git("hash-object", "-w", "--stdin", "--no-filters")
	cmd.Stdin = bytes.NewReader(data)
	return made(ctx, cmd)
}

// made runs a git that prints the name of a new object, and has that kept.
func made(ctx context.Context, cmd git.Cmd) (string, error) {
	id, err := cmd.Line(ctx)
	if err != nil {
		return "", err
	}
	keep.Add(ctx, id)
	return id, nil
}

// stage puts an entry in the worktree's index or, if it is zero, takes the path out.
func (w Worktree) stage(ctx context.Context, path string, e entry) error {
	if e.blob == "" {
		return w.whole(ctx, "update-index", "--force-remove", "--", path)
	}
	return w.whole(ctx, "update-index", "--add", "--replace", "--cacheinfo", e.mode, e.blob, path)
}
