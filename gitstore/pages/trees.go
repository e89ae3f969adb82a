package pages

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/scan"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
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

// A treeReader reads the pages that commits hold. Where a working file is the very
// blob that is wanted, it reads that and spares the object store.
type treeReader struct {
	dialect *markdown.Dialect
	store   *objects.Store
	cache   *cache.Dir
	scope   scope
	// root is this worktree, and scanner knows its files.
	root    string
	scanner *scanner

	// parses is by blob and path.
	parses *cache.Table
	// boardTrees is by commit. listings and places, the position of each id in a
	// listing, are by tree.
	boardTrees map[string]string
	listings   map[string]listing
	places     map[string]map[string]int
}

// boardTree returns the tree of the board's folder in a commit, or "".
func (t *treeReader) boardTree(ctx context.Context, commit string) (string, error) {
	if tree, ok := t.boardTrees[commit]; ok || commit == "" {
		return tree, nil
	}
	answer, err := t.cache.Remember(t.scope.key("board-tree", commit), func(w *cache.Writer) error {
		entry, err := t.store.Lookup(ctx, commit, t.dialect.Dir())
		if entry.Folder {
			w.String(entry.ID)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	t.boardTrees[commit] = answer.Text()
	return t.boardTrees[commit], nil
}

// listing is kept by tree, so a commit that leaves the board alone costs nothing.
func (t *treeReader) listing(ctx context.Context, commit string) (listing, error) {
	tree, err := t.boardTree(ctx, commit)
	if pages, ok := t.listings[tree]; ok || tree == "" {
		return pages, err
	}
	answer, err := t.cache.Remember(t.scope.key("listing", tree), func(w *cache.Writer) error {
		entries, err := t.store.List(ctx, objects.Entry{Path: t.dialect.Dir(), ID: tree})
		entries = slices.DeleteFunc(entries, func(e objects.Entry) bool { return !t.dialect.IsPage(e.Path) })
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
	t.listings[tree] = pages
	return pages, nil
}

// pages reads versions. Only their Path, Item and Problem are set.
func (t *treeReader) pages(ctx context.Context, versions []version) ([]Page, error) {
	parses, err := t.parseAll(ctx, versions)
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
func (t *treeReader) parseAll(ctx context.Context, versions []version) ([]parse, error) {
	parses := make([]parse, len(versions))
	unknown := t.fillKnown(versions, parses)
	if _, scanned := t.scanner.scanned[t.root]; !scanned && len(unknown) > manyVersions {
		if _, err := t.scanner.workFiles(t.root, len(versions[0].blob)); err == nil {
			unknown = t.fillKnown(versions, parses)
		}
	}
	blobs := make([]string, len(unknown))
	for i, at := range unknown {
		blobs[i] = versions[at].blob
	}
	return parses, t.store.Blobs(ctx, blobs, func(i int, data []byte) {
		v := versions[unknown[i]]
		encoded := encodePage(new(parsePage(t.dialect, v.path, data)))
		parses[unknown[i]] = encoded
		t.parses.Put(t.parseKey(v), string(encoded))
	})
}

// parseKey names all that a version's parse depends on, besides the dialect.
func (t *treeReader) parseKey(v version) string {
	if t.dialect.InArea(v.path) {
		return v.blob + v.path + "/in an area"
	}
	return v.blob + v.path
}

// fillKnown sets the parses that need no blob, and returns the places of the others.
func (t *treeReader) fillKnown(versions []version, parses []parse) (unknown []int) {
	files := t.scanner.scanned[t.root]
	for i, v := range versions {
		if v.link {
			parses[i] = encodePage(new(problemPage(t.dialect, v.path, errLinkInCommit)))
		} else if f := findFile(files, v.path); f != nil && f.blob == v.blob && f.kind == scan.Regular {
			parses[i] = f.parse
		} else if encoded, ok := t.parses.Get(t.parseKey(v)); ok {
			parses[i] = parse(encoded)
		} else {
			unknown = append(unknown, i)
		}
	}
	return unknown
}

// parseOrExplain returns each version's parse by its path. One that the clone
// cannot give has a Problem, so that the rest of the board still works.
func (t *treeReader) parseOrExplain(ctx context.Context, versions []version) map[string]parse {
	parses, err := t.parseAll(ctx, versions)
	byPath := make(map[string]parse, len(versions))
	for i, v := range versions {
		byPath[v.path] = parses[i]
		if parses[i] == "" {
			byPath[v.path] = encodePage(new(problemPage(t.dialect, v.path, err)))
		}
	}
	return byPath
}

// blobAt returns the blob of a file in a commit, or "" if it has no such file.
func (t *treeReader) blobAt(ctx context.Context, commit, path string) (string, error) {
	if t.dialect.IsPage(path) {
		pages, err := t.listing(ctx, commit)
		page, _ := pages.find(path)
		return page.blob, err
	}
	answer, err := t.cache.Remember(t.scope.key("blob", commit, path), func(w *cache.Writer) error {
		entry, err := t.store.Lookup(ctx, commit, path)
		if entry.Folder {
			entry.ID = ""
		}
		w.String(entry.ID)
		return err
	})
	if err != nil {
		return "", err
	}
	return answer.Text(), nil
}

// content returns a version's bytes: from the working file when that is the very
// blob, which is usual and spares the object store.
func (t *treeReader) content(ctx context.Context, v version) ([]byte, error) {
	if data, err := workfile.Read(t.root, v.path); err == nil && blobID(data, len(v.blob)) == v.blob {
		return data, nil
	}
	var content []byte
	err := t.store.Blobs(ctx, []string{v.blob}, func(_ int, data []byte) { content = data })
	return content, err
}
