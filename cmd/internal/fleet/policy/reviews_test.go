package policy

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// A temper is how a night's reviewer behaves.
type temper int

const (
	absent temper = iota
	steady
	garblesNowAndThen
	alwaysGarbles
	limitedForHours
	limitedForGood
	// forgets comes to verdicts that the next landing does not find.
	forgets
	tempers
)

// A reviewer is that of a night.
type reviewer struct {
	temper temper
	// verdicts has the work that got one. made counts each review's starts, less those that met a limit.
	verdicts      map[string]bool
	made          map[string]int
	running, hits int
}

// newReviewer gives half of all nights none.
func newReviewer(w *world) *reviewer {
	r := &reviewer{verdicts: map[string]bool{}, made: map[string]int{}}
	if w.oneIn(2) {
		r.temper = temper(w.chance.IntN(int(tempers)))
	}
	return r
}

// lacksVerdict tells the run of work that has yet to be reviewed, as a landing does.
func (n *night) lacksVerdict(t *task) bool {
	key := fmt.Sprint(t.id, " ", t.starts)
	if n.reviewer.temper == absent || n.reviewer.verdicts[key] {
		return false
	}
	n.tell(ReviewWanted{Key: key, ID: t.id})
	return true
}

func (n *night) startReview(step Review) error {
	r := n.reviewer
	r.running++
	if n.stopped || r.running > max(n.rules.Jobs, leastReviews) {
		return fmt.Errorf("review %d starts beside the others, or after the run was stopped (%t)", r.running, n.stopped)
	}
	end := ReviewEnded{Key: step.Key}
	_, _ = fmt.Sscan(step.Key, &end.ID) // a key starts with its id
	end.Limit = r.temper == limitedForGood || r.temper == limitedForHours && n.now.Sub(evening) < 5*time.Hour
	if end.Limit || r.temper == alwaysGarbles || r.temper == garblesNowAndThen && n.oneIn(3) {
		end.Failure = "no verdict"
	}
	if end.Limit {
		r.hits++
	} else {
		r.made[step.Key]++
	}
	n.plan(n.upTo(10*time.Minute), func() {
		r.running--
		r.verdicts[step.Key] = end.Failure == "" && r.temper != forgets
		n.tell(end)
	})
	return nil
}

// audit bounds what a night's reviews may cost, and when they may be given up.
func (r *reviewer) audit(n *night) error {
	for key, made := range r.made {
		if made > reviewTries+1 {
			return fmt.Errorf("%s was reviewed %d times", key, made)
		}
	}
	const mostHits = 100 // twelve hours of pauses, and then one for each item
	mayGiveUp := r.temper != steady && (r.temper != limitedForHours || n.rules.MaxFailures > 0)
	switch {
	case r.running > 0 || r.hits > mostHits:
		return fmt.Errorf("it ended with %d reviews running, after %d met a limit", r.running, r.hits)
	case len(n.fleet.Unreviewed()) > 0 && !mayGiveUp:
		return fmt.Errorf("the review of %s was given up, with a reviewer of temper %d", n.fleet.Unreviewed(), r.temper)
	}
	return nil
}

func TestAUsageLimitPausesReviewsForTwiceAsLongEachTime(t *testing.T) {
	now := evening
	f := New(Rules{Jobs: 1, Loop: true, Lands: true}, now)
	var pauses []time.Duration
	for range 3 {
		f.Tell(now, ReviewWanted{Key: "a 1", ID: "a"})
		if step := f.Next(now); step != (Review{Key: "a 1"}) {
			t.Fatalf("the step is %#v", step)
		}
		pause := f.Tell(now, ReviewEnded{Key: "a 1", ID: "a", Failure: "quota", Limit: true})[0].(PauseReviews)
		pauses = append(pauses, pause.For)

		f.Tell(now, ReviewWanted{Key: "b 1", ID: "b"})
		if _, reviews := f.Next(now).(Review); reviews {
			t.Fatal("another review starts during the pause")
		}
		now = now.Add(pause.For)
	}
	if want := []time.Duration{10 * time.Second, 20 * time.Second, 40 * time.Second}; !slices.Equal(pauses, want) {
		t.Errorf("the pauses are %s, want %s", pauses, want)
	}
}
