package pages

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/scan"
)

// manyVersions is how many unknown versions make it worth scanning the worktree,
// whose files are mostly the same blobs.
const manyVersions = 64

var errLinkInCommit = errors.New("a link that only the target has; merge the target to read it")

// A version is a page's file in some commit.
type version struct {
	path, blob string
	link       bool
}

// A listing is the pages of one commit, by path.
type listing []version

func (l listing) find(path string) (version, bool) {
	if i, ok := slices.BinarySearchFunc(l, path, func(v version, path string) int { return strings.Compare(v.path, path) }); ok {
		return l[i], true
	}
	return version{}, false
}

// boardTree returns the tree of the board's folder in a commit, or "".
func (h *History) boardTree(ctx context.Context, commit string) (string, error) {
	if tree, ok := h.trees[commit]; ok || commit == "" {
		return tree, nil
	}
	answer, err := h.cache.Remember(h.key("board-tree", commit), func(w *cache.Writer) error {
		entry, err := h.store.Lookup(ctx, commit, h.dialect.Dir())
		if entry.Folder {
			w.String(entry.ID)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	h.trees[commit] = answer.Text()
	return h.trees[commit], nil
}

// listing is kept by tree, so a commit that leaves the board alone costs nothing.
func (h *History) listing(ctx context.Context, commit string) (listing, error) {
	tree, err := h.boardTree(ctx, commit)
	if pages, ok := h.listings[tree]; ok || tree == "" {
		return pages, err
	}
	answer, err := h.cache.Remember(h.key("listing", tree), func(w *cache.Writer) error {
		entries, err := h.store.List(ctx, objects.Entry{Path: h.dialect.Dir(), ID: tree})
		entries = slices.DeleteFunc(entries, func(e objects.Entry) bool { return !h.dialect.IsPage(e.Path) })
		w.Int(len(entries))
		for _, e := range entries {
			w.String(e.Path)
			w.String(e.ID)
			w.Bool(e.Link)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	pages := make(listing, answer.Int())
	for i := range pages {
		pages[i] = version{answer.Text(), answer.Text(), answer.Bool()}
	}
	h.listings[tree] = pages
	return pages, nil
}

// pages reads versions. Only their Path, Item and Problem are set.
func (h *History) pages(ctx context.Context, versions []version) ([]Page, error) {
	parses, err := h.parseAll(ctx, versions)
	if err != nil {
		return nil, err
	}
	pages := make([]Page, len(versions))
	var r cache.Reader
	for i, encoded := range parses {
		pages[i].Path = versions[i].path
		encoded.decode(&pages[i], &r)
	}
	return pages, nil
}

// parseAll returns a parse for each version, or with an error, for some.
func (h *History) parseAll(ctx context.Context, versions []version) ([]parse, error) {
	parses := make([]parse, len(versions))
	unknown := h.fillKnown(versions, parses)
	if _, scanned := h.worktrees[h.repo.Root]; !scanned && len(unknown) > manyVersions {
		if _, err := h.workFiles(h.repo.Root, len(versions[0].blob)); err == nil {
			unknown = h.fillKnown(versions, parses)
		}
	}
	blobs := make([]string, len(unknown))
	for i, at := range unknown {
		blobs[i] = versions[at].blob
	}
	return parses, h.store.Blobs(ctx, blobs, func(i int, data []byte) {
		v := versions[unknown[i]]
		encoded := encodePage(new(parsePage(h.dialect, v.path, data)))
		parses[unknown[i]] = encoded
		h.parses.Put(v.blob+v.path, string(encoded))
	})
}

// fillKnown sets the parses that need no blob, and returns the places of the others.
func (h *History) fillKnown(versions []version, parses []parse) (unknown []int) {
	files := h.worktrees[h.repo.Root]
	for i, v := range versions {
		if v.link {
			parses[i] = encodePage(new(problemPage(h.dialect, v.path, errLinkInCommit)))
		} else if f := findFile(files, v.path); f != nil && f.blob == v.blob && f.kind == scan.Regular {
			parses[i] = f.parse
		} else if encoded, ok := h.parses.Get(v.blob + v.path); ok {
			parses[i] = parse(encoded)
		} else {
			unknown = append(unknown, i)
		}
	}
	return unknown
}
