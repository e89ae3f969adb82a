package watch

import (
	"maps"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// A differ turns a series of snapshots into events.
type differ struct {
	last *backlog.Snapshot
	// leases are as the events so far have described them.
	leases map[string]holding
	events []Event
}

type holding struct {
	id, actor string
	expiresAt time.Time
	expired   bool
}

func leaseOf(mark backlog.LeaseMark) holding {
	return holding{id: mark.ID, actor: mark.ClaimedBy, expiresAt: mark.ExpiresAt, expired: mark.Swept}
}

// advance returns the events that lead to next. If the journal was ahead of the
// leases, another snapshot is needed to be sure of them.
func (d *differ) advance(next *backlog.Snapshot) (events []Event, again bool) {
	if d.last == nil {
		d.last = next
		d.leases = map[string]holding{}
		for path, mark := range next.Leases {
			d.leases[path] = leaseOf(mark)
		}
	}
	last := d.last
	d.last = next
	d.events = nil
	if last.TargetSHA != next.TargetSHA || last.TargetRef != next.TargetRef {
		d.add(Event{Event: TargetMoved, Ref: next.TargetRef, SHA: next.TargetSHA})
	}
	later, restated := d.comparePages(last, next)

	journaled := map[string]bool{}
	for _, entry := range next.Journal {
		if d.replay(entry) {
			journaled[entry.Path] = true
		}
	}
	for _, path := range union(d.leases, next.Leases) {
		if journaled[path] {
			mark := next.Leases[path]
			known := d.leases[path]
			again = again || mark.ClaimedBy != known.actor || !mark.ExpiresAt.Equal(known.expiresAt)
		} else {
			d.compareLease(path, next)
		}
		if known, ok := d.leases[path]; ok && !next.At.Before(known.expiresAt) {
			d.expire(path)
		}
	}
	for _, event := range later {
		d.add(event)
	}
	if len(d.events) == 0 && (restated || last.Settings != next.Settings) {
		d.add(Event{Event: Changed})
	}
	return d.events, again
}

func (d *differ) add(event Event) {
	event.At = d.last.At
	d.events = append(d.events, event)
}

// comparePages adds the events about pages. It returns those about questions,
// returns and readiness, which follow their causes, and whether any item's class changed.
func (d *differ) comparePages(last, next *backlog.Snapshot) (later []Event, restated bool) {
	var changed []Event
	for path, was := range last.Pages {
		if _, still := next.Pages[path]; !still {
			changed = append(changed, Event{Event: PageRemoved, Path: path, ID: was.ID})
		}
	}
	for path, now := range next.Pages {
		was, known := last.Pages[path]
		if !known || was.Revision != now.Revision {
			changed = append(changed, Event{Event: PageChanged, Path: path, ID: now.ID})
		}
		if now.Returned.Tag != "" && now.Returned != was.Returned {
			later = append(later, Event{Event: Returned, Path: path, ID: now.ID, Actor: now.Returned.Actor, Outcome: now.Returned.Reason})
		}
		if now.Asked.Tag != "" && now.Asked != was.Asked {
			later = append(later, Event{Event: Asked, Path: path, ID: now.ID, Actor: now.Asked.Actor})
		}
		if now.Open && !was.Open {
			later = append(later, Event{Event: Ready, Path: path, ID: now.ID})
		}
		restated = restated || was != now
	}
	byPath := func(a, b Event) int { return strings.Compare(a.Path, b.Path) }
	for _, event := range slices.SortedFunc(slices.Values(changed), byPath) {
		d.add(event)
	}
	slices.SortStableFunc(later, byPath)
	return later, restated
}

// replay applies a line of the journal, and reports whether it was about a lease.
func (d *differ) replay(entry api.Event) bool {
	known, held := d.leases[entry.Path]
	switch {
	case entry.Event == Claimed, entry.Event == Renewed, entry.Event == Superseded:
		d.grant(entry.Event, entry.Path, holding{id: entry.ID, actor: entry.Actor, expiresAt: entry.ExpiresAt})
	case entry.Event == Expired && held && known.actor == entry.Actor:
		d.expire(entry.Path)
	case held && (entry.Event == Released || selection.Status(entry.Event).Finished()):
		d.release(entry.Path, entry.Outcome)
	default:
		return false
	}
	return true
}

// compareLease reports what the journal does not: changes in other clones, and
// lease files that were removed.
func (d *differ) compareLease(path string, next *backlog.Snapshot) {
	known, held := d.leases[path]
	mark, holds := next.Leases[path]
	switch {
	case !holds && known.expired:
		delete(d.leases, path)
	case !holds:
		d.release(path, "")
	case mark.ClaimedBy != known.actor && mark.Superseded:
		d.grant(Superseded, path, leaseOf(mark))
	case !held || mark.ClaimedBy != known.actor:
		if held && mark.ClaimedAt.Before(known.expiresAt) {
			d.release(path, "")
		}
		d.grant(Claimed, path, leaseOf(mark))
	case !mark.ExpiresAt.Equal(known.expiresAt):
		d.grant(Renewed, path, leaseOf(mark))
	}
}

func (d *differ) grant(kind, path string, l holding) {
	event := Event{Event: kind, Path: path, ID: l.id, Actor: l.actor, ExpiresAt: l.expiresAt}
	if known, held := d.leases[path]; held && known.actor != l.actor {
		if kind == Superseded {
			event.Previous = known.actor
		} else {
			d.expire(path) // a claim replaces only a lapsed lease
		}
	}
	d.leases[path] = l
	d.add(event)
}

func (d *differ) release(path, outcome string) {
	d.add(Event{Event: Released, Path: path, ID: d.leases[path].id, Actor: d.leases[path].actor, Outcome: outcome})
	delete(d.leases, path)
}

func (d *differ) expire(path string) {
	if l := d.leases[path]; !l.expired {
		l.expired = true
		d.leases[path] = l
		d.add(Event{Event: Expired, Path: path, ID: l.id, Actor: l.actor, ExpiresAt: l.expiresAt})
	}
}

func union(known map[string]holding, marks map[string]backlog.LeaseMark) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(known)), maps.Keys(marks))
	slices.Sort(paths)
	return slices.Compact(paths)
}
