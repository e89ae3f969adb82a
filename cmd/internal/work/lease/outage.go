package lease

import "time"

const (
	// retryPause keeps a failing renewal from hammering a claims remote, and mirrorPause a board's server.
	retryPause  = 5 * time.Second
	mirrorPause = 20 * time.Second
	// longestTry is more than a failing renewal and its pause take. A longer time between two failures was spent asleep.
	longestTry = 2 * time.Minute
	// wakingPatience is how long a machine that has slept may take to get its network back.
	wakingPatience = 30 * time.Minute
)

// An outage is a keeper's failures in a row. Its times are by the workspace's clock.
type outage struct {
	failedAt time.Time
	pause    time.Duration
	// paused is failedAt by the system's clock, since the workspace's may stand still.
	paused time.Time
	// excusedUntil is how long the lease is kept without a renewal, since the machine has slept.
	excusedUntil time.Time
}

// fail notes a failure. A keeper that was awake all along would have had its first before due.
func (o *outage) fail(now, due time.Time, pause time.Duration) {
	slept := now.Sub(o.failedAt) > longestTry
	if o.failedAt.IsZero() {
		slept = now.After(due)
	}
	if slept {
		o.excusedUntil = now.Add(wakingPatience)
	}
	o.failedAt = now
	o.pause = pause
	o.paused = time.Now()
}

// rests reports whether it is too soon for another try.
func (o *outage) rests(now time.Time) bool {
	return now.Sub(o.failedAt) < o.pause && time.Since(o.paused) < o.pause
}
