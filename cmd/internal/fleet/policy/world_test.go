package policy

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"pullwork/selection"
)

// A character is how the agents behave that work on an item.
type character int

const (
	honest character = iota
	// unlucky does any of the things below, by chance.
	unlucky
	crashes
	failsAtOnce
	failsTheCheck
	conflicts
	asks
	findsBlockers
	losesItsLease
	breaksSetUp
	// criesLimit meets a usage limit whenever it is started, after however long.
	criesLimit
	// The next three bring about what uses no attempt. The first also commits on the target, so that it conflicts.
	movesTheTarget
	answersItself
	rejectsItself
	// reopensItsPage is ready again as soon as it has landed.
	reopensItsPage
	// parksItself fails, and is never ready again.
	parksItself
	characters
)

// A task is an item of a simulated board.
type task struct {
	id        string
	character character
	blockers  []*task

	running, finished, asked, landed, parked bool
	back                                     *selection.Return
	returns                                  int

	starts int
	// free counts what the manual says uses no attempt, and doubted the failures that
	// the run cannot tell from an outage.
	free, doubted int
}

// A span is a time in which something is down.
type span struct{ from, to time.Time }

func (s span) covers(at time.Time) bool { return !at.Before(s.from) && at.Before(s.to) }

// A world is a board, its agents, its remote and a person, all by chance from one seed.
type world struct {
	chance *rand.Rand
	rules  Rules
	tasks  []*task
	// commits counts the moves of the target.
	commits int
	// limit keeps agents out, outage the remote, and broken makes the bare target fail.
	limit, outage, broken span
}

func newWorld(seed uint64) *world {
	w := &world{chance: rand.New(rand.NewPCG(seed, 0))}
	w.rules = Rules{Jobs: 1 + w.chance.IntN(6), Loop: true, Lands: !w.oneIn(4)}
	if w.oneIn(10) {
		w.rules = Rules{Jobs: 1}
	}
	if w.oneIn(3) {
		w.rules.Attempts = 1 + w.chance.IntN(4)
	}
	if w.oneIn(4) {
		w.rules.MaxFailures = 1 + w.chance.IntN(20)
	}
	if w.oneIn(5) {
		w.rules.Wait = w.upTo(time.Hour)
	}
	trouble := w.chance.IntN(5)
	for n := range w.chance.IntN(16) {
		t := &task{id: "t" + strconv.Itoa(n), character: honest}
		if w.chance.IntN(4) < trouble {
			t.character = character(w.chance.IntN(int(characters)))
		}
		if n > 0 && w.oneIn(2) {
			t.blockers = append(t.blockers, w.tasks[w.chance.IntN(n)])
		}
		w.tasks = append(w.tasks, t)
	}
	w.limit = w.sometimes(20 * time.Hour)
	w.outage = w.sometimes(time.Hour)
	w.broken = w.sometimes(time.Hour)
	return w
}

func (w *world) oneIn(n int) bool { return w.chance.IntN(n) == 0 }

// upTo is as often short as long, and never zero.
func (w *world) upTo(longest time.Duration) time.Duration {
	return time.Second + time.Duration(w.chance.Int64N(int64(longest)))>>w.chance.IntN(6)
}

func (w *world) sometimes(longest time.Duration) span {
	if !w.oneIn(5) {
		return span{}
	}
	from := evening.Add(w.upTo(time.Hour))
	return span{from, from.Add(w.upTo(longest))}
}

func (w *world) target() string { return strconv.Itoa(w.commits) }

func (t *task) ready() bool {
	taken := t.running || t.finished || t.asked || t.landed
	return !taken && !t.parked && !slices.ContainsFunc(t.blockers, func(blocker *task) bool { return !blocker.landed })
}

// pass returns the first task that the terms allow, or nil.
func (w *world) pass(start Start) *task {
	for _, terms := range []Terms{start.Terms.Without(start.Avoid), start.Terms} {
		for _, t := range w.tasks {
			wanted := terms.Only == "" || terms.Only == t.id
			if wanted && t.ready() && terms.Allow(t.id, t.back, w.target()) {
				return t
			}
		}
	}
	return nil
}

