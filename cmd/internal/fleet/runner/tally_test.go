package runner

import (
	"slices"
	"testing"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
)

// A clocked is the tally of a run that lands, with the time.
type clocked struct {
	*tally
	now time.Time
}

func newClocked() *clocked {
	return &clocked{newTally(&Plan{Loop: true, Land: &land.Request{}}), time.Date(2026, 10, 19, 22, 0, 0, 0, time.UTC)}
}

// try starts an item as soon as that is allowed, and ends it a second later.
func (c *clocked) try(id string, e ending) verdict {
	if due := c.nextDue(); due.After(c.now) {
		c.now = due
	}
	c.start(&api.Selection{Items: []api.Selected{{Item: api.Item{ID: id}}}}, c.now)
	e.id, e.began, c.now = id, c.now, c.now.Add(time.Second)
	return c.end(e, c.now)
}

func crash() ending    { return ending{failed: true, why: "exit 1"} }
func keptOut() ending  { return ending{failed: true, why: "exit 1", unchanged: true, limit: true} }
func cutShort() ending { return ending{failed: true, why: "exit 1", limit: true} }

func TestAnItemIsGivenUpAfterItsAttempts(t *testing.T) {
	for name, test := range map[string]struct {
		failure ending
		starts  int
	}{"a crash": {crash(), 3}, "work that a limit cuts short": {cutShort(), 5}} {
		c, starts := newClocked(), 1
		for len(c.try("a", test.failure).givenUp) == 0 && starts < 20 {
			starts++
		}
		if starts != test.starts || !slices.Equal(c.failed(), []string{"a"}) {
			t.Errorf("%s: given up after %d starts, want %d; failed: %v", name, starts, test.starts, c.failed())
		}
	}
}

func TestALimitPausesTheRunAndUsesNoAttempt(t *testing.T) {
	c := newClocked()
	var pauses []time.Duration
	for _, id := range []string{"a", "b", "c", "a", "b", "c", "a", "b", "c", "a", "b", "c"} {
		v := c.try(id, keptOut())
		if pauses = append(pauses, v.pause/time.Second); v.tooMany || len(v.givenUp) > 0 {
			t.Fatalf("after %v: %+v", pauses, v)
		}
	}
	if want := []time.Duration{0, 0, 10, 20, 40, 80, 160, 320, 640, 900, 900, 900}; !slices.Equal(pauses, want) {
		t.Errorf("pauses = %d, want %d", pauses, want)
	}
	if c.mayStart(c.now) {
		t.Error("a job may start during the pause")
	}
	if v := c.try("a", ending{complete: true}); !v.resumed || c.items["b"].used != 0 {
		t.Errorf("after the limit: %+v, and b has used %d", v, c.items["b"].used)
	}
}

func TestALimitThatNeverEndsEndsTheRun(t *testing.T) {
	c := newClocked()
	began := c.now
	for n := range 200 {
		if c.try(string(rune('a'+n%3)), keptOut()).tooMany {
			break
		}
	}
	if took := c.now.Sub(began); took < longestOutageOfAgents || took > longestOutageOfAgents+time.Hour {
		t.Errorf("it ended after %s", took)
	}
}
