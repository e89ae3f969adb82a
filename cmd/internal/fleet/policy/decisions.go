package policy

import (
	"strconv"
	"time"

	"pullwork/selection"
)

// A Step is what the run is to do now: [Start], [Land], [Review], [WindDown], [Wait] or [End].
type Step interface{ step() }

// Start asks for a pass for a job, and for an attempt on the item that it takes.
// The answer is [Took], [FoundNothing] or [PassFailed].
type Start struct {
	Job   int
	Terms Terms
	// Avoid are items to take only if there is no other.
	Avoid []string
	// Allowance is the most that the attempt's client is to use.
	Allowance Spend
}

// Land asks for a landing, beside the attempts. It ends with [LandingEnded].
type Land struct{}

// Review asks for a review that was wanted, beside the attempts. It ends with [ReviewEnded].
type Review struct {
	Key       string
	Allowance Spend
}

// WindDown says, once, that the run starts no more attempts. It ends when what is finished has landed.
type WindDown struct {
	Why Halt
}

// Wait asks for the next event.
type Wait struct {
	// Until is when to say [TimePassed]. It is zero if time alone changes nothing.
	Until time.Time
	// ForItem is set if the run waits for an item, so each change is worth a [Changed].
	ForItem bool
}

// End means that nothing runs, and nothing can move.
type End struct {
	// Marks are for the items that failed, and that no pass could take for another try.
	Marks []MarkFailed
}

func (Start) step()    {}
func (Land) step()     {}
func (Review) step()   {}
func (WindDown) step() {}
func (Wait) step()     {}
func (End) step()      {}

// A Decision follows from an event. The runner records it, or tells the user.
type Decision interface{ decision() }

// GiveUp means that an item has failed for good, as far as this run goes.
type GiveUp struct {
	ID, Why string
	// Starts is how often the run started it.
	Starts int
}

// MarkFailed asks for a failure to be put on the item's record, for the morning's report.
type MarkFailed struct {
	ID, Why string
	// IfUnfinished is set if the failure is so old that somebody else may have finished the item since.
	IfUnfinished bool
	// IfNotReturned is set if the agent finished the item, so that a landing may have returned it since.
	IfNotReturned bool
}

// Outdated reports whether the item's record has moved on, so that the failure no longer says anything of it.
func (m MarkFailed) Outdated(record *selection.Record) bool {
	return m.IfUnfinished && record.Merge != nil || m.IfNotReturned && record.Returned() != nil
}

// Pause means that agents fail without changing anything, so none starts for a while.
type Pause struct {
	For time.Duration
	// ID is the item that failed last, and Why says how. AtLimit is set if that was a usage limit.
	ID, Why string
	AtLimit bool
}

// Resume ends a [Pause].
type Resume struct {
	// AgentsWork is false if the pause ended because the items were at fault.
	AgentsWork bool
}

// PauseReviews means that the reviewer has met a usage limit, so none starts for a while.
type PauseReviews struct {
	For time.Duration
	// ID is the item of the review that met it, and Why says how.
	ID, Why string
}

// ResumeReviews ends a [PauseReviews].
type ResumeReviews struct{}

// GiveUpReview means that a review keeps coming to no verdict, so that its work waits for a person.
type GiveUpReview struct {
	Key, ID, Why string
}

// Abort ends the run for a fault, once its commands have ended.
type Abort struct {
	Cause Cause
	// InARow counts the failures, of which ID was the last and Why says how.
	InARow  int
	ID, Why string
	// ResetsAt is when the usage limit of [LimitTooLong] ends.
	ResetsAt time.Time
}

// A Cause is why a run is aborted.
type Cause int

// The causes.
const (
	// PassRefused is the failure of the last pass.
	PassRefused Cause = iota
	// SetupBroken is the failure of the last set-up.
	SetupBroken
	// TooManyFailures is more failures in a row than the rules allow.
	TooManyFailures
	// LimitTooLong is a usage limit that ends later than a run waits.
	LimitTooLong
)

// CutShort asks for a job's command to be stopped, since the budget is spent and it spends on.
type CutShort struct {
	Job int
}

// CutReviewShort is [CutShort] for a review that has also used up its own allowance.
type CutReviewShort struct {
	Key string
}

// StepUp means that an attempt has failed in a way that a better model might not.
type StepUp struct {
	ID string
}

// AwaitRemote means that the remote has stopped answering, and the run waits for it.
type AwaitRemote struct{}

// AwaitItem means that the run has begun to wait for an item.
type AwaitItem struct{}

// AwaitMachine means that the run stays, with nothing to do, for what another machine has under way.
type AwaitMachine struct{}

// ReportStop means that landings have stopped for a new reason.
type ReportStop struct{}

// ReportPull means that there is news of an item's pull request.
type ReportPull struct {
	ID string
}

func (GiveUp) decision()         {}
func (MarkFailed) decision()     {}
func (Pause) decision()          {}
func (Resume) decision()         {}
func (PauseReviews) decision()   {}
func (ResumeReviews) decision()  {}
func (GiveUpReview) decision()   {}
func (Abort) decision()          {}
func (CutShort) decision()       {}
func (CutReviewShort) decision() {}
func (StepUp) decision()         {}
func (AwaitRemote) decision()    {}
func (AwaitItem) decision()      {}
func (AwaitMachine) decision()   {}
func (ReportStop) decision()     {}
func (ReportPull) decision()     {}

// Summary is Why, with the number of attempts if there were several.
func (g GiveUp) Summary() string {
	if g.Starts > 1 {
		return "after " + strconv.Itoa(g.Starts) + " attempts: " + g.Why
	}
	return g.Why
}
