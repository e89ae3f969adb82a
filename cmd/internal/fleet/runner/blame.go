package runner

import "time"

// mostCutShort bounds the excuses of an item that changes files, whose own output may speak of a limit.
const mostCutShort = 2

// isOwn reports whether a failure is the item's, and not that of all agents for a while.
func (t *tally) isOwn(item *tries, e ending) bool {
	switch {
	case t.breaker == nil:
		return true
	case e.unchanged:
		return item.blamed && !t.breaker.paused() && !e.limit
	case e.limit:
		return item.cutShort > mostCutShort
	}
	return true
}

// agentsWork takes an attempt that got somewhere as a sign that the failures before it
// were no outage, or that the outage is over. It reports whether that ends a pause.
func (t *tally) agentsWork(e ending) bool {
	b := t.breaker
	if b == nil || e.began.Before(b.since) {
		return false
	}
	wasPaused := b.paused()
	for _, item := range t.items {
		if item.excused > 0 && !e.began.Before(item.failedAt) {
			item.blamed = true
			if wasPaused {
				item.excused = 0
			}
		}
	}
	*b = (breaker{})
	if wasPaused {
		t.inARow = 0
	}
	return wasPaused
}

// probeLasted ends a pause once its probe has run for long enough to have been let in.
func (t *tally) probeLasted(now time.Time) bool {
	b := t.breaker
	return b != nil && b.probe != "" && !now.Before(b.probeAt) && t.agentsWork(ending{began: now})
}

// excuse hands the breaker a failure that may be nobody's fault.
func (t *tally) excuse(e ending, now time.Time) (v verdict) {
	b := t.breaker
	counts, pause := b.fail(e, now)
	v.pause = pause
	if counts && (!e.limit || !t.patient) {
		t.inARow++
	}
	v.tooMany = b.paused() && now.Sub(b.since) > longestOutageOfAgents
	if b.probes >= loneProbes && len(b.items) < tripAfter && !e.limit && t.patient {
		// No other item could be tried, and nothing says that agents are kept out.
		for _, id := range b.items {
			t.items[id].used, t.items[id].due = t.attempts, time.Time{}
		}
		v.givenUp = b.items
		v.pause = 0
		*b = breaker{}
	}
	return v
}
