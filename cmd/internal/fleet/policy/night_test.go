package policy

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// A night is a run in a world, with the runner's part played on a clock of its own.
type night struct {
	*world
	fleet    *Fleet
	reviewer *reviewer
	now      time.Time
	// agenda is what is going to happen, the earliest first.
	agenda []happening
	// busy has the jobs that have an attempt.
	busy    map[int]bool
	landing bool
	// stopped is set by a signal or an abort, and landingsStopped while the last landing could not go on.
	stopped, landingsStopped bool
	marked                   map[string]bool
}

type happening struct {
	at time.Time
	do func()
}

func (n *night) plan(after time.Duration, do func()) {
	at := n.now.Add(after)
	place, _ := slices.BinarySearchFunc(n.agenda, at, func(h happening, at time.Time) int { return h.at.Compare(at) })
	n.agenda = slices.Insert(n.agenda, place, happening{at, do})
}

func (n *night) tell(event Event) {
	for _, decision := range n.fleet.Tell(n.now, event) {
		switch d := decision.(type) {
		case Abort:
			n.stopped = true
		case MarkFailed:
			n.marked[d.ID] = true
		}
	}
}

func (n *night) start(start Start) error {
	switch {
	case n.stopped:
		return fmt.Errorf("job %d starts after the run was stopped", start.Job)
	case n.busy[start.Job]:
		return fmt.Errorf("job %d starts while it is busy", start.Job)
	}
	n.now = n.now.Add(n.upTo(time.Second) - time.Second) // a pass takes time
	if n.outage.covers(n.now) {
		n.tell(FoundNothing{Unreachable: true})
		return nil
	}
	t := n.pass(start)
	if t == nil {
		n.tell(FoundNothing{Target: n.target(), Exhausted: true, MayChange: true, Assigned: n.oneIn(10), Withheld: n.withheld()})
		return nil
	}
	t.running = true
	t.starts++
	n.busy[start.Job] = true
	took := Took{Job: start.Job, ID: t.id, Target: n.target()}
	if t.back != nil {
		took.Returned = t.back.Reason
		took.Returns = t.back.Attempts
	}
	n.tell(took)
	began := n.now
	n.plan(n.upTo(time.Hour), func() {
		delete(n.busy, start.Job)
		end := n.attempt(t, began)
		end.Job = start.Job
		n.tell(end)
	})
	return nil
}

func (n *night) startLanding() error {
	if n.landing || n.stopped {
		return fmt.Errorf("a landing starts beside another (%t), or after the run was stopped", n.landing)
	}
	n.landing = true
	queue := n.queue()
	n.plan(n.upTo(time.Second+time.Duration(len(queue))*time.Minute), func() {
		end := LandingEnded{Stop: n.landingStop(n.now)}
		if end.Stop == nil {
			for _, t := range queue {
				if n.lacksVerdict(t) {
					end.Waiting = true
					continue
				}
				end.Moved = true
				decided := n.land(t)
				// A person's own `land` may have got there first, and then the run is not told.
				if !n.oneIn(20) {
					n.tell(decided)
				}
			}
		}
		end.Target = n.target()
		n.landing = false
		n.landingsStopped = end.Stop != nil
		n.tell(end)
	})
	return nil
}

// await lets time pass until the next event.
func (n *night) await(wait Wait) error {
	hasAlarm := !wait.Until.IsZero()
	switch {
	case hasAlarm && !wait.Until.After(n.now):
		return fmt.Errorf("at %s it waits until %s, and so spins", n.now, wait.Until)
	case !hasAlarm && len(n.busy) == 0 && !n.landing && n.reviewer.running == 0:
		return fmt.Errorf("at %s it waits for nothing", n.now)
	case hasAlarm && (len(n.agenda) == 0 || wait.Until.Before(n.agenda[0].at)):
		n.now = wait.Until
		n.tell(TimePassed{})
		return nil
	}
	next := n.agenda[0]
	n.agenda = n.agenda[1:]
	if next.at.After(n.now) {
		n.now = next.at
	}
	next.do()
	return nil
}

