package watch

import (
	"context"
	"os"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
)

const (
	sweepEvery = 30 * time.Second
	// A look waits until changes have stopped for quiet, but no longer than patience.
	quiet    = 50 * time.Millisecond
	patience = 500 * time.Millisecond
	// pollEvery paces looks without notifications, or after an error, and
	// remoteEvery those at leases that other clones share.
	pollEvery   = time.Second
	remoteEvery = 10 * time.Second
)

// pollVariable, when set, turns notifications off. Network and container file
// systems accept a watch, and then say nothing of changes made elsewhere.
const pollVariable = "KIWI_POLL"

type watcher struct {
	options  workspace.Options
	emit     func(Event)
	sweeps   bool
	notifier *notifier
	places   workspace.Places
	tail     backlog.JournalTail
	differ   differ

	started bool
	// failure is the error that was reported last, until a look succeeds.
	failure string
	sweepAt time.Time
}

// Run calls emit, on the caller's goroutine, for each change until ctx ends, and
// then returns nil. It also sweeps. It fails only if o names no repository: any
// other error is an event, and is outlived.
func Run(ctx context.Context, o workspace.Options, emit func(Event)) error {
	return run(ctx, o, true, emit)
}

func run(ctx context.Context, o workspace.Options, sweeps bool, emit func(Event)) error {
	o.Quiet = true
	places, err := workspace.Locate(o)
	if err != nil {
		return err
	}
	w := &watcher{options: o, emit: emit, sweeps: sweeps, places: places, notifier: newNotifier(os.Getenv(pollVariable) != "")}
	defer w.notifier.close()
	for ctx.Err() == nil {
		w.sleep(ctx, w.look(ctx))
	}
	return nil
}

// look reports what has changed, and returns how long the next look can wait if
// no notification comes.
func (w *watcher) look(ctx context.Context) time.Duration {
	snap, notified, err := w.snapshot(ctx)
	if ctx.Err() != nil {
		return 0
	}
	now := time.Now().UTC().Truncate(time.Second)
	if err == nil {
		now = snap.At
	}
	if !w.started {
		w.started = true
		w.emit(Event{Event: Watching, At: now})
	}
	if err != nil {
		if failure := api.AsError(err); failure.Error() != w.failure {
			w.failure = failure.Error()
			w.emit(Event{Event: Failed, At: now, Error: failure})
		}
		return pollEvery
	}
	events, again := w.differ.advance(snap)
	if w.failure != "" && len(events) == 0 {
		events = append(events, Event{Event: Changed, At: now})
	}
	w.failure = ""
	for _, event := range events {
		w.emit(event)
		if event.Event == Expired {
			w.sweepAt = time.Time{}
		}
	}
	if !time.Now().Before(w.sweepAt) {
		w.sweepAt = time.Now().Add(sweepEvery)
		if w.sweeps && snap.Records > 0 {
			w.sweep(ctx)
		}
	}

	wait := time.Until(w.sweepAt)
	switch {
	case again:
		return 0
	case !notified:
		wait = min(wait, pollEvery)
	case snap.Remote:
		wait = min(wait, remoteEvery)
	}
	if !snap.Due.IsZero() {
		// The workspace's clock has whole seconds, and may be a fixed one.
		left := snap.Due.Sub(snap.At)
		if actual := time.Until(snap.Due); time.Since(snap.At).Abs() < 2*time.Second && actual > 0 {
			left = actual
		}
		wait = min(wait, left)
	}
	return wait
}

// snapshot also reports whether every later change will be notified.
func (w *watcher) snapshot(ctx context.Context) (snap *backlog.Snapshot, notified bool, err error) {
	if !w.started {
		w.notifier.arm(w.places) // the config is read before the board is known
	}
	ws, err := workspace.Open(w.options)
	if err != nil {
		return nil, false, err
	}
	defer ws.Close()
	w.places = ws.Places(ctx)
	notified = w.notifier.arm(w.places)
	snap, err = backlog.TakeSnapshot(ctx, ws, &w.tail)
	return snap, notified, err
}

// sweep is housekeeping on which no event depends, so where it fails, as on a
// read-only state folder, watching goes on.
func (w *watcher) sweep(ctx context.Context) {
	if ws, err := workspace.Open(w.options); err == nil {
		defer ws.Close()
		_, _ = lease.Sweep(ctx, ws)
	}
}

// sleep returns after wait, or once a burst of notifications is over.
func (w *watcher) sleep(ctx context.Context, wait time.Duration) {
	timer := time.NewTimer(wait)
	defer timer.Stop()
	var latest time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
			return
		case <-w.notifier.woken:
			if latest.IsZero() {
				latest = time.Now().Add(patience)
			}
			timer.Reset(min(quiet, time.Until(latest)))
		}
	}
}
