// Package station runs a project's commands on a commit, so that a pass means that a fresh clone passes.
//
// Each run starts from the commit as a new checkout has it, with new copies of the files that
// .worktreeinclude names, and runs the set-up first. Of what earlier runs left, only caches stay:
// folders with a CACHEDIR.TAG, and those in config land.keep until the dependencies change.
package station

import (
	"context"
	"os"
	"strconv"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/checkout"
	"pullwork/gitstore/state"
)

// A Station is a checkout and a KIWI_SLOT. It makes one run at a time. Different stations may run
// at once, beside other uses of their workspace, of which they read only what never changes.
type Station struct {
	ws         *workspace.Workspace
	name       string
	commands   workspace.Commands
	guard      string
	checkout   checkout.Checkout
	submodules *checkout.Submodules
	slot       *slots.Slot
	// failed has the commits on which a run has failed here.
	failed map[string]bool
}

// Open takes the station with a number, from 0. The caller holds the clone's lock on landings, and must
// Close the result. lockGuard is that lock's guard, which the commands keep held for as long as they live.
// Of commands it reads the set-up, the time limit and what to keep.
func Open(ws *workspace.Workspace, number int, commands workspace.Commands, lockGuard string) (*Station, error) {
	slot, err := slots.Take(ws.Repo)
	if err != nil {
		return nil, err
	}
	s := &Station{ws: ws, name: strconv.Itoa(number), commands: commands, guard: lockGuard, slot: slot, failed: map[string]bool{}}
	s.checkout = worktree.StationCheckout(ws, number)
	s.endLeftovers()
	s.submodules, err = s.checkout.Submodules(context.Background())
	if err != nil {
		slot.Lock.Unlock()
		return nil, err
	}
	return s, nil
}

// Close frees the station's slot. Its checkout stays, for the next landing.
func (s *Station) Close() {
	if err := s.submodules.Restore(context.Background()); err != nil {
		s.ws.Announce("warning", "a check may have changed your submodules' URLs; run `git submodule sync`: "+err.Error())
	}
	s.slot.Lock.Unlock()
}

// An occupant is a run that has not ended.
type occupant struct {
	// Mark finds the processes that it started, and PID is its landing's.
	Mark string `json:"mark"`
	PID  int    `json:"pid"`
}

// occupants are by the station's number.
func (s *Station) occupants() state.Table[occupant] {
	return state.Table[occupant]{Folder: s.ws.Repo.State().Folder("landing/stations")}
}

// endLeftovers kills what a landing that was killed left running, at any station.
func (s *Station) endLeftovers() {
	for name, left := range s.occupants().All() {
		if name == s.name || left.PID != os.Getpid() {
			process.KillMarked(left.Mark)
			s.occupants().Delete(name)
		}
	}
}
