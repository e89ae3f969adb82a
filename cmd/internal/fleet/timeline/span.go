// Package timeline keeps where the time of runs and landings went, and lays that out in lanes.
// It decides nothing about an item, so a span that cannot be stored is left out.
package timeline

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// keptFor is how long a span is kept after its end.
const keptFor = 30 * 24 * time.Hour

// A Kind is what some time was spent on.
type Kind string

// The kinds. Waiting is never stored: it is what is left of a job's time.
const (
	Run     Kind = "run"
	SetUp   Kind = "setup"
	Agent   Kind = "agent"
	Review  Kind = "review"
	Check   Kind = "check"
	Pause   Kind = "pause"
	Waiting Kind = "waiting"
)

// A Span is one stretch of time, spent on one thing.
type Span struct {
	Kind Kind      `json:"kind"`
	From time.Time `json:"from"`
	// To is its end or, while it is Open, the last time that its process was seen to live.
	To   time.Time `json:"to"`
	Open bool      `json:"open,omitempty"`
	// Items are the ids of those that it was for.
	Items []string `json:"items,omitempty"`
	// Outcome says in a few words how it ended.
	Outcome string `json:"outcome,omitempty"`
	Failed  bool   `json:"failed,omitempty"`

	// RunID ties a job's spans to that of their run. Jobs are the actors: all of a run's, or the one that did the work.
	RunID string   `json:"run_id,omitempty"`
	Jobs  []string `json:"jobs,omitempty"`
	// Budget is a run's, and Spent what it has counted against that.
	Budget Spend `json:"budget,omitzero"`
	Spent  Spend `json:"spent,omitzero"`
	// Idle is set for a run that ended having found nothing to do.
	Idle bool `json:"idle,omitempty"`
}

// A Spend is an amount in each unit that a budget may have. As a limit, zero is none.
type Spend struct {
	Cost   float64 `json:"cost_usd,omitzero"`
	Tokens int64   `json:"tokens,omitzero"`
}

// runSpans are kept apart from the many others, since every report reads them.
func runSpans(repo *gitstore.Repo) state.Table[Span] {
	return state.Table[Span]{Folder: repo.State().Folder("timeline-runs")}
}

func otherSpans(repo *gitstore.Repo) state.Table[Span] {
	return state.Table[Span]{Folder: repo.State().Folder("timeline")}
}

func tableOf(repo *gitstore.Repo, kind Kind) state.Table[Span] {
	if kind == Run {
		return runSpans(repo)
	}
	return otherSpans(repo)
}

// Read returns the clone's spans as they stand now, in the order in which they began.
func Read(repo *gitstore.Repo, now time.Time) []Span {
	return read(repo, now, runSpans(repo), otherSpans(repo))
}

// Runs is [Read] for the spans of whole runs only.
func Runs(repo *gitstore.Repo, now time.Time) []Span {
	return read(repo, now, runSpans(repo))
}

func read(repo *gitstore.Repo, now time.Time, tables ...state.Table[Span]) []Span {
	// A run may begin or end while its spans are read.
	living := slots.LiveRuns(repo)
	var all []Span
	for _, table := range tables {
		all = slices.AppendSeq(all, maps.Values(table.All()))
	}
	slices.SortFunc(all, func(a, b Span) int {
		return cmp.Or(a.From.Compare(b.From), a.To.Compare(b.To), slices.Compare(a.Items, b.Items), cmp.Compare(a.Kind, b.Kind))
	})
	living = append(living, slots.LiveRuns(repo)...)
	for at, span := range all {
		runLives := slices.ContainsFunc(living, func(run slots.LiveRun) bool { return run.ID == span.RunID })
		all[at].settle(now, span.RunID != "" && !runLives)
	}
	return all
}

// settle carries an open span on to now, or ends it where its process fell silent.
func (s *Span) settle(now time.Time, runDied bool) {
	died := runDied || now.Sub(s.To) > longestSilence
	if s.Open && died {
		s.Open = false
		s.Failed = true
		s.Outcome = "cut short: its process was killed or suspended"
	}
	if s.Open && now.After(s.To) {
		s.To = now
	}
	if s.To.Before(s.From) { // the clock was set back
		s.To = s.From
	}
}

// Trim forgets the old spans.
func Trim(repo *gitstore.Repo) {
	runSpans(repo).Trim(keptFor)
	otherSpans(repo).Trim(keptFor)
}
