package pages

import (
	"context"
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
)

// maxCrossings is how often two first-parent lines are followed in turn to find
// where they meet, before one is read to its root instead.
const maxCrossings = 4

// A boardLog is every change to a page along a first-parent line, newest first.
// One scan of history then serves every question about any page's past.
type boardLog struct {
	changes []objects.Change
	newest  map[string]int // each path's latest change, counted from 1
	older   []int          // each change's predecessor at its path, likewise
	removed map[string][]version
	origins map[string]map[string]version // removed, by commit and then by id
	// byCommit has the pages that each commit left. It is built on demand.
	byCommit map[string][]objects.Change
}

func newBoardLog(changes []objects.Change) *boardLog {
	log := &boardLog{
		changes: changes, older: make([]int, len(changes)), newest: make(map[string]int, len(changes)),
		removed: map[string][]version{}, origins: map[string]map[string]version{},
	}
	for i, c := range slices.Backward(changes) {
		log.older[i] = log.newest[c.Path]
		log.newest[c.Path] = i + 1
		if c.After == "" && c.Before != "" {
			log.removed[c.Commit] = append(log.removed[c.Commit], version{path: c.Path, blob: c.Before})
		}
	}
	return log
}

func writeChanges(w *cache.Writer, changes []objects.Change) {
	w.Int(len(changes))
	commit := ""
	for _, c := range changes {
		w.Bool(c.Commit != commit)
		if c.Commit != commit {
			commit = c.Commit
			w.String(commit)
			w.Bool(c.Merge)
		}
		w.String(c.Path)
		w.String(c.Before)
		w.String(c.After)
	}
}

func readChanges(r *cache.Reader) []objects.Change {
	changes := make([]objects.Change, r.Int())
	var c objects.Change
	for i := range changes {
		if r.Bool() {
			c.Commit = r.Text()
			c.Merge = r.Bool()
		}
		c.Path = r.Text()
		c.Before = r.Text()
		c.After = r.Text()
		changes[i] = c
	}
	return changes
}

func (h *History) scanLog(ctx context.Context, from, to string) (changes []objects.Change, reached string, err error) {
	changes, reached, err = h.store.FirstParents(ctx, from, to, h.dialect.Dir())
	return slices.DeleteFunc(changes, func(c objects.Change) bool { return !h.dialect.IsPage(c.Path) }), reached, err
}

// rangeLog returns the log of from..to.
func (h *History) rangeLog(ctx context.Context, from, to string) (*boardLog, error) {
	if log, ok := h.logs[[2]string{from, to}]; ok {
		return log, nil
	}
	answer, err := h.cache.Remember(h.key("log", from, to), func(w *cache.Writer) error {
		changes, _, err := h.scanLog(ctx, from, to)
		writeChanges(w, changes)
		return err
	})
	if err != nil {
		return nil, err
	}
	log := newBoardLog(readChanges(answer))
	h.logs[[2]string{from, to}] = log
	return log, nil
}

// A readAhead is the target's log, being read beside other work.
type readAhead struct {
	tip    string
	log    *boardLog // nil if it failed
	done   chan struct{}
	cancel context.CancelFunc
}

// ReadAhead starts reading the history of the target's pages, for a command that
// will ask about some page's past once it has read the board.
func (h *History) ReadAhead(ctx context.Context, t gitstore.Target) {
	if h.ahead != nil || t.SHA == "" {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	ahead := &readAhead{tip: t.SHA, done: make(chan struct{}), cancel: cancel}
	h.ahead = ahead
	go func() {
		defer close(ahead.done)
		own := NewHistory(h.repo, h.dialect)
		defer own.Close()
		ahead.log, _ = own.wholeLog(ctx, t.SHA) // whoever needs it tries again, and gets the error
	}()
}

// wholeLog returns the log of all history up to tip. Only the target's is kept
// whole. Any other commit's is kept as its difference from that one.
func (h *History) wholeLog(ctx context.Context, tip string) (*boardLog, error) {
	if log, ok := h.logs[[2]string{"", tip}]; ok {
		return log, nil
	}
	if h.ahead != nil && h.ahead.tip == tip {
		<-h.ahead.done
		if h.ahead.log != nil {
			return h.ahead.log, nil
		}
	}
	read := h.targetChanges
	if h.target != "" && h.target != tip {
		read = h.branchChanges
	}
	changes, err := read(ctx, tip)
	if err != nil {
		return nil, err
	}
	log := newBoardLog(changes)
	h.logs[[2]string{"", tip}] = log
	return log, nil
}

func (h *History) targetChanges(ctx context.Context, tip string) ([]objects.Change, error) {
	key := h.key("whole-log")
	stored, _ := h.cache.Get(key)
	r := cache.NewReader(stored)
	known := r.Text()
	changes := readChanges(r)
	if known == tip {
		return changes, nil
	}
	added, kept, err := h.divergence(ctx, known, len(changes), tip)
	if err != nil && known != "" {
		added, kept, err = h.divergence(ctx, "", 0, tip) // the old tip may be gone
	}
	if err != nil {
		return nil, err
	}
	changes = append(added, changes[len(changes)-kept:]...)
	w := make(cache.Writer, 0, len(stored)+128*len(added))
	w.String(tip)
	writeChanges(&w, changes)
	h.cache.Put(key, w)
	return changes, nil
}

func (h *History) branchChanges(ctx context.Context, tip string) ([]objects.Change, error) {
	target, err := h.wholeLog(ctx, h.target)
	if err != nil {
		return nil, err
	}
	answer, err := h.cache.Remember(h.key("branch-log", h.target, tip), func(w *cache.Writer) error {
		added, kept, err := h.divergence(ctx, h.target, len(target.changes), tip)
		writeChanges(w, added)
		w.Int(kept)
		return err
	})
	if err != nil {
		return nil, err
	}
	added := readChanges(answer)
	kept := answer.Int()
	return append(added, target.changes[len(target.changes)-kept:]...), nil
}

// divergence says how to turn the log of known, which has count changes, into
// that of tip: keep its oldest, from below where the two lines meet, and add these.
func (h *History) divergence(ctx context.Context, known string, count int, tip string) (added []objects.Change, kept int, err error) {
	for crossing := 0; tip != known && tip != ""; crossing++ {
		if crossing == maxCrossings {
			known = ""
		}
		var changes []objects.Change
		changes, tip, err = h.scanLog(ctx, known, tip)
		if err != nil {
			return nil, 0, err
		}
		added = append(added, changes...)
		if tip == known || tip == "" {
			break
		}
		changes, known, err = h.scanLog(ctx, tip, known)
		if err != nil {
			return nil, 0, err
		}
		count -= len(changes)
	}
	if tip == "" {
		return added, 0, nil
	}
	return added, count, nil
}

func (log *boardLog) changesIn(commit string) []objects.Change {
	if log.byCommit == nil {
		log.byCommit = map[string][]objects.Change{}
		for _, c := range log.changes {
			if c.After != "" {
				log.byCommit[c.Commit] = append(log.byCommit[c.Commit], c)
			}
		}
	}
	return log.byCommit[commit]
}