// longestNight is far beyond any night of a world that has at most 16 items.
const longestNight = 10 * 24 * time.Hour

func (n *night) run() (err error) {
	for range n.chance.IntN(3) {
		n.plan(n.upTo(3*time.Hour), func() {
			n.answer()
			n.tell(Changed{})
		})
	}
	if n.oneIn(20) {
		n.plan(n.upTo(3*time.Hour), func() {
			n.stopped = true
			n.tell(Stopped{BySignal: true})
		})
	}
	for steps := 0; err == nil; steps++ {
		if steps > 100_000 || n.now.Sub(evening) > longestNight {
			return fmt.Errorf("it has not ended after %d steps and %s", steps, n.now.Sub(evening))
		}
		switch step := n.fleet.Next(n.now).(type) {
		case Start:
			err = n.start(step)
		case Land:
			err = n.startLanding()
		case Review:
			err = n.startReview(step)
		case Wait:
			err = n.await(step)
		case End:
			for _, mark := range step.Marks {
				n.marked[mark.ID] = true
			}
			return n.audit()
		}
	}
	return err
}

// mostDoubted bounds the starts that fail as in an outage: a day of the shortest
// probes that still count as having been let in.
const mostDoubted = int(24 * time.Hour / probeProof)

// audit holds the morning to what docs/fleet.md promises.
func (n *night) audit() error {
	if len(n.busy) > 0 || n.landing {
		return fmt.Errorf("it ended with %d attempts running, or a landing", len(n.busy))
	}
	for _, t := range n.tasks {
		// A conflict uses no attempt if the target has moved, which each landed item does once.
		most := n.rules.AttemptsEach()*(1+t.free) + t.free + t.doubted
		if t.character == conflicts || t.character == movesTheTarget || t.character == unlucky {
			most += n.commits
		}
		most = min(most, n.rules.AttemptsEach()+10+t.doubted)
		if t.starts > most || t.doubted > mostDoubted {
			return fmt.Errorf("%+v was started too often", *t)
		}
		if n.stopped || !n.rules.Loop {
			continue
		}
		failed := slices.Contains(n.fleet.Failed(), t.id)
		excused := n.landingsStopped || slices.Contains(n.fleet.Unreviewed(), t.id)
		switch {
		case t.ready() && !failed:
			return fmt.Errorf("%+v is ready, and has not failed", *t)
		case t.ready() && !n.marked[t.id] && t.character != losesItsLease && t.character != unlucky:
			return fmt.Errorf("%+v has failed, and the report will not say so", *t)
		case t.parked && !n.marked[t.id]:
			return fmt.Errorf("%+v is parked, and the report will not say so", *t)
		case n.rules.Lands && t.finished && !t.landed && !excused:
			return fmt.Errorf("%+v is finished, and was not landed", *t)
		}
	}
	return n.reviewer.audit(n)
}

func TestEveryNightEndsWithBoundedStarts(t *testing.T) {
	const nights = 5000
	var starts, landed, stopped, faults int
	for seed := range uint64(nights) {
		w := newWorld(seed)
		n := &night{world: w, fleet: New(w.rules, evening), reviewer: newReviewer(w), now: evening, busy: map[int]bool{}, marked: map[string]bool{}}
		if err := n.run(); err != nil {
			t.Errorf("seed %d, %+v: %v", seed, w.rules, err)
			faults++
		}
		if faults == 5 {
			t.FailNow()
		}
		for _, task := range w.tasks {
			starts += task.starts
			if task.landed {
				landed++
			}
		}
		if n.stopped {
			stopped++
		}
	}
	t.Logf("%d nights: %d starts, %d landed, %d stopped early", nights, starts, landed, stopped)
	if landed < nights || stopped == 0 || stopped > nights/2 {
		t.Error("the nights are too much alike to prove anything")
	}
}
