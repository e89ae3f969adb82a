package objects

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Contents returns what a commit has in some files, by one process at most. It is nil for
// a path at which the commit has no file.
func (s *Store) Contents(ctx context.Context, commit string, paths []string) ([][]byte, error) {
	if s.open(commit) {
		if contents, err := s.contents(plumbing.NewHash(commit), paths); err == nil {
			return contents, nil
		}
	}
	var names strings.Builder
	for _, path := range paths {
		names.WriteString(commit + ":" + path + "\x00")
	}
	cmd := s.git("cat-file", "--batch", "--buffer", "-z")
	cmd.Stdin = strings.NewReader(names.String())
	out, err := cmd.Output(ctx)
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(paths))
	for i, path := range paths {
		rest, missing := bytes.CutPrefix(out, []byte(commit+":"+path+" missing\n"))
		if missing {
			out = rest
			continue
		}
		// A header is "id kind size".
		header, rest, _ := bytes.Cut(out, []byte{'\n'})
		size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read %s in %s", path, commit)
		}
		if bytes.Contains(header, []byte(" blob ")) {
			contents[i] = rest[:size:size]
		}
		out = rest[size+1:]
	}
	return contents, nil
}

// Files is [Store.Contents].
func (s *Session) Files(commit string, paths []string) (contents [][]byte, ok bool) {
	ok = s.try([]string{commit}, func(store *Store, ids []plumbing.Hash) (err error) {
		contents, err = store.contents(ids[0], paths)
		return err
	})
	return contents, ok
}

func (s *Store) contents(commit plumbing.Hash, paths []string) ([][]byte, error) {
	contents := make([][]byte, len(paths))
	for i, path := range paths {
		entry, err := s.lookup(commit, path)
		if err != nil {
			return nil, err
		}
		if entry.ID == "" || entry.Folder {
			continue
		}
		contents[i], err = s.read(plumbing.BlobObject, plumbing.NewHash(entry.ID))
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}
