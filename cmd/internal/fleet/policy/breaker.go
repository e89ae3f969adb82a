package policy

import (
	"slices"
	"time"
)

const (
	// tripAfter is how many failures in a row, each with nothing changed, pause the run.
	tripAfter = 3
	// The first probe comes after firstProbe, and each later one twice as late, up to longestProbe.
	firstProbe   = 10 * time.Second
	longestProbe = 15 * time.Minute
	// A probe that has run for probeProof has been let in, so the others need not wait for its end.
	probeProof = 2 * time.Minute
	// loneProbes is how many probes may fail before the failures count against the items.
	// It applies only when too few items have failed to show that all agents do.
	loneProbes = 2
	// longestPauseOfRun ends even a run that waits for a usage limit.
	longestPauseOfRun = 12 * time.Hour
)

// A breaker pauses a run whose agents fail without changing anything, as they do at a
// usage limit or when a login is lost. One job then probes: it starts an agent to see
// whether that is let in. The zero value is not paused.
type breaker struct {
	// items are those that have failed so in a row, and failures how often they have.
	items    []string
	failures int
	// since is when the pause began, and zero if there is none.
	since time.Time
	// probes counts those that failed. probe is the item of the one that runs.
	probes int
	probe  string
	// probeAt is when the next may start or, while one runs, when it has proved itself.
	probeAt time.Time
}

func (b *breaker) paused() bool { return !b.since.IsZero() }

func (b *breaker) mayProbe(now time.Time) bool { return b.probe == "" && !now.Before(b.probeAt) }

func (b *breaker) startProbe(id string, now time.Time) {
	b.probe = id
	b.probeAt = now.Add(probeProof)
}

// withdraw forgets a probe that showed nothing about the agents.
func (b *breaker) withdraw(id string, now time.Time) {
	if b.probe == id {
		b.probe = ""
		b.probeAt = now.Add(firstProbe)
	}
}

// fail notes a failure that changed nothing. It reports whether that counts as one more
// in a row, and the pause that it begins. Those that were under way when a pause began say
// nothing new, and neither does one item's failing again while others are at work.
func (b *breaker) fail(e ending, now time.Time) (counts bool, pause time.Duration) {
	sureToLast := e.ResetIsExact && e.ResetsAt.After(now)
	repeat := slices.Contains(b.items, e.id)
	if !repeat {
		b.items = append(b.items, e.id)
	}
	switch {
	case b.probe == e.id:
		b.probe = ""
		b.probes++
	case b.paused(), repeat && !e.alone && !sureToLast:
		return false, 0
	default:
		b.failures++
		if b.failures < tripAfter && !sureToLast {
			return true, 0
		}
		b.since = now
	}
	pause = probePause(b.probes, e.ResetsAt, now)
	b.probeAt = now.Add(pause)
	return true, pause
}

// probePause is how long to wait once so many probes have failed. resetsAt may be zero.
func probePause(probes int, resetsAt, now time.Time) time.Duration {
	return max(min(firstProbe<<min(probes, 10), longestProbe), resetsAt.Sub(now))
}
