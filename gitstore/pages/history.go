package pages

import (
	"context"
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/ancestry"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/scan"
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
	dialect *markdown.Dialect
	store   *objects.Store
	cache   *cache.Dir
	scope   scope

	graph   *ancestry.Graph
	scanner *scanner
	trees   *treeReader
	logs    *logReader
	spans   *spanReader

	drifts   map[driftKey]Drift
	finishes map[string][]string // the ids that each commit finished
}

// A commitRange is the commits of from..to.
type commitRange struct{ from, to string }

// NewHistory starts reading a repository, for a board in dialect d. Close it.
func NewHistory(repo *gitstore.Repo, d *markdown.Dialect) *History {
	store := objects.New(repo.CommonDir, repo.Git)
	answers := cache.In(repo.State())
	keys := newScope(answers, d, store.Shape())
	worktrees := &scanner{
		dialect: d, cache: answers, scope: keys, main: repo.Main,
		scanned: map[string][]workFile{},
		places:  map[string]map[string]int{},
	}
	return &History{
		repo: repo, dialect: d, store: store, cache: answers, scope: keys,
		graph:   ancestry.New(repo.CommonDir, repo.Git, store, answers),
		scanner: worktrees,
		trees: &treeReader{
			dialect: d, store: store, cache: answers, scope: keys, root: repo.Root, scanner: worktrees,
			parses:     answers.Table(keys.boardKey("parses")),
			boardTrees: map[string]string{},
			listings:   map[string]listing{},
			places:     map[string]map[string]int{},
		},
		logs: &logReader{
			dialect: d, store: store, cache: answers, scope: keys,
			logs: map[commitRange]*boardLog{},
		},
		spans: &spanReader{
			git: repo.Git, store: store, cache: answers, scope: keys,
			summaries: answers.Table(keys.key("summaries")),
			commits:   map[string]*objects.Summary{},
			spans:     map[commitRange]*span{},
		},
		drifts:   map[driftKey]Drift{},
		finishes: map[string][]string{},
	}
}

// Close saves what was learned and closes the object store.
func (h *History) Close() {
	if h.logs.ahead != nil {
		h.logs.ahead.cancel()
		<-h.logs.ahead.done
	}
	h.trees.parses.Save()
	h.spans.summaries.Save()
	h.cache.Trim()
	h.store.Close()
}

// Changed returns the paths that differ between two commits, in order, less the
// board's and those in .kiwi/.
func (h *History) Changed(ctx context.Context, from, to string) ([]string, error) {
	if err := h.store.Pin(ctx, &from, &to); err != nil || from == to {
		return nil, err
	}
	answer, err := h.cache.Remember(h.scope.key("changed", from, to), func(w *cache.Writer) error {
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
	blob, err := h.trees.blobAt(ctx, commit, path)
	if err != nil || blob == "" {
		return nil, false, err
	}
	if !scan.IsBelow(path, ".kiwi") {
		data, err = h.trees.content(ctx, version{path: path, blob: blob})
		return data, err == nil, err
	}
	// Every command reads the config, a hook too, so that must not open the object store.
	answer, err := h.cache.Remember(h.cache.Key("content", blob), func(w *cache.Writer) error {
		data, err := h.trees.content(ctx, version{path: path, blob: blob})
		w.String(string(data))
		return err
	})
	if err != nil {
		return nil, false, err
	}
	return []byte(answer.Text()), true, nil
}

// ReadAhead starts reading the history of the target's pages, for a command that
// will ask about some page's past once it has read the board.
func (h *History) ReadAhead(ctx context.Context, t gitstore.Target) {
	if h.logs.ahead != nil || t.SHA == "" {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	ahead := &readAhead{tip: t.SHA, done: make(chan struct{}), cancel: cancel}
	h.logs.ahead = ahead
	go func() {
		defer close(ahead.done)
		own := NewHistory(h.repo, h.dialect)
		defer own.Close()
		ahead.log, _ = own.logs.wholeLog(ctx, t.SHA) // whoever needs it tries again, and gets the error
	}()
}
