package policy

import (
	"maps"
	"slices"
	"time"
)

const (
	// reviewTries is how often a review is made that comes to no verdict.
	reviewTries = 3
	// leastReviews may run at once, however few jobs the run has.
	leastReviews = 2
)

// reviews is how a run's reviews have gone. A review is known by a key that changes with the work.
//
// One that fails is not simply started again, since its work may have gone meanwhile. The run
// asks for a landing, which wants the review again if there is still need of it.
type reviews struct {
	// wanted wait for room, oldest first.
	wanted []string
	// running has the number of each under way, and begun counts all.
	running map[string]int
	begun   int
	// tries counts how often each has ended, but for a usage limit. abandoned has the items of those that are not tried again.
	tries     map[string]int
	abandoned map[string]string
	// retryAt is when to ask for the landing that wants a failed one again.
	retryAt time.Time
	// limitSince is when the reviewer first met a usage limit, and limits how often it has since.
	// None starts before pausedUntil.
	limitSince, pausedUntil time.Time
	limits                  int
}

func newReviews() reviews {
	return reviews{running: map[string]int{}, tries: map[string]int{}, abandoned: map[string]string{}}
}

// beginReview returns a review that is to start now, and notes that it has.
func (f *Fleet) beginReview() (_ Review, found bool) {
	r := &f.reviews
	room := max(f.rules.Jobs, leastReviews)
	if r.limits > 0 {
		room = 1 // it finds out for all whether the limit is over
	}
	allowance, enough := f.budget.offer(reviewing, 0)
	if len(r.wanted) == 0 || len(r.running) >= room || !enough {
		return Review{}, false
	}
	key := r.wanted[0]
	r.wanted = r.wanted[1:]
	r.begun++
	r.running[key] = r.begun
	f.budget.grant(reviewing, r.begun, allowance)
	return Review{Key: key, Allowance: allowance}, true
}

// due reports, once, that the time has come to try failed reviews again.
func (r *reviews) due(now time.Time) bool {
	if r.retryAt.IsZero() || now.Before(r.retryAt) {
		return false
	}
	r.retryAt = time.Time{}
	return true
}

// waitsOut reports whether a usage limit is still to be waited for.
func (r *reviews) waitsOut(rules Rules, resetsAt, now time.Time) bool {
	tooOften := rules.MaxFailures > 0 && r.limits >= rules.MaxFailures
	if tooOften || resetsAt.Sub(now) > longestPauseOfRun {
		return false
	}
	return r.limitSince.IsZero() || now.Sub(r.limitSince) < longestPauseOfRun
}

// pause holds all reviews back for a usage limit, and returns for how long.
func (r *reviews) pause(resetsAt, now time.Time) time.Duration {
	if r.limitSince.IsZero() {
		r.limitSince = now
	}
	pause := probePause(r.limits, resetsAt, now)
	r.limits++
	r.wanted = nil
	r.pausedUntil = now.Add(pause)
	r.retryAt = r.pausedUntil
	return pause
}

func (e ReviewWanted) applyTo(f *Fleet, now time.Time) {
	r := &f.reviews
	_, abandoned := r.abandoned[e.Key]
	begun := slices.Contains(r.wanted, e.Key) || r.running[e.Key] > 0
	switch {
	case abandoned, begun, now.Before(r.pausedUntil):
	case r.tries[e.Key] > reviewTries:
		f.abandonReview(e.Key, e.ID, "its verdict does not stay on record")
	default:
		r.wanted = append(r.wanted, e.Key)
	}
}

func (e ReviewEnded) applyTo(f *Fleet, now time.Time) {
	r := &f.reviews
	f.budget.settle(reviewing, r.running[e.Key], e.Bill)
	delete(r.running, e.Key)
	f.idleSince = now
	switch {
	case e.Failure == "":
		f.landings.wanted = true
		r.tries[e.Key]++
		if r.limits > 0 && !now.Before(r.pausedUntil) {
			r.limits = 0
			r.limitSince = time.Time{}
			f.decide(ResumeReviews{})
		}
	case f.stopped: // it was cut short, and the next run makes it again
	case e.Bill.Capped: // the next gets more, if that is left
		f.landings.wanted = true
	case e.Limit && now.Before(r.pausedUntil): // it was under way when the pause began
	case e.Limit && r.waitsOut(f.rules, e.ResetsAt, now):
		f.decide(PauseReviews{For: r.pause(e.ResetsAt, now), ID: e.ID, Why: e.Failure})
	default:
		r.tries[e.Key]++
		if e.Limit || r.tries[e.Key] >= reviewTries {
			f.abandonReview(e.Key, e.ID, e.Failure)
		} else if r.retryAt.IsZero() {
			r.retryAt = now.Add(firstPause)
		}
	}
}

func (f *Fleet) abandonReview(key, id, why string) {
	f.reviews.abandoned[key] = id
	f.decide(GiveUpReview{Key: key, ID: id, Why: why})
}

// forget takes in that an item has landed or gone back, so that it lacks no review any more.
func (r *reviews) forget(id string) {
	maps.DeleteFunc(r.abandoned, func(_, item string) bool { return item == id })
}

// Unreviewed returns the items whose review the run has given up on.
func (f *Fleet) Unreviewed() []string {
	return slices.Compact(slices.Sorted(maps.Values(f.reviews.abandoned)))
}
