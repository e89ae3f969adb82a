// Package notify tells a person's command of each new need in a run's report, and of the run's end.
package notify

import (
	"context"
	"sync"
	"time"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/report"
	"pullwork/cmd/internal/work/workspace"
)

const (
	// lookEvery is how soon a need is noticed that others caused.
	lookEvery = 10 * time.Second
	// Between two looks lies shortestRest, or restFactor times as long as the first took.
	shortestRest = 500 * time.Millisecond
	restFactor   = 10
	// lastCalls is how long a run that has ended goes on telling of needs.
	lastCalls = 30 * time.Second
)

// A Notifier watches the report beside one run. A nil one does nothing.
type Notifier struct {
	command command
	options workspace.Options
	since   time.Time
	warn    func(string)

	changed    chan struct{}
	quit, done chan struct{}

	mu sync.Mutex
	// taken are the ids of the items that the run has started since the last look.
	taken map[string]bool

	// The rest is the watcher's, and End's once that is done.
	// known has the item's id of each need in the last report, by the need's identity.
	known map[string]string
	// untold are the needs that the command has yet to get.
	untold []Need
	last   *report.Report
	warned map[string]bool
}

// Start takes note of the needs that there are already, and watches for others. It returns nil
// for an empty line. since is when the run began, and warn is told of each kind of failure once.
func Start(ctx context.Context, options workspace.Options, line string, since time.Time, warn func(string)) *Notifier {
	if line == "" {
		return nil
	}
	// The run's own passes bring the news from remotes.
	options.Offline = true
	options.Quiet = true
	options.Announce = nil
	n := &Notifier{
		command: command{line: line, dir: options.Dir}, options: options, since: since, warn: warn,
		changed: make(chan struct{}, 1), quit: make(chan struct{}), done: make(chan struct{}),
		taken: map[string]bool{}, warned: map[string]bool{},
	}
	ctx = context.WithoutCancel(ctx)
	_ = n.look(ctx) // then every need counts as new
	n.untold = nil
	go n.watch(ctx)
	return n
}

// Changed says that something has happened which may need a person. It never waits.
func (n *Notifier) Changed() {
	if n == nil {
		return
	}
	select {
	case n.changed <- struct{}{}:
	default:
	}
}

// Took says that the run has started an item, so that any need which it has from now on is new.
func (n *Notifier) Took(id string) {
	if n == nil {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.taken[id] = true
}

func (n *Notifier) watch(ctx context.Context) {
	defer close(n.done)
	for rest := shortestRest; n.await(rest); {
		began := time.Now()
		_ = n.look(ctx) // the next look finds the same needs, and the last one warns
		rest = max(shortestRest, restFactor*time.Since(began))
		for len(n.untold) > 0 && !n.quitting() {
			n.tellNext(ctx)
		}
	}
}

// await rests, and waits for a reason to look. It reports false once the run has ended.
func (n *Notifier) await(rest time.Duration) bool {
	select {
	case <-time.After(rest):
	case <-n.quit:
		return false
	}
	select {
	case <-n.changed:
	case <-time.After(lookEvery - rest):
	case <-n.quit:
	}
	return !n.quitting()
}

func (n *Notifier) quitting() bool {
	select {
	case <-n.quit:
		return true
	default:
		return false
	}
}

// look makes the report, and adds its new needs to those that are untold.
func (n *Notifier) look(ctx context.Context) error {
	n.forgetTaken()
	ws, err := workspace.Open(n.options)
	if err != nil {
		return err
	}
	defer ws.Close()
	defer ws.LeaveBoardAlone()()
	made, err := report.Read(ctx, ws, n.since)
	if err != nil {
		return err
	}
	now := map[string]string{}
	for _, need := range made.NeedsYou {
		identity := need.Identity()
		_, old := n.known[identity]
		_, repeated := now[identity]
		now[identity] = need.ID
		if !old && !repeated {
			n.untold = append(n.untold, needOf(need, func(text string) string { return secrets.Hide(ctx, ws, text) }))
		}
	}
	n.known = now
	n.last = made
	return nil
}

func (n *Notifier) forgetTaken() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for identity, id := range n.known {
		if n.taken[id] {
			delete(n.known, identity)
		}
	}
	clear(n.taken)
}

func (n *Notifier) tellNext(ctx context.Context) {
	need := n.untold[0]
	n.untold = n.untold[1:]
	n.fail(send(ctx, &n.command, need.Header, need))
}

// End tells of the last needs, and then of the end. Call it once the run no longer counts as alive.
func (n *Notifier) End(ctx context.Context, end Ending) {
	if n == nil {
		return
	}
	ctx = context.WithoutCancel(ctx)
	close(n.quit)
	<-n.done
	lookErr := n.look(ctx)
	if lookErr != nil {
		n.warn("the notify command may have missed something that needs you, since the report cannot be made: " + api.AsError(lookErr).Error())
	}
	for deadline := time.Now().Add(lastCalls); len(n.untold) > 0; n.tellNext(ctx) {
		if n.command.hung || time.Now().After(deadline) {
			n.warn("the notify command was too slow to be told of everything that needs you; the report has it all")
			break
		}
	}
	ended := endOf(end, n.last, lookErr == nil)
	n.fail(send(ctx, &n.command, ended.Header, ended))
}

func (n *Notifier) fail(err error) {
	if err != nil && !n.warned[err.Error()] {
		n.warned[err.Error()] = true
		n.warn("the notify command " + err.Error())
	}
}
