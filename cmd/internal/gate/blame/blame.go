// Package blame tells which changes to what all worktrees share were made by one attempt's agent: moves of the
// target, changes in the main checkout, and uses of the stash. People and landings change those too, so a
// change alone blames nobody. It does no I/O and reads no clock.
package blame

import (
	"time"

	"pullwork/gitstore/footprints"
)

// An Attempt is what is known of one agent's time at work.
type Attempt struct {
	// Worktree and Branch are its own. Checkout is the main checkout, and Target the target's branch.
	Worktree string `json:"worktree"`
	Branch   string `json:"branch"`
	Checkout string `json:"checkout"`
	Target   string `json:"target"`
	// Ended is zero while it runs.
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended,omitzero"`
	// Trace has the git commands that it ran in this repository.
	Trace footprints.Trace `json:"trace"`
	// Calls are those of its client's tools that named the main checkout.
	Calls []Call `json:"calls,omitempty"`
}

// A Call is one use of a tool, as a client told of it.
type Call struct {
	Tool    string    `json:"tool"`
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
}

// A span is a stretch of time. It is open if to is zero.
type span struct{ from, to time.Time }

// Spans reports whether something that a file system dates between two times may have happened during the attempt.
func (a Attempt) Spans(from, to time.Time) bool { return span{a.Began, a.Ended}.meets(from, to) }

// spanOf is how long a command ran. One that was killed outright ended with the attempt.
func (a Attempt) spanOf(c footprints.Command) span {
	if c.Ended.IsZero() {
		return span{c.Began, a.Ended}
	}
	return span{c.Began, c.Ended}
}

// meets takes times that a file system gave. Its clock lags by up to a tick, and some keep only seconds.
func (s span) meets(from, to time.Time) bool {
	tick := 10 * time.Millisecond
	if to.Nanosecond() == 0 {
		tick = time.Second
	}
	return to.Add(tick).After(s.from) && (s.to.IsZero() || !from.After(s.to))
}
