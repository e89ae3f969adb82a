// Package slots lets the processes of a clone see each other's jobs.
//
// Each job of a run holds a [Slot], whose lock is its sign of life. Beside the lock it
// writes the [Attempt] that it is making, so that others can tell what is running, and
// can clean up after a job that was killed. A person steers a run by an [Order].
package slots

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// An Attempt is a job of some run in this clone, and what it is working on.
type Attempt struct {
	Slot  int    `json:"slot"`
	Actor string `json:"actor"`
	// Items are the keys of those that it holds or is about to claim, and Since is the time of that claim.
	Since time.Time `json:"since"`
	Items []string  `json:"items,omitempty"`
	// Worktree is where it works. Unprepared is set until a new one has had its set-up.
	Worktree   string `json:"worktree,omitempty"`
	Unprepared bool   `json:"unprepared,omitempty"`
	// Mark finds the processes that it started.
	Mark string `json:"mark,omitempty"`
	// RunPID is the process of its run. Lands is set if that run lands work itself.
	RunPID int  `json:"run_pid,omitempty"`
	Lands  bool `json:"lands,omitempty"`
}

// Begun reports whether the job's pass is over, so that it holds its items.
func (a Attempt) Begun() bool { return a.Mark != "" }

// RunLives reports whether the process of the attempt's run does, as against only its commands.
func (a Attempt) RunLives(repo *gitstore.Repo) bool {
	return !attempts(repo).Folder.Orphaned(strconv.Itoa(a.Slot))
}

func attempts(repo *gitstore.Repo) state.Table[Attempt] {
	return state.Table[Attempt]{Folder: repo.State().Folder("slots")}
}

// Attempts returns those on record, whether or not their jobs live. It is never nil.
func Attempts(repo *gitstore.Repo) []Attempt {
	return slices.AppendSeq([]Attempt{}, maps.Values(attempts(repo).All()))
}

// Held reports whether a live job has the slot with a number.
func Held(repo *gitstore.Repo, number int) bool {
	return attempts(repo).Folder.Held(strconv.Itoa(number))
}

// A Slot is a small number that no other live job in the clone has.
type Slot struct {
	Number int
	Lock   *state.Lock
	table  state.Table[Attempt]
	repo   *gitstore.Repo
}

// Take takes the lowest free slot, from 1, that no dead job has left an attempt in.
func Take(repo *gitstore.Repo) (*Slot, error) {
	for number := 1; ; number++ {
		slot, err := Try(repo, number)
		if err != nil {
			return nil, err
		}
		if slot == nil {
			continue
		}
		if _, left := slot.table.Get(slot.name()); !left {
			return slot, nil
		}
		slot.Lock.Unlock()
	}
}

// Try takes the slot with a number. It is nil if a live job has it.
func Try(repo *gitstore.Repo, number int) (_ *Slot, err error) {
	slot := &Slot{Number: number, table: attempts(repo), repo: repo}
	slot.Lock, err = slot.table.Folder.TryLock(slot.name())
	if slot.Lock == nil {
		return nil, err
	}
	return slot, nil
}

func (s *Slot) name() string { return strconv.Itoa(s.Number) }

// Show tells other processes what the slot's job is doing.
func (s *Slot) Show(a Attempt) error {
	a.Slot = s.Number
	return s.table.Put(s.name(), a)
}

// Clear says that it is doing nothing.
func (s *Slot) Clear() { s.table.Delete(s.name()) }

// EachDead calls cleanUp for each wanted attempt whose job has died, and forgets the attempt
// unless that fails. It reports whether the commands of some dead job are still ending.
func EachDead(repo *gitstore.Repo, wanted func(Attempt) bool, cleanUp func(Attempt) error) (ending bool, err error) {
	for _, seen := range attempts(repo).All() {
		if !wanted(seen) {
			continue
		}
		slot, lockErr := Try(repo, seen.Slot)
		err = errors.Join(err, lockErr)
		if slot == nil {
			if !ending && lockErr == nil {
				ending = attempts(repo).Folder.Orphaned(strconv.Itoa(seen.Slot))
			}
			continue
		}
		if a, left := slot.table.Get(slot.name()); left {
			cleanErr := cleanUp(a)
			if cleanErr == nil {
				slot.Clear()
			} else {
				err = errors.Join(err, cleanErr)
			}
		}
		slot.Lock.Unlock()
	}
	return ending, err
}

// RunningItem reports whether a supervised command is at work on the item with a key.
func RunningItem(repo *gitstore.Repo, key string) bool {
	table := attempts(repo)
	for name, a := range table.All() {
		if a.Begun() && slices.Contains(a.Items, key) && table.Folder.Held(name) {
			return true
		}
	}
	return false
}
