package runner

import (
	"context"
	"time"

	"pullwork/cmd/internal/work/api"
)

// A backoff spaces out the tries of something that keeps giving the same answer, such
// as a remote that is down. Its zero value has had no try.
type backoff struct {
	since, retryAt time.Time
}

// longestOutage is how long a run that lands, or an attempt of one that waits, outlasts an outage.
const longestOutage = 30 * time.Minute

// extend notes another try, and returns how long to wait: longer, the longer this has gone on.
func (b *backoff) extend(now time.Time) time.Duration {
	if b.since.IsZero() {
		b.since = now
	}
	pause := min(max(time.Second, now.Sub(b.since)/2), 30*time.Second)
	b.retryAt = now.Add(pause)
	return pause
}

// patience is how long the run outlasts an outage. It is zero for one that does not wait.
func (f *fleet) patience() time.Duration {
	if f.Land != nil {
		return max(f.Wait, longestOutage)
	}
	return f.Wait
}

// outlast reports whether a pass failed in a way that the run is to wait out. A remote
// that has never answered is more likely misnamed than down.
func (f *fleet) outlast(unreachable bool, message string) bool {
	now := time.Now()
	first := f.outage.since.IsZero()
	answered := f.report.Last != nil || len(f.report.Items) > 0 || f.working()
	if !unreachable || !answered || f.patience() == 0 || !first && now.Sub(f.outage.since) >= f.patience() {
		f.outage = backoff{}
		return false
	}
	f.outage.extend(now)
	if first {
		f.Observer.Note("waiting", message)
	}
	return true
}

// outlast tries again while a remote does not answer, in a run that waits for such things.
func (a *attempt) outlast(run context.Context, do func() error) error {
	var down backoff
	for {
		err := do()
		if err == nil || !api.AsError(err).Unreachable() {
			return err
		}
		pause := down.extend(time.Now())
		if time.Since(down.since) >= min(a.fleet.patience(), longestOutage) {
			return err
		}
		select {
		case <-run.Done():
			return err
		case <-time.After(pause):
		}
	}
}