// withheld is what a pass that took nothing says of the ready tasks.
func (w *world) withheld() map[string]selection.ReturnReason {
	withheld := map[string]selection.ReturnReason{}
	for _, t := range w.tasks {
		switch {
		case !t.ready():
		case t.back != nil:
			withheld[t.id] = t.back.Reason
		default:
			withheld[t.id] = ""
		}
	}
	return withheld
}

// act is what the task's character does this time.
func (w *world) act(t *task) character {
	if t.character == unlucky {
		return character(w.chance.IntN(int(characters)))
	}
	return t.character
}

// attempt returns how an attempt ends that began then.
func (w *world) attempt(t *task, began time.Time) AttemptEnded {
	t.running = false
	act := w.act(t)
	switch {
	case act == breaksSetUp:
		t.doubted++
		return AttemptEnded{Outcome: SetupFailed, Failure: "the set-up failed"}
	case w.limit.covers(began), act == criesLimit:
		t.doubted++
		return AttemptEnded{Failure: "rate limit", Limit: true, Unchanged: act == criesLimit || !w.oneIn(20)}
	case act == failsAtOnce:
		t.doubted++
		return AttemptEnded{Failure: "exit 1", Unchanged: true}
	case act == crashes:
		return AttemptEnded{Failure: "exit 1"}
	case act == losesItsLease:
		return AttemptEnded{Outcome: Lost, Failure: "the lease has gone"}
	case act == asks:
		t.asked = true
		t.free++
		return AttemptEnded{Outcome: Asked}
	case act == answersItself, act == rejectsItself:
		t.free++
		t.sendBack(map[character]selection.ReturnReason{answersItself: selection.Answered, rejectsItself: selection.Rejected}[act])
		return AttemptEnded{Failure: "exit 0 without finishing it"}
	case act == parksItself:
		t.parked = true
		return AttemptEnded{Failure: "exit 0 without finishing it"}
	case act == movesTheTarget:
		w.commits++
	case act == findsBlockers:
		if other := w.tasks[w.chance.IntN(len(w.tasks))]; other != t && !other.landed {
			t.blockers = append(t.blockers, other)
			t.free++
			return AttemptEnded{Outcome: Blocked}
		}
	}
	t.finished = true
	return AttemptEnded{Outcome: Finished}
}

func (t *task) sendBack(reason selection.ReturnReason) {
	t.finished = false
	t.asked = false
	t.returns++
	t.back = &selection.Return{Feedback: selection.Feedback{Reason: reason}, Attempts: t.returns}
}

// land decides on one finished task.
func (w *world) land(t *task) Decided {
	decided := Decided{ID: t.id, Onto: w.target()}
	switch w.act(t) {
	case failsTheCheck:
		decided.Returned = selection.CheckFailed
	case conflicts, movesTheTarget:
		decided.Returned = selection.Conflicted
	case reopensItsPage:
		t.finished = false
		t.back = nil
		w.commits++
		return decided
	default:
		t.landed = true
		w.commits++
		return decided
	}
	t.sendBack(decided.Returned)
	return decided
}

// landingStop is what keeps a landing from going on at that time, or nil.
func (w *world) landingStop(now time.Time) *LandingStop {
	switch {
	case w.outage.covers(now):
		return &LandingStop{Reason: "unreachable", Unreachable: true}
	case w.broken.covers(now) && len(w.queue()) > 0:
		return &LandingStop{Reason: "broken"}
	}
	return nil
}

func (w *world) queue() []*task {
	return slices.DeleteFunc(slices.Clone(w.tasks), func(t *task) bool { return !t.finished || t.landed })
}

// answer has a person answer the first open question.
func (w *world) answer() {
	if at := slices.IndexFunc(w.tasks, func(t *task) bool { return t.asked }); at >= 0 {
		w.tasks[at].sendBack(selection.Answered)
	}
}
