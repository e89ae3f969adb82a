package policy

import (
	"maps"
	"slices"
	"time"
)

// passes is how a run's looking for items has gone.
type passes struct {
	// nextJob is the first job that has not had a pass since the last event.
	nextJob int
	// asking is the job of the last [Start], askedAt its time, and allowance what it offered.
	asking    int
	askedAt   time.Time
	allowance Spend
	// lastEmpty is the last pass that took nothing.
	lastEmpty *FoundNothing
	outage    backoff
	// partlyAnswered is set once a pass has read the board, but for some items.
	partlyAnswered bool
	// awaiting is set once the user has been told that the run waits for an item.
	awaiting bool
	// awaitingMachine is the same for another machine.
	awaitingMachine bool
}

// jobToFill returns a free job for which a pass is worth making.
func (f *Fleet) jobToFill(now time.Time) (job int, free bool) {
	remoteDown := now.Before(f.passes.outage.retryAt)
	if remoteDown || f.hadLastAttempt() || !f.tally.mayStart(now) {
		return 0, false
	}
	allowance, enough := f.budget.offer(attempts, f.reviewsAhead())
	if !enough {
		return 0, false
	}
	for _, due := range []time.Time{f.tally.nextDue(f.passes.askedAt), f.passes.outage.retryAt} {
		if due.After(f.passes.askedAt) && !due.After(now) {
			f.passes.nextJob = 0 // it came due during the last pass
		}
	}
	for job := f.passes.nextJob; job < len(f.jobs); job++ {
		if f.jobs[job] == nil {
			f.passes.asking = job
			f.passes.askedAt = now
			f.passes.allowance = allowance
			return job, true
		}
	}
	return 0, false
}

func (f *Fleet) terms(now time.Time) Terms {
	terms := f.tally.terms(now)
	terms.Contested = f.landings.contested
	if f.rules.Lands {
		terms.Crowd = landCrowd
	}
	if !f.rules.Loop {
		terms.Only = f.first
	}
	return terms
}

// longestWaitForMachine is how long a run stays idle for another machine. It outlasts an attempt and its landing.
const longestWaitForMachine = LandTimeout + time.Hour

// longestIdle is how long the run stays while it has no item.
func (f *Fleet) longestIdle() time.Duration {
	if last := f.passes.lastEmpty; last != nil && last.Elsewhere {
		return max(f.rules.Wait, longestWaitForMachine)
	}
	return f.rules.Wait
}

// awaitsItem reports whether the run is still to wait for an item, as its rules ask.
func (f *Fleet) awaitsItem(now time.Time) bool {
	wantsAnother := f.halt == "" && (f.rules.Loop || f.first == "")
	if !wantsAnother || now.Sub(f.idleSince) >= f.longestIdle() {
		return false
	}
	last := f.passes.lastEmpty
	if last == nil || last.MayChange {
		return true
	}
	return last.Unreachable && f.passes.outage.begun()
}

// awaitRemote reports whether the run waits for a remote that did not answer a pass. One
// that has never answered is more likely misnamed than down.
func (f *Fleet) awaitRemote(now time.Time, limited bool) bool {
	outage := &f.passes.outage
	outage.limited = outage.limited || limited
	readBoard := f.passes.lastEmpty != nil || f.passes.partlyAnswered || f.first != ""
	hasAnswered := readBoard || outage.limited
	patience := f.rules.patience(outage.limited)
	if !hasAnswered || patience == 0 || outage.lasted(patience, now) {
		return false
	}
	if !outage.begun() {
		f.decide(AwaitRemote{})
	}
	outage.extend(now)
	return true
}

func (e Took) applyTo(f *Fleet, now time.Time) {
	f.passes.nextJob = e.Job + 1
	f.passes.outage = backoff{}
	f.passes.awaiting = false
	f.passes.awaitingMachine = false
	f.landings.sawTarget(e.Target)
	if f.first == "" {
		f.first = e.ID
	}
	f.jobs[e.Job] = &attempt{id: e.ID, began: now}
	f.tally.start(e, now)
	f.budget.grant(attempts, e.Job, f.passes.allowance)
}

func (e FoundNothing) applyTo(f *Fleet, now time.Time) {
	f.passes.nextJob = len(f.jobs)
	f.landings.sawTarget(e.Target)
	f.passes.partlyAnswered = f.passes.partlyAnswered || e.Partly
	if e.Unreachable && f.awaitRemote(now, e.Limited) {
		return
	}
	if e.Partly && f.Busy() {
		return // the other items go on, and the end of each brings another pass
	}
	for _, id := range slices.Sorted(maps.Keys(e.Withheld)) {
		if f.tally.withheld(id, e.Withheld[id], e.Target) {
			f.giveUp(id)
		}
	}
	f.passes.lastEmpty = &e
	f.passes.outage = backoff{}
	if f.tally.foundNothing(f.passes.askedAt) {
		f.decide(Resume{})
	}
	if f.rules.Loop && !e.Exhausted {
		f.abort(Abort{Cause: PassRefused})
		return
	}
	if f.rules.Wait > 0 && e.MayChange && !f.passes.awaiting {
		f.passes.awaiting = true
		f.decide(AwaitItem{})
	}
	if e.Elsewhere && !f.working() && !f.passes.awaitingMachine {
		f.passes.awaitingMachine = true
		f.decide(AwaitMachine{})
	}
	if e.Assigned {
		f.passes.nextJob = f.passes.asking + 1
	}
}

func (e PassFailed) applyTo(f *Fleet, now time.Time) {
	f.passes.nextJob = len(f.jobs)
	if !e.Unreachable || !f.awaitRemote(now, e.Limited) {
		f.abort(Abort{Cause: PassRefused})
	}
}
