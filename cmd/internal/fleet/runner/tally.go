package runner

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
	"pullwork/gitstore"
	"pullwork/selection"
)

// An item that failed waits firstPause, and twice as long each time, up to longestPause.
const firstPause, longestPause = 2 * time.Second, 5 * time.Minute

// A tally counts a run's attempts, and says which items may be started and when. It does
// no I/O, and is told the time.
type tally struct {
	attempts, maxFailures int
	// patient is set if nobody chose maxFailures, which a usage limit then does not reach.
	patient bool
	// breaker is nil where failures never pause the run.
	breaker *breaker

	items                 map[string]*tries
	inARow, setupFailures int
}

// tries are one item's.
type tries struct {
	key gitstore.Key
	// used counts the starts that used an attempt. excused counts failures that did not,
	// and may yet prove to be the item's own.
	started, used, excused int
	// returns is how often it had been returned at the last start.
	returns int
	// cutShort counts the starts that met a usage limit with work under way.
	cutShort int
	running  bool
	// target is the target's commit at the last start. complete is set if that one finished the item.
	target   string
	complete bool
	// why is how it last failed, at failedAt, and "" if it did not. lost is set if by losing its lease.
	why      string
	failedAt time.Time
	lost     bool
	// blamed is set once an agent that started after the item's failure has done well.
	blamed bool
	// due is when it may be tried again, until a pass has been made for it.
	due time.Time
}

// An ending is what the tally needs to know of an attempt.
type ending struct {
	id    string
	key   gitstore.Key
	began time.Time
	// why is how it failed. limit is set if its last words were of a usage limit.
	why   string
	limit bool

	failed, complete, asked, lost, setupFailed, interrupted bool
	// unchanged is set for a command that failed by itself, with no file changed.
	unchanged bool
	// alone is set if no other attempt is running.
	alone bool
}

// A verdict is what follows from an ending.
type verdict struct {
	givenUp []string
	// pause is how long the whole run now waits. resumed is set if it has stopped waiting.
	pause            time.Duration
	resumed, tooMany bool
}

func newTally(plan *Plan) *tally {
	t := &tally{attempts: cmp.Or(plan.Attempts, 1), maxFailures: plan.MaxFailures, patient: plan.MaxFailures == 0, items: map[string]*tries{}}
	if plan.Land != nil {
		t.attempts = cmp.Or(plan.Attempts, landAttempts)
		t.maxFailures = cmp.Or(plan.MaxFailures, landMaxFailures)
	}
	if t.maxFailures > 0 && plan.Loop {
		t.breaker = &breaker{}
	}
	return t
}

func (t *tally) spent(item *tries) bool { return item.used >= t.attempts }

// retrying reports whether an item has failed, and is to be started again.
func (t *tally) retrying(id string) bool { return t.items[id] != nil && !t.items[id].due.IsZero() }

// failed returns the items whose last attempt failed, or that were returned with none left.
func (t *tally) failed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.items)), func(id string) bool { return t.items[id].why == "" })
}

// narrow tells a pass which items to leave, and which to take again.
func (t *tally) narrow(req *api.NextRequest, now time.Time) {
	req.Spent = map[string]string{}
	req.GivenUp = map[string]int{}
	for id, item := range t.items {
		switch {
		case item.running, now.Before(item.due):
			req.Except = append(req.Except, id)
		case t.spent(item) && !item.complete:
			req.GivenUp[id] = item.returns
		case t.spent(item):
			req.Spent[id] = item.target
		case item.why != "" && !item.lost:
			req.Retake = append(req.Retake, id)
		}
	}
}

// mayStart reports whether a pass may be made now.
func (t *tally) mayStart(now time.Time) bool {
	if b := t.breaker; b != nil && b.paused() {
		return b.mayProbe(now)
	}
	for _, item := range t.items {
		if t.setupFailures > 0 && now.Before(item.due) {
			return false // the next set-up would fail as well
		}
	}
	return true
}

