package api

import (
	"time"

	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A Claim is a lease as callers see it.
type Claim struct {
	Path      string    `json:"path"`
	ClaimedBy string    `json:"claimed_by"`
	ClaimedAt time.Time `json:"claimed_at"`
	ExpiresAt time.Time `json:"expires_at"`
	Branch    string    `json:"branch"`
	Worktree  string    `json:"worktree"`
	// ID is the item's id, for a page.
	ID string `json:"id,omitempty"`
	// Host and Advisory occur only with a claims remote.
	Host     string `json:"host,omitempty"`
	Advisory bool   `json:"advisory,omitempty"`
}

// ClaimOf returns the record's lease, live or lapsed, or nil if it has none.
func ClaimOf(r *selection.Record) *Claim {
	if r == nil || r.Lease == nil || r.Lease.GivenUp {
		return nil
	}
	l := r.Lease
	return &Claim{
		Path: r.Path, ClaimedBy: l.Actor, ClaimedAt: l.ClaimedAt, ExpiresAt: l.ExpiresAt,
		Branch: l.Branch, Worktree: l.Worktree, ID: r.ID, Host: l.Host, Advisory: l.Advisory,
	}
}

// A Previous is the holder of a lease that ended, and where it worked.
type Previous struct {
	Actor    string `json:"actor"`
	Branch   string `json:"branch"`
	Worktree string `json:"worktree"`
	Note     string `json:"note,omitempty"`
}

// PreviousOf describes an ended lease's holder. It is nil for no lease.
func PreviousOf(l *selection.Lease) *Previous {
	if l == nil {
		return nil
	}
	return &Previous{Actor: l.Actor, Branch: l.Branch, Worktree: l.Worktree, Note: l.Note}
}

// AlreadyClaimed refuses a claim. sameActor means that the holder has the caller's inferred name.
func AlreadyClaimed(record *selection.Record, now time.Time, sameActor bool) *Error {
	e := &Error{
		Kind: Refused, Reason: ReasonAlreadyClaimed, Message: "already claimed", ActiveClaim: ClaimOf(record),
		Detail: DescribeLease(record, now), Hint: Advise("take other work with %s", Run("")),
	}
	if lease := record.Lease; sameActor {
		e.Detail += ", in " + lease.Worktree
		if lease.Host != "" {
			e.Detail += " on " + lease.Host
		}
		e.Hint = Advise("your name was guessed, so the holder may be another process; give each process its own name with %s, or if the holder is you, pass that name with %s", Flag("actor"), Flag("actor"))
	}
	return e
}

// HeldByAnother refuses a change that only the holder may make.
func HeldByAnother(record *selection.Record, now time.Time) *Error {
	e := Fail(NotHolder, ReasonNotHolder, DescribeLease(record, now), "only its holder may do that")
	if record.ID != "" {
		e.Hint = Advise("%s; to take it over, run %s", e.Hint, Run("next", record.ID).With("force").Set("reason", "TEXT"))
	}
	e.ActiveClaim = ClaimOf(record)
	return e
}

// DescribeLease says who holds a record's path, and until when.
func DescribeLease(record *selection.Record, now time.Time) string {
	return record.Path + " is claimed by " + record.Lease.Actor + " " + Until(record.Lease.ExpiresAt, now)
}

// A Lost is a lease that the caller had until another actor took the path.
type Lost struct {
	Path   string    `json:"path"`
	ID     string    `json:"id,omitempty"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
}

// LostLease tells a former holder to stop.
func LostLease(lost Lost) *Error {
	message := "you lost the lease on " + lost.Path + " to " + lost.By
	if lost.Reason != "" {
		message += ": " + lost.Reason
	}
	return Fail(NotHolder, ReasonLeaseLost, message, "stop working on it, keep your branch, and take other work with %s", Run(""))
}

// An Event is one line of the journal.
type Event = state.Event

// Settled is how a path that two clones held at once was given to one.
type Settled struct {
	Path string `json:"path"`
	ID   string `json:"id,omitempty"`
	state.Settlement
}
