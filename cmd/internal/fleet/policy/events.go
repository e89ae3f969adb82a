package policy

import (
	"time"

	"pullwork/selection"
)

// An Event is something that happened to a run.
type Event interface {
	applyTo(f *Fleet, now time.Time)
}

// TimePassed is the end of a [Wait] in which nothing else happened.
type TimePassed struct{}

// Changed means that the board, the leases or the target may have changed.
type Changed struct{}

// Stopped means that the run is to start nothing more: it got a signal, or met a fault.
type Stopped struct {
	// BySignal is set if its commands were told to end too, so that their failures are not theirs.
	BySignal bool
}

// AskedToStop means that a person wants the run to finish what it has begun, and end.
type AskedToStop struct{}

// Took answers a [Start]: the job has an item, and its attempt has begun.
type Took struct {
	Job int
	ID  string
	// Target is the target's commit.
	Target string
	// Returns is how often the item has come back, and Returned why it last did.
	Returns  int
	Returned selection.ReturnReason
	// FollowUp is set if one of the run's own agents filed it.
	FollowUp bool
}

// Used tells what a job's client has reported so far.
type Used struct {
	Job   int
	SoFar Spend
}

// ReviewUsed is [Used] for a review.
type ReviewUsed struct {
	Key   string
	SoFar Spend
}

// FoundNothing answers a [Start]: the pass ran, and took no item.
type FoundNothing struct {
	// Target is the target's commit, or empty if the pass did not get that far.
	Target string
	// Exhausted means that no item is left to take, as against a refusal such as a limit.
	Exhausted bool
	// MayChange means that waiting could bring an item.
	MayChange bool
	// Unreachable means that a remote did not answer, and Limited that a rate limit is why.
	Unreachable, Limited bool
	// Partly narrows Unreachable: the board was read, and only some of its items wait for an answer.
	Partly bool
	// Assigned means that an item was passed over for its assignee, who may be another job.
	Assigned bool
	// Elsewhere means that some item waits on one that another machine has under way.
	Elsewhere bool
	// Withheld has the ids of the ready items that the terms kept out, each with why it was
	// returned, if it was. The run hears in no other way of what others did to its items.
	Withheld map[string]selection.ReturnReason
}

// PassFailed answers a [Start]: the pass could not run.
type PassFailed struct {
	Unreachable, Limited bool
}

// An Outcome is what an attempt did with its item.
type Outcome int

// The outcomes.
const (
	// Unfinished means that the command ended, and the item needs more work.
	Unfinished Outcome = iota
	// Finished means that the item needs no more work. The command may still have failed.
	Finished
	// Asked means that the item waits for an answer.
	Asked
	// Blocked means that the item waits for a blocker that was recorded meanwhile.
	Blocked
	// Lost means that the lease went to somebody else, or vanished.
	Lost
	// SetupFailed means that the command never started, for want of a prepared worktree.
	SetupFailed
	// Redirected means that a person stopped the command, to have it go on with their feedback.
	Redirected
	// Capped means that the command was ended for what it had used, and the item needs more work.
	Capped
)

// AttemptEnded is the end of what a [Took] began.
type AttemptEnded struct {
	Job     int
	Outcome Outcome
	// Failure says how it failed, and is empty if it did not.
	Failure string
	// Unchanged is set if the command failed by itself, with no file changed.
	Unchanged bool
	// Limit is set if its client's events told of a usage limit. ResetsAt is when that ends, if they said.
	Limit    bool
	ResetsAt time.Time
	// ResetIsExact is set if they gave that time as data. One in words counts only once the limit has been met again.
	ResetIsExact bool
	// LockLeft is set if a git died in its worktree and left a lock, which has been removed since.
	LockLeft bool
	// BoardLimited is set if the board met a rate limit meanwhile, which the command may have failed at.
	BoardLimited bool
	Bill         Bill
}

// Decided is what a landing did with one item.
type Decided struct {
	ID string
	// Returned is why the item went back. It is empty if it landed, or went into review.
	Returned selection.ReturnReason
	Message  string
	// Onto is the target's commit that it was tried on, and Files are those that conflicted.
	Onto  string
	Files []string
}

// ReviewWanted means that a landing has found work which lacks a verdict. Each landing says so again.
type ReviewWanted struct {
	Key, ID string
}

// ReviewEnded is the end of what a [Review] began.
type ReviewEnded struct {
	Key, ID string
	// Failure is why it came to no verdict. It is empty if it did, or was no longer needed.
	Failure string
	// Limit is set if the reviewer met a usage limit. ResetsAt is when that ends, if it is known.
	Limit    bool
	ResetsAt time.Time
	Bill     Bill
}

// LandingEnded is the end of what a [Land] began.
type LandingEnded struct {
	// Target is the target's commit.
	Target string
	// Stop is what ended it early, if anything did.
	Stop *LandingStop
	// Moved is set if an item landed or was returned, and Waiting if one was left as it was.
	Moved, Waiting bool
	// Pulls has what was said of each item whose pull request is open.
	Pulls map[string]string
}

// A LandingStop is why a landing could not go on.
type LandingStop struct {
	Reason string
	// Unreachable means that a remote did not answer, and Limited that a rate limit is why.
	Unreachable, Limited bool
	// Cheap means that finding it out again costs no run of the check.
	Cheap bool
}
