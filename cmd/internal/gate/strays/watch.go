package strays

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/footprints"
)

const (
	// glanceEvery is how often a watch reads the trace, and looks whether the stash has changed.
	glanceEvery = 500 * time.Millisecond
	// largestTrace is the size at which a trace that has been read is emptied.
	largestTrace = 32 << 20
	// mostCalls bounds the calls of tools that one dossier keeps.
	mostCalls = 200
)

// A Job is an attempt that is about to start in a worktree of its own.
type Job struct {
	// Mark is as its slot shows it.
	Mark string
	// ID is that of the first of its items.
	ID               string
	Items            []Item
	Worktree, Branch string
	// RunBegan is by the system's clock. No earlier look at the checkout serves this attempt.
	RunBegan time.Time
	// Confined is set if a sandbox keeps the agent from writing to the checkout. It can still push.
	Confined bool
}

// A Watch follows one attempt.
type Watch struct {
	store
	ws   *workspace.Workspace
	stop func()

	// Only the watching goroutine uses these, until it is stopped.
	dossier    *dossier
	stashStamp string
	lookDue    time.Time
	// writesSeen counts the commands in the checkout that had ended by the last look.
	writesSeen int

	mu sync.Mutex
	// calls have yet to go into the dossier.
	calls []blame.Call
}

// Begin notes how things stand, and watches until [Watch.End]. The command has to be given [Watch.Env].
func Begin(ctx context.Context, ws *workspace.Workspace, job Job) (*Watch, error) {
	w := &Watch{store: store{ws.Repo}, ws: ws}
	var err error
	w.dossier, err = newDossier(ctx, ws, job)
	if err != nil {
		return nil, err
	}
	if err := w.makeTrace(); err != nil {
		return nil, err
	}
	err = w.inTurn(ctx, func() error {
		if _, err := w.listStash(ctx); err != nil {
			return err
		}
		_ = w.lookIfDue(ctx, job.RunBegan) // the rest can be watched without, and the run's last look says what is wrong
		w.dossier.Began = time.Now()
		return w.save()
	})
	if err != nil {
		_ = os.Remove(w.traceFile(job.Mark)) // it is empty
		return nil, err
	}
	w.start(ctx)
	return w, nil
}

func newDossier(ctx context.Context, ws *workspace.Workspace, job Job) (*dossier, error) {
	target, err := ws.CommittedTarget(ctx)
	if err != nil {
		return nil, err
	}
	checkout := checkoutOf(ws.Repo)
	d := &dossier{
		Attempt: blame.Attempt{Worktree: ws.Repo.Abs(job.Worktree), Branch: job.Branch, Checkout: checkout.Root, Target: target.Branch},
		Mark:    job.Mark, ID: job.ID, Items: job.Items, Confined: job.Confined, TargetSHA: target.SHA, LastMoves: map[string]footprints.Move{},
	}
	d.TargetRef, d.UpstreamRef, err = footprints.TargetRefs(ctx, ws.Repo, target)
	if err != nil {
		return nil, err
	}
	for _, ref := range []string{d.TargetRef, d.UpstreamRef, footprints.Head} {
		d.LastMoves[ref], err = footprints.LastMove(ctx, checkout, ref)
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// makeTrace makes the file before git can, for this user alone: a command line may hold a secret.
func (w *Watch) makeTrace() error {
	if err := w.folder("traces").Make(); err != nil {
		return err
	}
	return os.WriteFile(w.TraceFile(), nil, 0o600)
}

// TraceFile is what git has to be able to write to.
func (w *Watch) TraceFile() string { return w.traceFile(w.dossier.Mark) }

// Env returns the variables with which git tells the watch of the command's doings.
func (w *Watch) Env() []string { return footprints.TraceTo(w.TraceFile()) }

// Watched reports whether this process was started by a git command of an agent that is being watched.
func Watched(repo *gitstore.Repo) bool {
	file := footprints.CurrentTrace()
	if file == "" || filepath.Dir(file) != (store{repo}).folder("traces").Path {
		return false
	}
	_, err := os.Stat(file)
	return err == nil
}

// Write takes one line of the transcript of the agent's client.
func (w *Watch) Write(line []byte) (int, error) {
	if call, counts := blame.CallIn(string(line), w.dossier.Checkout, time.Now()); counts {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.calls = append(w.calls, call)
	}
	return len(line), nil
}

func (w *Watch) start(ctx context.Context) {
	stopping := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		tick := time.NewTicker(glanceEvery)
		defer tick.Stop()
		for {
			select {
			case <-stopping:
				return
			case <-tick.C:
				_ = w.glance(ctx) // the next tries again, and End fails if the trouble lasts
			}
		}
	})
	w.stop = func() {
		close(stopping)
		running.Wait()
	}
}

func (w *Watch) glance(ctx context.Context) error {
	_ = os.Chtimes(w.TraceFile(), time.Time{}, time.Now()) // for lastSign
	if err := w.follow(); err != nil {
		return err
	}
	stamp := footprints.StashStamp(w.repo)
	// What a command did there is told from a person's next edit only by a look in between.
	var since time.Time
	ended := 0
	for _, c := range w.dossier.WritesInCheckout() {
		if !c.Ended.IsZero() {
			ended++
		}
	}
	if ended > w.writesSeen {
		since = time.Now()
	}
	if stamp == w.stashStamp && since.IsZero() && time.Now().Before(w.lookDue) {
		return nil
	}
	w.stashStamp = stamp
	w.writesSeen = ended
	return w.inTurn(ctx, func() error {
		_, err := w.listStash(ctx)
		return errors.Join(err, w.lookIfDue(ctx, since))
	})
}

// follow puts what the agent has done since the last call into its dossier.
func (w *Watch) follow() error {
	d := w.dossier
	before := d.Trace.Offset
	if err := w.readTrace(d); err != nil {
		return err
	}
	w.mu.Lock()
	calls := w.calls
	w.calls = nil
	w.mu.Unlock()
	d.Calls = append(d.Calls, calls...)
	d.Calls = d.Calls[max(0, len(d.Calls)-mostCalls):]
	if d.Trace.Offset > largestTrace && os.Truncate(w.traceFile(d.Mark), 0) == nil {
		d.Trace.Offset = 0
	} else if d.Trace.Offset == before && len(calls) == 0 {
		return nil
	}
	return w.save()
}

func (w *Watch) save() error { return w.dossiers().Put(w.dossier.Mark, w.dossier) }

// lookIfDue also looks if the last look was before a time.
func (w *Watch) lookIfDue(ctx context.Context, since time.Time) error {
	if w.dossier.Confined {
		w.lookDue = time.Now().Add(keptFor)
		return nil
	}
	last := w.lastSurvey()
	if last.At.Before(since) || time.Now().After(last.due()) {
		w.lookDue = time.Now().Add(leastPause) // should it fail
		if err := w.look(ctx, last); err != nil {
			return err
		}
	}
	w.lookDue = last.due()
	return nil
}

// End is for when the command has ended. It judges the attempt, puts back what can be, and returns the deeds.
// After an error, the attempt's work cannot pass the gate until [Recover] has judged it.
func (w *Watch) End(ctx context.Context) (deeds []Deed, err error) {
	ended := time.Now()
	w.stop()
	w.dossier.Ended = ended
	if err := errors.Join(w.follow(), w.save()); err != nil {
		return nil, err
	}
	err = w.inTurn(ctx, func() (err error) {
		deeds, err = judge(ctx, w.ws, w.dossier)
		return errors.Join(err, w.putBackOwed(ctx))
	})
	return deeds, err
}
