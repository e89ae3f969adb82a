package policy

import (
	"slices"
	"time"
)

// A Fleet is all that the policy remembers of one run. It is not safe for concurrent use.
type Fleet struct {
	rules Rules
	// jobs has each job's attempt, or nil while the job is free.
	jobs     []*attempt
	tally    tally
	passes   passes
	landings landings
	reviews  reviews
	budget   budget
	// first is the item of the first attempt.
	first string
	// idleSince is when the last attempt ended, or the run began.
	idleSince time.Time
	// stopped is set once nothing more is to be started, and signalled if a signal is why.
	stopped, signalled bool
	// halt is set once no more attempts are to be started, and woundDown once the runner knows.
	halt      Halt
	woundDown bool
	// decided collects the answer to one event.
	decided []Decision
}

// An attempt is one start of an agent.
type attempt struct {
	id    string
	began time.Time
}

// New begins a run.
func New(rules Rules, now time.Time) *Fleet {
	return &Fleet{
		rules: rules, jobs: make([]*attempt, rules.Jobs), tally: newTally(rules),
		landings: landings{wanted: true}, reviews: newReviews(), budget: newBudget(rules), idleSince: now,
	}
}

// Tell takes in an event, and returns what follows from it.
func (f *Fleet) Tell(now time.Time, event Event) []Decision {
	f.decided = nil
	switch event.(type) {
	case Used, ReviewUsed:
	default:
		f.passes.nextJob = 0 // whatever happened may have made an item ready
	}
	event.applyTo(f, now)
	if !f.stopped && f.tally.probeLasted(now) {
		f.passes.nextJob = 0
		f.decide(Resume{AgentsWork: true})
	}
	return f.decided
}

func (f *Fleet) decide(decision Decision) { f.decided = append(f.decided, decision) }

func (f *Fleet) abort(decision Abort) {
	f.stopped = true
	f.decide(decision)
}

// Next says what the run is to do now. It takes a [Land] or a [Review] to have begun.
func (f *Fleet) Next(now time.Time) Step {
	if f.stopped {
		if f.Busy() {
			return Wait{}
		}
		return End{}
	}
	if f.reachesHalt(now) {
		return WindDown{Why: f.halt}
	}
	if review, found := f.beginReview(); found {
		return review
	}
	if f.reviews.due(now) {
		f.landings.wanted = true
	}
	if f.rules.Lands && f.landings.begin(now) {
		return Land{}
	}
	if job, free := f.jobToFill(now); free {
		return Start{Job: job, Terms: f.terms(now), Avoid: f.tally.suspects(), Allowance: f.passes.allowance}
	}
	wake := f.nextWake(now)
	if wake.IsZero() && !f.Busy() {
		return End{Marks: f.lastMarks()}
	}
	if f.halt == "" {
		wake = earlier(wake, f.rules.Until)
	}
	return Wait{Until: wake, ForItem: f.awaitsItem(now) && f.passes.lastEmpty != nil}
}

func (f *Fleet) working() bool {
	return slices.ContainsFunc(f.jobs, func(a *attempt) bool { return a != nil })
}

// Busy reports whether an attempt, a landing or a review is under way.
func (f *Fleet) Busy() bool { return f.working() || f.landings.running || len(f.reviews.running) > 0 }

// hadLastAttempt reports whether the run is winding down, or is for one item and is not going to start it again.
func (f *Fleet) hadLastAttempt() bool {
	return f.halt != "" || !f.rules.Loop && f.first != "" && !f.tally.retrying(f.first)
}

// nextWake is when there is something to do that no event will bring, or zero.
func (f *Fleet) nextWake(now time.Time) (wake time.Time) {
	times := []time.Time{f.landings.outage.retryAt}
	if f.reviews.limits == 0 || f.halt == "" {
		times = append(times, f.reviews.retryAt)
	}
	if !f.hadLastAttempt() {
		times = append(times, f.tally.nextDue(now), f.passes.outage.retryAt, f.landings.poll.retryAt)
	}
	if f.awaitsItem(now) {
		times = append(times, f.idleSince.Add(f.longestIdle()))
	}
	for _, at := range times {
		if at.After(now) { // what is overdue waits for something else
			wake = earlier(wake, at)
		}
	}
	return wake
}

// earlier returns the earlier of two times, of which a zero one does not count.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Starts is how often the run has started an item.
func (f *Fleet) Starts(id string) int {
	if item := f.tally.items[id]; item != nil {
		return item.started
	}
	return 0
}

// Failed returns the items whose last attempt failed, or that were returned with none left.
// One that only a halt keeps from another attempt has not failed.
func (f *Fleet) Failed() []string {
	return slices.DeleteFunc(f.tally.failed(), func(id string) bool { return f.halt != "" && f.tally.retrying(id) })
}

// Paused reports whether the run is between a [Pause] and its [Resume].
func (f *Fleet) Paused() bool { return f.tally.breaker.paused() }

func (TimePassed) applyTo(*Fleet, time.Time) {}

func (Changed) applyTo(f *Fleet, now time.Time) { f.landings.look(now) }

func (e Stopped) applyTo(f *Fleet, _ time.Time) {
	f.stopped = true
	f.signalled = f.signalled || e.BySignal
}

// AwaitsRemote reports whether the run is waiting for a remote that did not answer its last pass.
func (f *Fleet) AwaitsRemote() bool { return f.passes.outage.begun() }
