package policy

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pullwork/selection"
)

var evening = time.Date(2026, 10, 19, 22, 0, 0, 0, time.UTC)

// A scripted is a run with one job, whose events a test spells out.
type scripted struct {
	*Fleet
	t   *testing.T
	now time.Time
}

func script(t *testing.T, rules Rules) *scripted {
	rules.Jobs = 1
	return &scripted{New(rules, evening), t, evening}
}

func landing() Rules { return Rules{Loop: true, Lands: true} }

// nextStart lets time pass, and landings find nothing, until the run makes a pass.
func (s *scripted) nextStart() Start {
	s.t.Helper()
	for {
		switch step := s.Next(s.now).(type) {
		case Start:
			return step
		case Land:
			s.Tell(s.now, LandingEnded{})
		case Wait:
			s.now = step.Until
			s.Tell(s.now, TimePassed{})
		case End:
			s.t.Fatal("the run ended")
		}
	}
}

// try starts an item as soon as the terms allow it, and ends it a second later.
func (s *scripted) try(id string, end AttemptEnded) []Decision {
	s.t.Helper()
	for !s.nextStart().Terms.Allow(id, nil, "") {
		s.Tell(s.now, FoundNothing{Exhausted: true})
	}
	s.Tell(s.now, Took{ID: id})
	s.now = s.now.Add(time.Second)
	return s.Tell(s.now, end)
}

func first[D Decision](decisions []Decision) (found D, ok bool) {
	for _, decision := range decisions {
		if d, ok := decision.(D); ok {
			return d, true
		}
	}
	return found, false
}

func has[D Decision](decisions []Decision) bool {
	_, ok := first[D](decisions)
	return ok
}

var (
	crash    = AttemptEnded{Failure: "exit 1"}
	keptOut  = AttemptEnded{Failure: "exit 1", Unchanged: true, Limit: true}
	cutShort = AttemptEnded{Failure: "exit 1", Limit: true}
	success  = AttemptEnded{Outcome: Finished}
)

// repeatUntil takes a step again and again, until that leads to a decision of type D.
func repeatUntil[D Decision](t *testing.T, step func() []Decision) {
	t.Helper()
	for range 200 {
		if has[D](step()) {
			return
		}
	}
	t.Fatalf("no %T after 200 steps", *new(D))
}

func TestAnItemIsGivenUpAfterItsAttempts(t *testing.T) {
	for name, test := range map[string]struct {
		failure AttemptEnded
		starts  int
	}{"a crash": {crash, 3}, "work that a limit cuts short": {cutShort, 8}} {
		s := script(t, landing())
		repeatUntil[GiveUp](t, func() []Decision { return s.try("a", test.failure) })
		if s.Starts("a") != test.starts || !slices.Equal(s.Failed(), []string{"a"}) {
			t.Errorf("%s: given up after %d starts, want %d; failed: %v", name, s.Starts("a"), test.starts, s.Failed())
		}
	}
}

func TestAQuestionAndABlockerUseNoAttempt(t *testing.T) {
	for _, outcome := range []Outcome{Asked, Blocked} {
		s := script(t, Rules{Loop: true, Attempts: 1})
		if decisions := s.try("a", AttemptEnded{Outcome: outcome}); len(decisions) > 0 || len(s.Failed()) > 0 {
			t.Errorf("outcome %d: decided %v; failed: %v", outcome, decisions, s.Failed())
		}
		terms := s.nextStart().Terms
		if !terms.Allow("a", nil, "") || terms.Retake("a") != (outcome == Blocked) {
			t.Errorf("outcome %d: the terms are %+v", outcome, terms)
		}
	}
}

func TestWhichReturnsUseAnAttempt(t *testing.T) {
	for _, test := range []struct {
		reason  selection.ReturnReason
		onto    string
		givenUp bool
	}{
		{selection.CheckFailed, "moved", true},
		{selection.Uncommitted, "moved", true},
		{selection.Conflicted, "", true},
		{selection.Conflicted, "moved", false},
		{selection.Rejected, "", false},
	} {
		s := script(t, Rules{Loop: true, Lands: true, Attempts: 1})
		s.try("a", success)
		givenUp := has[GiveUp](s.Tell(s.now, Decided{ID: "a", Returned: test.reason, Onto: test.onto}))
		offered := s.nextStart().Terms.Allow("a", &selection.Return{Feedback: selection.Feedback{Reason: test.reason}}, test.onto)
		if givenUp != test.givenUp || offered == givenUp {
			t.Errorf("%+v: given up %t, offered %t", test, givenUp, offered)
		}
	}
}

