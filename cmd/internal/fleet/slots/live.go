package slots

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strconv"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// A LiveRun is a run of any kind whose process lives.
type LiveRun struct {
	// ID is new for each run, so that no run takes another's orders.
	ID  string `json:"id"`
	PID int    `json:"pid"`
}

// liveRuns are keyed by small numbers, each with a lock. A slot's lock would not do, since
// a check or a review may take the slot of a run that was killed.
func liveRuns(repo *gitstore.Repo) state.Table[LiveRun] {
	return state.Table[LiveRun]{Folder: repo.State().Folder("live")}
}

// Enter lets others find this process's run, until it calls leave or dies.
func Enter(repo *gitstore.Repo) (run LiveRun, leave func(), err error) {
	table := liveRuns(repo)
	var name string
	var lock *state.Lock
	for number := 1; lock == nil; number++ {
		name = strconv.Itoa(number)
		lock, err = table.Folder.TryLock(name)
		if err != nil {
			return run, nil, err
		}
	}
	run = LiveRun{ID: rand.Text(), PID: os.Getpid()}
	if err := table.Put(name, run); err != nil {
		lock.Unlock()
		return run, nil, err
	}
	forgetVoidOrders(repo)
	return run, func() {
		table.Delete(name)
		lock.Unlock()
		forgetVoidOrders(repo)
	}, nil
}

// LiveRuns returns those of the clone, by their process ids.
func LiveRuns(repo *gitstore.Repo) (alive []LiveRun) {
	table := liveRuns(repo)
	for name, run := range table.All() {
		if table.Folder.Held(name) {
			alive = append(alive, run)
		}
	}
	slices.SortFunc(alive, func(a, b LiveRun) int { return a.PID - b.PID })
	return alive
}

// TagOf changes whenever one of the runs ends, or another joins them.
func TagOf(runs []LiveRun) string {
	digest := sha256.New()
	for _, run := range runs {
		digest.Write([]byte(run.ID))
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}

// A Stopping is a live run that has been told to stop.
type Stopping struct {
	PID int `json:"pid"`
	// By is who told it. Now is set if it is not to finish what it has begun.
	By  string `json:"by"`
	Now bool   `json:"now,omitempty"`
}

// StoppingRuns returns the live runs that have been told to stop.
func StoppingRuns(repo *gitstore.Repo) (all []Stopping) {
	given := Orders(repo)
	if len(given) == 0 {
		return nil
	}
	for _, run := range LiveRuns(repo) {
		if order := given.ToStop(run); order != nil {
			all = append(all, Stopping{PID: run.PID, By: order.By, Now: order.Kind == Interrupt})
		}
	}
	return all
}
