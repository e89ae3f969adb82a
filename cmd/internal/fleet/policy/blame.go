package policy

import "time"

// maxLimitRetries is how often an attempt that changed files and then hit a usage limit is
// repeated without counting as a failure. Each is paid for.
const maxLimitRetries = 5

// longestGuess is how long a run waits for what only looks like a usage limit. The usual one lasts five hours.
const longestGuess = 5 * time.Hour

// longestDoubt is how long an item's failures may go uncounted. An agent that runs for a
// while before it meets a limit ends each pause, so the bound on a pause is not enough.
const longestDoubt = 2 * longestPauseOfRun

// isOwnFailure reports whether a failure is the item's, and not that of all agents for a while.
func (t *tally) isOwnFailure(item *tries, e ending, now time.Time) bool {
	doubtedTooLong := !item.uncountedSince.IsZero() && now.Sub(item.uncountedSince) > longestDoubt
	switch {
	case !t.rules.Pauses(), doubtedTooLong:
		return true
	case e.Unchanged:
		return item.othersWork && !t.breaker.paused() && !e.Limit
	case e.Limit:
		return item.limitRetries > maxLimitRetries
	}
	return true
}

// countFailure counts a failure against the item.
func (t *tally) countFailure(item *tries, e ending, now time.Time) verdict {
	if e.Outcome != Lost {
		t.inARow++
	}
	if !e.Unchanged {
		return verdict{agentsWork: t.agentsWork(e.began)}
	}
	item.used += item.uncounted // the earlier failures were its own too
	item.uncounted = 0
	t.breaker.withdraw(e.id, now)
	return verdict{}
}

// doubtFailure handles a failure that may not be the item's fault. It gives the attempt back, and tells the breaker.
func (t *tally) doubtFailure(item *tries, e ending, now time.Time) (v verdict) {
	item.used--
	item.excused++
	item.uncounted++
	item.uncountedSince = earlier(item.uncountedSince, now)

	// A user who chose the number of failures wants those at a usage limit counted too.
	waitsOutLimits := t.rules.MaxFailures == 0
	b := &t.breaker
	counts, pause := b.fail(e, now)
	atLimit := e.Limit || t.seemsLimited(now)
	if counts && (!atLimit || !waitsOutLimits) {
		t.inARow++
	}
	v.pause = pause
	v.tooMany = b.paused() && now.Sub(b.since) > longestPauseOfRun

	// No other item could be tried, and nothing says that agents are kept out.
	tooFewToTell := b.probes >= loneProbes && len(b.items) < tripAfter
	if tooFewToTell && !e.Limit && waitsOutLimits {
		for _, id := range b.items {
			t.items[id].used = t.rules.AttemptsEach()
			t.items[id].due = time.Time{}
		}
		v.givenUp = b.items
		v.pause = 0
		*b = breaker{}
	}
	return v
}

// seemsLimited reports whether a command that cannot tell of a usage limit is taken to be at one:
// it has worked, and now fails on several items with nothing changed. What it prints proves nothing.
func (t *tally) seemsLimited(now time.Time) bool {
	b := &t.breaker
	allFail := b.paused() && len(b.items) >= tripAfter && now.Sub(b.since) < longestGuess
	return allFail && t.hasWorked && !t.rules.HasClient
}

// agentsWork notes that an attempt which began at that time made progress. So the failures
// before it were no outage, or the outage is over. It reports whether that ends a pause.
func (t *tally) agentsWork(began time.Time) bool {
	t.hasWorked = true
	if began.Before(t.breaker.since) {
		return false
	}
	wasPaused := t.breaker.paused()
	for _, item := range t.items {
		if item.uncounted == 0 || began.Before(item.failedAt) {
			continue
		}
		item.othersWork = true
		if wasPaused {
			item.uncounted = 0
		}
	}
	t.breaker = breaker{}
	if wasPaused {
		t.inARow = 0
	}
	return wasPaused
}

// probeLasted ends a pause once its probe has run for long enough to have been let in.
func (t *tally) probeLasted(now time.Time) bool {
	return t.breaker.probe != "" && !now.Before(t.breaker.probeAt) && t.agentsWork(now)
}
