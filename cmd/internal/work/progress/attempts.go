package progress

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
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
}

// Begun reports whether the job's pass is over, so that it holds its items.
func (a Attempt) Begun() bool { return a.Mark != "" }

func attempts(repo *gitstore.Repo) state.Table[Attempt] {
	return state.Table[Attempt]{Folder: repo.State().Folder("slots")}
}

// A Slot is a small number that no other live job in the clone has.
type Slot struct {
	Number int
	Lock   *state.Lock
	table  state.Table[Attempt]
	repo   *gitstore.Repo
}

// TakeSlot takes the lowest free slot, from 1, that no dead job has left an attempt in.
func TakeSlot(repo *gitstore.Repo) (*Slot, error) {
	for number := 1; ; number++ {
		slot, err := TrySlot(repo, number)
		if err != nil {
			return nil, err
		} else if slot == nil {
			continue
		}
		if _, left := slot.table.Get(slot.name()); !left {
			return slot, nil
		}
		slot.Lock.Unlock()
	}
}

// TrySlot takes the slot with a number. It is nil if a live job has it.
func TrySlot(repo *gitstore.Repo, number int) (_ *Slot, err error) {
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

// EachDead calls settle for each attempt whose job has died, and forgets the attempt
// unless that fails. It reports whether the commands of some dead job are still ending.
func EachDead(repo *gitstore.Repo, settle func(Attempt) error) (ending bool, err error) {
	for _, seen := range attempts(repo).All() {
		slot, lockErr := TrySlot(repo, seen.Slot)
		err = errors.Join(err, lockErr)
		if slot == nil {
			ending = ending || lockErr == nil && attempts(repo).Folder.Orphaned(strconv.Itoa(seen.Slot))
			continue
		}
		if a, left := slot.table.Get(slot.name()); left {
			if settleErr := settle(a); settleErr == nil {
				slot.Clear()
			} else {
				err = errors.Join(err, settleErr)
			}
		}
		slot.Lock.Unlock()
	}
	return ending, err
}

// Running reports whether a supervised command is still at work on a record's item.
// It may have ended its lease, and yet be about to commit.
func (in *Inspector) Running(r *selection.Record) bool {
	where := r.WorkPutAside()
	if r.Merge != nil {
		where = &r.Merge.Holder
	}
	return in.anyRunning(func(a Attempt) bool {
		renamed := where != nil && where.Actor == a.Actor && where.Worktree == a.Worktree
		return slices.Contains(a.Items, r.Item) || renamed
	})
}

// RunningIn reports whether a supervised command was started on a record's item in a worktree, and is still at work.
func (in *Inspector) RunningIn(r *selection.Record, worktree string) bool {
	return in.anyRunning(func(a Attempt) bool { return a.Worktree == worktree && slices.Contains(a.Items, r.Item) })
}

// anyRunning reports whether some attempt that fits has a job that lives.
func (in *Inspector) anyRunning(fits func(Attempt) bool) bool {
	table := attempts(in.ws.Repo)
	if in.attempts == nil {
		in.attempts = slices.AppendSeq([]Attempt{}, maps.Values(table.All()))
	}
	return slices.ContainsFunc(in.attempts, func(a Attempt) bool { return a.Begun() && fits(a) && table.Folder.Held(strconv.Itoa(a.Slot)) })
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