func TestALimitPausesTheRunAndUsesNoAttempt(t *testing.T) {
	s := script(t, landing())
	var pauses []time.Duration
	for _, id := range slices.Repeat([]string{"a", "b", "c"}, 4) {
		decisions := s.try(id, keptOut)
		pause, _ := first[Pause](decisions)
		pauses = append(pauses, pause.For/time.Second)
		if has[Abort](decisions) || has[GiveUp](decisions) {
			t.Fatalf("after %v: %+v", pauses, decisions)
		}
	}
	if want := []time.Duration{0, 0, 10, 20, 40, 80, 160, 320, 640, 900, 900, 900}; !slices.Equal(pauses, want) {
		t.Errorf("pauses = %d, want %d", pauses, want)
	}
	paused := s.now
	if decisions := s.try("a", success); !reflect.DeepEqual(decisions, []Decision{Resume{AgentsWork: true}}) {
		t.Errorf("after the limit: %+v", decisions)
	}
	if waited := s.now.Sub(paused); waited < longestProbe {
		t.Errorf("a job started %s into the pause", waited)
	}
	before := s.Starts("b")
	repeatUntil[GiveUp](t, func() []Decision { return s.try("b", crash) })
	if left := s.Starts("b") - before; left != 3 {
		t.Errorf("b had %d attempts left", left)
	}
}

func TestALimitThatNeverEndsEndsTheRun(t *testing.T) {
	s := script(t, landing())
	ids := []string{"a", "b", "c"}
	repeatUntil[Abort](t, func() []Decision {
		ids = append(ids[1:], ids[0])
		return s.try(ids[0], keptOut)
	})
	if took := s.now.Sub(evening); took < 12*time.Hour || took > 13*time.Hour {
		t.Errorf("it ended after %s", took)
	}
}

func TestThreeFailedSetUpsEndALoop(t *testing.T) {
	s := script(t, landing())
	for n, id := range []string{"a", "b", "c"} {
		abort, aborted := first[Abort](s.try(id, AttemptEnded{Outcome: SetupFailed, Failure: "exit 1"}))
		if aborted != (n == 2) || aborted && abort.Cause != SetupBroken {
			t.Errorf("after %d: aborted %t, %+v", n+1, aborted, abort)
		}
	}
	if step := s.Next(s.now); !reflect.DeepEqual(step, End{}) {
		t.Errorf("then: %#v", step)
	}
}

func TestARemoteIsAwaitedOnlyOnceItHasAnswered(t *testing.T) {
	down := PassFailed{Unreachable: true}
	s := script(t, landing())
	s.nextStart()
	if !has[Abort](s.Tell(s.now, down)) {
		t.Error("the run waits for a remote that has never answered")
	}

	s = script(t, landing())
	s.try("a", success)
	repeatUntil[Abort](t, func() []Decision {
		s.nextStart()
		return s.Tell(s.now, down)
	})
	if waited := s.now.Sub(evening); waited < 30*time.Minute || waited > 31*time.Minute {
		t.Errorf("it waited %s", waited)
	}
}

func TestWhenARunNeedsAPerson(t *testing.T) {
	for facts, want := range map[RunFacts]RunNeed{
		{WorkLeft: true}:                                   WasKilled,
		{WorkLeft: true, Alive: true}:                      NoNeed,
		{WorkLeft: true, Alive: true, Troubled: true}:      IsPaused,
		{WorkLeft: true, Troubled: true}:                   GaveUp,
		{Troubled: true}:                                   NoNeed,
		{Landing: true}:                                    NoNeed,
		{Landing: true, WorkLeft: true}:                    LandingStopped,
		{Landing: true, TargetBroken: true}:                LandingStopped,
		{Landing: true, WorkLeft: true, TargetMoved: true}: NoNeed,
	} {
		if got := facts.Need(); got != want {
			t.Errorf("%+v: need %d, want %d", facts, got, want)
		}
	}
}
