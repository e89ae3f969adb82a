package pages

import (
	"context"
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/ancestry"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/scan"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
)

// A History reads commits and pages for one command or request. A server makes
// a new one each time, so that neither `git gc` nor an edit can leave it behind.
// It is not for concurrent use.
//
// Every answer is kept on disk under all that it depends on, and the object
// store is opened only for one that is not there.
type History struct {
	repo    *gitstore.Repo
	graph   *ancestry.Graph
	dialect *markdown.Dialect
	store   *objects.Store
	cache   *cache.Dir

	// target is the tip that Board was last given.
	target string
	// boardScope and historyScope begin every key: the dialect, and the dialect
	// with the shape of history.
	boardScope, historyScope string
	parses, summaries        *cache.Table
	ahead                    *readAhead

	drifts    map[driftKey]Drift
	trees     map[string]string
	listings  map[string]listing
	places    map[string]map[string]int // by tree or worktree, then by id
	logs      map[[2]string]*boardLog
	spans     map[[2]string]*span
	commits   map[string]*objects.Summary
	worktrees map[string][]workFile
	finishes  map[string][]string // the ids that each commit finished
}

// NewHistory starts reading the repository, for a board in dialect d. Close it.
func NewHistory(r *gitstore.Repo, d *markdown.Dialect) *History {
	h := &History{
		repo: r, dialect: d, store: objects.New(r.CommonDir, r.Git), cache: cache.In(r.State()),
		drifts:    map[driftKey]Drift{},
		trees:     map[string]string{},
		listings:  map[string]listing{},
		places:    map[string]map[string]int{},
		logs:      map[[2]string]*boardLog{},
		spans:     map[[2]string]*span{},
		commits:   map[string]*objects.Summary{},
		worktrees: map[string][]workFile{},
		finishes:  map[string][]string{},
	}
	h.graph = ancestry.New(r.CommonDir, r.Git, h.store, h.cache)
	h.boardScope = string(h.cache.Key(d.Dir(), d.Fingerprint()))
	h.historyScope = string(h.cache.Key(h.boardScope, h.store.Shape()))
	h.parses = h.cache.Table(h.cache.Key(h.boardScope, "parses"))
	h.summaries = h.cache.Table(h.key("summaries"))
	return h
}

// Close saves what was learned and closes the object store.
func (h *History) Close() {
	if h.ahead != nil {
		h.ahead.cancel()
		<-h.ahead.done
	}
	h.parses.Save()
	h.summaries.Save()
	h.cache.Trim()
	h.store.Close()
}

func (h *History) key(parts ...string) cache.Key {
	return h.cache.Key(append(parts, h.historyScope)...)
}

// Changed returns the paths that differ between two commits, in order, less the
// board's and those in .kiwi/.
func (h *History) Changed(ctx context.Context, from, to string) ([]string, error) {
	if err := h.store.Pin(ctx, &from, &to); err != nil || from == to {
		return nil, err
	}
	answer, err := h.cache.Remember(h.key("changed", from, to), func(w *cache.Writer) error {
		paths, err := h.store.Diff(ctx, from, to, h.dialect.Dir())
		w.Strings(h.codeOnly(paths))
		return err
	})
	if err != nil {
		return nil, err
	}
	return answer.Strings(), nil
}

// codeOnly drops the tool's own files, and the pages of a board that has no
// folder of its own to leave out of a diff.
func (h *History) codeOnly(paths []string) []string {
	paths = slices.DeleteFunc(paths, func(path string) bool { return scan.IsBelow(path, ".kiwi") || h.dialect.IsPage(path) })
	if len(paths) == 0 {
		return nil
	}
	return paths
}

// File returns a file's content in a commit.
func (h *History) File(ctx context.Context, commit, path string) (data []byte, found bool, err error) {
	if err := h.store.Pin(ctx, &commit); err != nil {
		return nil, false, err
	}
	blob, err := h.blobAt(ctx, commit, path)
	if err != nil || blob == "" {
		return nil, false, err
	}
	if !scan.IsBelow(path, ".kiwi") {
		data, err = h.content(ctx, version{path: path, blob: blob})
		return data, err == nil, err
	}
	// Every command reads the config, a hook too, so that must not open the object store.
	answer, err := h.cache.Remember(h.cache.Key("content", blob), func(w *cache.Writer) error {
		data, err := h.content(ctx, version{path: path, blob: blob})
		w.String(string(data))
		return err
	})
	if err != nil {
		return nil, false, err
	}
	return []byte(answer.Text()), true, nil
}

// blobAt returns the blob of a file in a commit, or "" if it has no such file.
func (h *History) blobAt(ctx context.Context, commit, path string) (string, error) {
	if h.dialect.IsPage(path) {
		pages, err := h.listing(ctx, commit)
		page, _ := pages.find(path)
		return page.blob, err
	}
	answer, err := h.cache.Remember(h.key("blob", commit, path), func(w *cache.Writer) error {
		entry, err := h.store.Lookup(ctx, commit, path)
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
func (h *History) content(ctx context.Context, v version) ([]byte, error) {
	if data, err := workfile.Read(h.repo.Root, v.path); err == nil && blobID(data, len(v.blob)) == v.blob {
		return data, nil
	}
	var content []byte
	err := h.store.Blobs(ctx, []string{v.blob}, func(_ int, data []byte) { content = data })
	return content, err
}
