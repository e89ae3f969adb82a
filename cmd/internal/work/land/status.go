package land

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/state"
)

// lockName names the lock that lets one landing run at a time in a clone.
const lockName = worktree.LandingLock

// current is the key in the tables that have only one row.
const current = "current"

func folder(ws *workspace.Workspace) state.Folder { return ws.Repo.State().Folder("landing") }

// An Activity is the command that a landing is running. Of several at once it is the oldest, with the items of all.
type Activity struct {
	// Step is "setup" or "check". Items are merged into what it runs on.
	Step  string    `json:"step"`
	Items []string  `json:"items"`
	Log   string    `json:"log"`
	Since time.Time `json:"since"`
	// Mark is empty, but in the row of a landing that kept no table of its stations.
	Mark string `json:"mark,omitempty"`
}

func activities(ws *workspace.Workspace) state.Table[Activity] {
	return state.Table[Activity]{Folder: ws.Repo.State().Folder("landing/activity")}
}

// watched keeps the stored activity up to date with what a checker's stations run. It is safe for concurrent use.
type watched struct {
	ws *workspace.Workspace
	mu sync.Mutex
	// running has the oldest first.
	running []stationActivity
}

type stationActivity struct {
	Activity
	station int
}

// begin notes the command that a station has started.
func (w *watched) begin(station int, a Activity) {
	a.Since = w.ws.Now()
	w.replace(station, stationActivity{a, station})
}

// end notes that a station is idle.
func (w *watched) end(station int) { w.replace(station) }

// replace leaves the last activity stored when all stations are idle, since the landing goes on.
func (w *watched) replace(station int, with ...stationActivity) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running = append(slices.DeleteFunc(w.running, func(a stationActivity) bool { return a.station == station }), with...)
	if len(w.running) == 0 {
		return
	}
	all := w.running[0].Activity
	all.Items = []string{}
	for _, a := range w.running {
		all.Items = append(all.Items, slices.DeleteFunc(slices.Clone(a.Items), func(id string) bool { return slices.Contains(all.Items, id) })...)
	}
	_ = activities(w.ws).Put(current, all) // it is only for those who watch
}

// Now returns what a landing in this clone is running, or nil.
func Now(ws *workspace.Workspace) *Activity {
	a, found := activities(ws).Get(current)
	a.Mark = ""
	if !found || !folder(ws).Held(lockName) {
		return nil
	}
	return &a
}

// A Stop is what ended the last landing early.
type Stop struct {
	Reason    api.Reason `json:"reason"`
	Message   string     `json:"message"`
	Hint      api.Hint   `json:"hint"`
	TargetSHA string     `json:"target_sha"`
	At        time.Time  `json:"at"`
	// Tried are the commits of work that did not mend a broken target.
	Tried []string `json:"tried,omitempty"`
}

// brokenTarget carries the work that was tried on it, beside the failure.
type brokenTarget struct {
	failure *api.Error
	tried   []string
}

func (b *brokenTarget) Error() string { return b.failure.Error() }
func (b *brokenTarget) Unwrap() error { return b.failure }

func stops(ws *workspace.Workspace) state.Table[Stop] {
	return state.Table[Stop]{Folder: ws.Repo.State().Folder("landing/stop")}
}

// LastStop is nil if the last landing in this clone ran to its end.
func LastStop(ws *workspace.Workspace) *Stop {
	if stop, found := stops(ws).Get(current); found {
		return &stop
	}
	return nil
}

// rememberEnd stores why the landing stopped early, for [LastStop], or that it did not.
func (j *job) rememberEnd(ctx context.Context, ws *workspace.Workspace, err error) {
	activities(ws).Delete(current)
	blocked := slices.IndexFunc(j.results.Entries, heldByClone)
	if err == nil && blocked >= 0 {
		err = inTheWay(j.results.Entries[blocked])
	}
	if err == nil {
		stops(ws).Delete(current)
		return
	}
	failure := api.AsError(err)
	tip, tipErr := ws.Target(ctx)
	if ctx.Err() != nil || failure.Kind != api.Unverified || tipErr != nil {
		return
	}
	stop := Stop{Reason: failure.Reason, Message: failure.Error(), Hint: failure.Hint, TargetSHA: tip.SHA, At: ws.Now()}
	if broken, ok := errors.AsType[*brokenTarget](err); ok {
		stop.Tried = broken.tried
	}
	if err := stops(ws).Put(current, stop); err != nil {
		j.results.Warn(api.ReasonStateUnusable, "the report will not show why this landing stopped: "+err.Error())
	}
}
