package slots

import (
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// A Run is the record of a `run --land` that is at work, was killed, or gave up.
type Run struct {
	// Line starts it again. It is only ever shown, never run.
	Line string `json:"line"`
	// Trouble is why it is paused, or why it gave up.
	Trouble string `json:"trouble,omitempty"`
	// Signal is what ended it, if nobody at the keyboard did.
	Signal string `json:"signal,omitempty"`
	Alive  bool   `json:"-"`
}

// runs are keyed by the slot of their first job, whose lock is their sign of life.
func runs(repo *gitstore.Repo) state.Table[Run] {
	return state.Table[Run]{Folder: repo.State().Folder("runs")}
}

// ShowRun records the run that has the slot, for the report.
func (s *Slot) ShowRun(run Run) error { return runs(s.repo).Put(s.name(), run) }

// ClearRun removes that record.
func (s *Slot) ClearRun() { runs(s.repo).Delete(s.name()) }

// Runs returns the clone's runs that are at work, were killed, or gave up.
func Runs(repo *gitstore.Repo) (all []Run) {
	for slot, run := range runs(repo).All() {
		run.Alive = attempts(repo).Folder.Held(slot)
		all = append(all, run)
	}
	slices.SortFunc(all, func(a, b Run) int { return strings.Compare(a.Line, b.Line) })
	return all
}

// ForgetEndedRuns drops the records of the runs that were killed or gave up.
func ForgetEndedRuns(repo *gitstore.Repo) { forgetEnded(repo, runs(repo)) }

// forgetEnded drops the rows of a table that is keyed by slots, for each slot that nobody holds.
func forgetEnded[T any](repo *gitstore.Repo, table state.Table[T]) {
	for slot := range table.All() {
		if !attempts(repo).Folder.Held(slot) {
			table.Delete(slot)
		}
	}
}
