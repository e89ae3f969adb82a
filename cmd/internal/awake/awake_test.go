package awake

import (
	"testing"
	"time"
)

func TestSleepDoesNotCount(t *testing.T) {
	start := time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)
	now := start
	c := &Clock{now: func() time.Time { return now }, seen: now}
	work := func(span time.Duration) {
		for range span / lookEvery {
			now = now.Add(lookEvery)
			c.look()
		}
	}
	work(time.Minute)
	beforeSleep := now
	work(10 * time.Second)
	inSleep := now.Add(time.Hour)
	now = now.Add(8 * time.Hour)
	if got := c.Since(start); got != 70*time.Second {
		t.Errorf("on waking, before its own next look, the clock has %v", got)
	}
	work(5 * time.Second)
	afterSleep := now
	work(2 * time.Second)
	for at, want := range map[time.Time]time.Duration{
		start: 77 * time.Second, beforeSleep: 17 * time.Second, inSleep: 7 * time.Second, afterSleep: 2 * time.Second,
	} {
		if got := c.Since(at); got != want {
			t.Errorf("since %v: %v, want %v", at, got, want)
		}
	}

	now = now.Add(-time.Hour)
	if got := c.Since(start); got != 77*time.Second {
		t.Errorf("once the time has been set back, the clock has %v", got)
	}
}
