// Package awake measures time without the spans in which this process could not run, as while a
// laptop sleeps. No clock of the system does that everywhere: Go's monotonic one counts sleep on
// Windows, and a suspended process or virtual machine on any system.
package awake

import (
	"context"
	"sync"
	"time"
)

const (
	// lookEvery is how often a Clock looks at the time. A gap of over longestGap between two looks is sleep.
	lookEvery  = 250 * time.Millisecond
	longestGap = time.Second
)

// A Clock notices sleep from its start until its Stop. It is safe for concurrent use.
type Clock struct {
	now  func() time.Time
	stop context.CancelFunc

	mu sync.Mutex
	// seen is the time of the last look.
	seen time.Time
	naps []nap
}

// A nap is a span that does not count. It ends before it begins if the time was set back.
type nap struct{ from, to time.Time }

// Start starts a clock.
func Start() *Clock {
	c := &Clock{now: func() time.Time { return time.Now().Round(0) }} // files' times have no monotonic reading either
	c.seen = c.now()
	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.Background())
	go func() {
		for ctx.Err() == nil {
			time.Sleep(lookEvery)
			c.look()
		}
	}()
	return c
}

// Stop frees the clock.
func (c *Clock) Stop() { c.stop() }

func (c *Clock) look() (now time.Time, naps []nap) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now = c.now()
	if gap := now.Sub(c.seen); gap > longestGap || gap < 0 {
		c.naps = append(c.naps, nap{from: c.seen, to: now})
	}
	c.seen = now
	return now, c.naps
}

// Since is [time.Since], less the sleep in that time.
func (c *Clock) Since(t time.Time) time.Duration {
	now, naps := c.look()
	elapsed := now.Sub(t)
	for _, n := range naps {
		if !t.After(n.from) {
			elapsed -= n.to.Sub(n.from)
		} else if t.Before(n.to) {
			elapsed -= n.to.Sub(t)
		}
	}
	return elapsed
}

// WithTimeout is [context.WithTimeoutCause] for a limit that sleep does not use up.
func WithTimeout(ctx context.Context, limit time.Duration, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	clock := Start()
	began := time.Now()
	go func() {
		defer clock.Stop()
		for left := limit; left > 0; left = limit - clock.Since(began) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(left):
			}
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(context.Canceled) }
}
