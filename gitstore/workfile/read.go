// Package workfile reads and writes the files of a worktree, which an editor may be
// changing at the same time and a branch may have replaced by links. It never follows
// a link out of the worktree.
package workfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/scan"
	"pullwork/markdown"
)

// These say why a file was not read.
var (
	ErrTooLarge   = fmt.Errorf("larger than %d MiB, the limit for a page", markdown.MaxPageSize>>20)
	ErrNotRegular = errors.New("not a regular file")
	ErrLinkLeaves = errors.New("a link that leads out of the repository's files")
	ErrLinkBroken = errors.New("a link that leads nowhere")
)

// Read reads a regular file of a page's size that, links resolved, is below root.
func Read(root, path string) ([]byte, error) {
	full := filepath.Join(root, filepath.FromSlash(path))
	if _, err := os.Lstat(full); err != nil {
		return nil, err
	}
	if !StaysInside(root, path) {
		return nil, ErrLinkLeaves
	}
	// Merely opening a pipe or a device can disturb whatever uses it.
	if info, err := os.Stat(full); err != nil {
		return nil, ErrLinkBroken
	} else if !info.Mode().IsRegular() {
		return nil, ErrNotRegular
	}
	return ReadRegular(full, nil)
}

// StaysInside reports whether a path, with its links resolved, is below root.
func StaysInside(root, path string) bool {
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	_, err := gitstore.Canonical(root, path)
	return err == nil
}

// ReadRegular reads a file that was regular a moment ago, into buffer if it fits.
func ReadRegular(full string, buffer []byte) ([]byte, error) {
	file, err := scan.Open(full)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	for data := buffer[:0]; len(data) <= markdown.MaxPageSize; {
		if len(data) == cap(data) {
			data = append(make([]byte, 0, min(4*len(data)+4096, markdown.MaxPageSize+1)), data...)
		}
		n, err := file.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		if errors.Is(err, io.EOF) {
			return data, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, ErrTooLarge
}
