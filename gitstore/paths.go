package gitstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pullwork/gitstore/state"

	"golang.org/x/text/unicode/norm"
)

// ErrOutside means that a path leaves the repository, or enters .git or the
// tool's own state.
var ErrOutside = errors.New("outside the repository's files")

// Canonical returns the one spelling of a path below root: relative, with
// slashes, and with links resolved. The path need not exist.
func Canonical(root, path string) (string, error) {
	if strings.ContainsRune(path, 0) {
		return "", fmt.Errorf("%q is %w", path, ErrOutside)
	}
	full := filepath.FromSlash(path)
	if !filepath.IsAbs(full) {
		full = filepath.Join(root, full)
	}
	relative, err := filepath.Rel(root, resolveLinks(filepath.Clean(full), 0))
	written, _ := filepath.Rel(root, full) // empty if it is on another drive
	leaves := err != nil || !filepath.IsLocal(relative)
	writtenPrivate := filepath.IsLocal(written) && IsPrivate(written)
	if leaves || IsPrivate(relative) || writtenPrivate {
		return "", fmt.Errorf("%s is %w", path, ErrOutside)
	}
	if runtime.GOOS != "linux" {
		relative = spellingOnDisk(root, relative)
	}
	return filepath.ToSlash(relative), nil
}

// resolveLinks resolves as much of path as exists, and follows a dangling link
// to where it points.
func resolveLinks(path string, depth int) string {
	const maxDepth = 40
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	parent = resolveLinks(parent, depth)
	path = filepath.Join(parent, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || depth == maxDepth {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return resolveLinks(target, depth+1)
}

// IsPrivate reports whether a path, given from a worktree's top, lies in .git or in the
// tool's own state.
func IsPrivate(relative string) bool {
	lower := strings.ToLower(filepath.ToSlash(relative))
	return slices.Contains(strings.Split(lower, "/"), ".git") || lower == state.LinksFolder || strings.HasPrefix(lower, state.LinksFolder+"/")
}

// spellingOnDisk is for file systems that ignore letter case or Unicode form.
func spellingOnDisk(root, relative string) string {
	if _, err := os.Lstat(filepath.Join(root, relative)); err != nil {
		return relative
	}
	spelled := ""
	for name := range strings.SplitSeq(relative, string(filepath.Separator)) {
		entries, _ := os.ReadDir(filepath.Join(root, spelled)) // an unlisted folder keeps the name as typed
		at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
		if at < 0 {
			at = slices.IndexFunc(entries, func(e fs.DirEntry) bool {
				return strings.EqualFold(norm.NFC.String(e.Name()), norm.NFC.String(name))
			})
		}
		if at >= 0 {
			name = entries[at].Name()
		}
		spelled = filepath.Join(spelled, name)
	}
	return spelled
}
