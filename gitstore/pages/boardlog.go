package pages

import (
	"context"
	"slices"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
	"pullwork/markdown"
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

// A logReader reads the logs of a board's pages.
type logReader struct {
	dialect *markdown.Dialect
	store   *objects.Store
	cache   *cache.Dir
	scope   scope

	// target is the tip that [History.Board] was last given.
	target string
	ahead  *readAhead
	// logs is by range. That of all history has an empty start.
	logs map[commitRange]*boardLog
}

func (l *logReader) scanLog(ctx context.Context, from, to string) (changes []objects.Change, reached string, err error) {
	changes, reached, err = l.store.FirstParents(ctx, from, to, l.dialect.Dir())
	return slices.DeleteFunc(changes, func(c objects.Change) bool { return !l.dialect.IsPage(c.Path) }), reached, err
}

// rangeLog returns the log of from..to.
func (l *logReader) rangeLog(ctx context.Context, from, to string) (*boardLog, error) {
	if log, ok := l.logs[commitRange{from, to}]; ok {
		return log, nil
	}
	answer, err := l.cache.Remember(l.scope.key("log", from, to), func(w *cache.Writer) error {
		changes, _, err := l.scanLog(ctx, from, to)
		writeChanges(w, changes)
		return err
	})
	if err != nil {
		return nil, err
	}
	log := newBoardLog(readChanges(answer))
	l.logs[commitRange{from, to}] = log
	return log, nil
}

// A readAhead is the target's log, being read beside other work.
type readAhead struct {
	tip    string
	log    *boardLog // nil if it failed
	done   chan struct{}
	cancel context.CancelFunc
}

// wholeLog returns the log of all history up to tip. Only the target's is kept
// whole. Any other commit's is kept as its difference from that one.
func (l *logReader) wholeLog(ctx context.Context, tip string) (*boardLog, error) {
	if log, ok := l.logs[commitRange{"", tip}]; ok {
		return log, nil
	}
	if l.ahead != nil && l.ahead.tip == tip {
		<-l.ahead.done
		if l.ahead.log != nil {
			return l.ahead.log, nil
		}
	}
	read := l.targetChanges
	if l.target != "" && l.target != tip {
		read = l.branchChanges
	}
	changes, err := read(ctx, tip)
	if err != nil {
		return nil, err
	}
	log := newBoardLog(changes)
	l.logs[commitRange{"", tip}] = log
	return log, nil
}

func (l *logReader) targetChanges(ctx context.Context, tip string) ([]objects.Change, error) {
	key := l.scope.key("whole-log")
	stored, _ := l.cache.Get(key)
	r := cache.NewReader(stored)
	known := r.Text()
	changes := readChanges(r)
	if known == tip {
		return changes, nil
	}
	added, kept, err := l.divergence(ctx, known, len(changes), tip)
	if err != nil && known != "" {
		added, kept, err = l.divergence(ctx, "", 0, tip) // the old tip may be gone
	}
	if err != nil {
		return nil, err
	}
	changes = append(added, changes[len(changes)-kept:]...)
	w := make(cache.Writer, 0, len(stored)+128*len(added))
	w.String(tip)
	writeChanges(&w, changes)
	l.cache.Put(key, w)
	return changes, nil
}

func (l *logReader) branchChanges(ctx context.Context, tip string) ([]objects.Change, error) {
	target, err := l.wholeLog(ctx, l.target)
	if err != nil {
		return nil, err
	}
	answer, err := l.cache.Remember(l.scope.key("branch-log", l.target, tip), func(w *cache.Writer) error {
		added, kept, err := l.divergence(ctx, l.target, len(target.changes), tip)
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
func (l *logReader) divergence(ctx context.Context, known string, count int, tip string) (added []objects.Change, kept int, err error) {
	for crossing := 0; tip != known && tip != ""; crossing++ {
		if crossing == maxCrossings {
			known = ""
		}
		var changes []objects.Change
		changes, tip, err = l.scanLog(ctx, known, tip)
		if err != nil {
			return nil, 0, err
		}
		added = append(added, changes...)
		if tip == known || tip == "" {
			break
		}
		changes, known, err = l.scanLog(ctx, tip, known)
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