// suspects are the items that a probe should pass over if it can.
func (t *tally) suspects() []string {
	if t.breaker == nil || !t.breaker.paused() {
		return nil
	}
	return t.breaker.items
}

// nextDue is when a pass next has to be made, or zero if time alone changes nothing.
func (t *tally) nextDue() (due time.Time) {
	if b := t.breaker; b != nil && b.paused() {
		return b.probeAt
	}
	for _, item := range t.items {
		if !item.due.IsZero() && (due.IsZero() || item.due.Before(due)) {
			due = item.due
		}
	}
	return due
}

// foundNothing notes that a pass, narrowed at now, took none of the items that were due.
func (t *tally) foundNothing(now time.Time) {
	waiting := false
	for _, item := range t.items {
		if !now.Before(item.due) {
			item.due = time.Time{}
		}
		waiting = waiting || !item.due.IsZero()
	}
	if b := t.breaker; b != nil && b.paused() && !waiting {
		*b = breaker{}
	} else if b != nil && b.paused() {
		b.probeAt = now.Add(firstPause)
	}
}

// start counts a start of what a pass took, and returns its number.
func (t *tally) start(taken *api.Selection, now time.Time) int {
	first := taken.Items[0]
	item := t.items[first.ID]
	if item == nil {
		item = &tries{}
		t.items[first.ID] = item
	}
	if back := first.Returned; item.complete && back != nil && selection.UsesNoAttempt(back.Reason, item.target != taken.TargetSHA) {
		item.used--
	}
	if t.spent(item) && !item.complete {
		item.used = 0 // a person has offered it again
	}
	if back := first.Returned; back != nil {
		item.returns = back.Attempts
	}
	item.started++
	item.used++
	item.running = true
	item.complete = false
	item.target = taken.TargetSHA
	item.due = time.Time{}
	if b := t.breaker; b != nil && b.paused() {
		b.startProbe(first.ID, now)
	}
	return item.started
}

// end counts an ending.
func (t *tally) end(e ending, now time.Time) (v verdict) {
	item := t.items[e.id]
	item.key = e.key
	item.running = false
	item.complete = e.complete
	item.lost = e.lost
	item.why = e.why
	if !e.setupFailed {
		t.setupFailures = 0
	}
	if e.limit && !e.unchanged {
		item.cutShort++
	}
	switch {
	case e.interrupted:
		return v
	case e.setupFailed:
		item.used--
		t.setupFailures++
		t.breaker.withdraw(e.id, now)
	case !e.failed:
		t.inARow = 0
		if e.asked {
			item.used--
		}
		v.resumed = t.agentsWork(e)
		return v
	case t.isOwn(item, e):
		if !e.lost {
			t.inARow++
		}
		if e.unchanged {
			item.used += item.excused
			item.excused = 0
		} else {
			v.resumed = t.agentsWork(e)
		}
	default:
		item.used--
		item.excused++
		v = t.excuse(e, now)
	}
	item.failedAt = now
	if !t.spent(item) && !e.complete {
		item.due = now.Add(min(firstPause<<min(item.started-1, 10), longestPause))
		if t.breaker != nil && t.breaker.paused() {
			item.due = now // the run's pause is enough
		}
	} else if !e.complete && !slices.Contains(v.givenUp, e.id) {
		v.givenUp = append(v.givenUp, e.id)
	}
	v.tooMany = v.tooMany || t.maxFailures > 0 && t.inARow >= t.maxFailures
	return v
}

// landed takes in what a landing did with an item, and reports whether that was its last chance.
func (t *tally) landed(e land.Entry) (givenUp bool) {
	item := t.items[e.ID]
	if item == nil || !item.complete {
		return false
	}
	item.why = ""
	if !e.Outcome.Returned() || !t.spent(item) || selection.UsesNoAttempt(selection.ReturnReason(e.Outcome), item.target != e.Onto) {
		return false
	}
	item.why = "it could not land: " + e.Message
	return true
}
