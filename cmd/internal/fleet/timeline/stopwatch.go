package timeline

import (
	"cmp"
	"crypto/rand"
	"sync"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

const (
	// beatEvery is how often an open span is stored again, so that a kill loses little of it.
	beatEvery      = 5 * time.Second
	longestSilence = 3 * beatEvery
)

// A Stopwatch keeps one span on record while it lasts. It is safe for concurrent use.
type Stopwatch struct {
	table state.Table[Span]
	key   string
	clock func() time.Time

	mu   sync.Mutex
	span Span
	beat *time.Timer
}

// Start begins a span now. The caller has to stop it.
func Start(repo *gitstore.Repo, clock func() time.Time, span Span) *Stopwatch {
	span.From = clock()
	span.Open = true
	w := &Stopwatch{table: tableOf(repo, span.Kind), key: rand.Text(), clock: clock, span: span}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.store()
	w.beat = time.AfterFunc(beatEvery, w.showLife)
	return w
}

func (w *Stopwatch) showLife() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.span.Open {
		w.store()
		w.beat.Reset(beatEvery)
	}
}

// Count notes what a run has spent so far. That is stored with the next sign of life.
func (w *Stopwatch) Count(spent Spend) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.span.Spent = spent
}

// MarkIdle notes that a run found nothing to do. That is stored when it stops.
func (w *Stopwatch) MarkIdle() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.span.Idle = true
}

// Stop ends the span, unless it has ended or w is nil. An empty outcome leaves the one that it began with.
func (w *Stopwatch) Stop(outcome string, failed bool) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.span.Open {
		return
	}
	w.beat.Stop()
	w.span.Open = false
	w.span.Outcome = cmp.Or(outcome, w.span.Outcome)
	w.span.Failed = failed
	w.store()
}

func (w *Stopwatch) store() {
	w.span.To = w.clock()
	_ = w.table.Put(w.key, w.span) // see the package's comment
}
