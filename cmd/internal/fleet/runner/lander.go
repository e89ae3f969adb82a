package runner

import (
	"context"
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/workspace"
)

// stopPause is how long a landing that cost a check and could not go on is not tried
// again, unless the target moves or more work is finished.
const stopPause = 10 * time.Minute

// A lander is the state of a run's landings. Its zero value never lands.
type lander struct {
	done         chan landed
	decided      chan land.Entry
	running, due bool
	// stop is what ended the last landing early, at stoppedAt and with the target at target.
	stop      *api.Error
	stoppedAt time.Time
	target    string
	outage    backoff
	// contested are the files that have had a conflict.
	contested []string
	// following has what was last said of each item's open pull request. poll is when they
	// are asked about again: less often, the longer nothing has happened.
	following map[string]string
	poll      backoff
}

type landed struct {
	result *land.Result
	err    error
}

// look asks for a landing, in case there is something to land.
func (l *lander) look() {
	costly := l.stop != nil && l.stop.Reason != api.ReasonTargetDirty && time.Since(l.stoppedAt) < stopPause
	l.due = l.due || !costly && len(l.following) == 0
}

// news returns the entries less those for pull requests that are as they were.
func (l *lander) news(entries []land.Entry, now time.Time) []land.Entry {
	before := l.following
	l.following = map[string]string{}
	entries = slices.DeleteFunc(entries, func(e land.Entry) bool {
		if e.Outcome == land.InReview {
			l.following[e.ID] = e.Message
		}
		return e.Outcome == land.InReview && before[e.ID] == e.Message
	})
	if len(l.following) == 0 || !maps.Equal(before, l.following) {
		l.poll = backoff{}
	}
	if len(l.following) > 0 {
		l.poll.extend(now)
	}
	return entries
}

func (l *lander) sawTarget(sha string) { l.due = l.due || l.stop != nil && sha != l.target }

func (f *fleet) startLanding(ctx context.Context) {
	l := &f.lander
	retry := !l.outage.retryAt.IsZero() || !l.poll.retryAt.IsZero() && !time.Now().Before(l.poll.retryAt)
	if f.Land == nil || l.running || !l.due && !retry || time.Now().Before(l.outage.retryAt) {
		return
	}
	l.running = true
	l.due = false
	l.outage.retryAt = time.Time{}
	l.poll.retryAt = time.Time{}
	f.count(func(s *Status) { s.LandingSince = time.Now() })
	req := *f.Land
	req.Fleet = true
	req.Decided = func(e land.Entry) { l.decided <- e }
	go func() {
		var end landed
		end.err = f.with(func(ws *workspace.Workspace) (err error) {
			end.result, err = land.Land(ctx, ws, req)
			return err
		})
		l.done <- end
	}()
}

func (f *fleet) endLanding(ctx context.Context, end landed) {
	l := &f.lander
	now := time.Now()
	f.count(func(s *Status) { s.LandingSince = time.Time{} })
	l.running = false
	if end.result == nil {
		if ctx.Err() == nil {
			f.abort(api.AsError(end.err))
		}
		return
	}
	r := end.result
	before := l.stop
	l.stop = nil
	l.stoppedAt = now
	l.target = r.TargetSHA
	if r.Verdict == api.NotVerified && ctx.Err() == nil {
		l.stop = r.Error
	}
	if l.stop != nil && l.stop.Unreachable() && (l.outage.since.IsZero() || now.Sub(l.outage.since) < f.patience()) {
		l.outage.extend(now)
	} else {
		l.outage = backoff{}
	}
	r.Items = l.news(r.Items, now)
	if l.poll.retryAt.Before(l.outage.retryAt) {
		l.poll.retryAt = time.Time{}
	}
	for _, e := range r.Items {
		if e.Outcome == land.InReview {
			f.decided(ctx, e)
		}
	}
	f.Observer.Warned(r.Warnings)
	if l.stop != nil && (before == nil || before.Reason != l.stop.Reason) {
		f.Observer.Note("not landed", l.stop.Error())
	}
	waiting := func(e land.Entry) bool { return e.Outcome == land.Waiting }
	moved := slices.ContainsFunc(r.Items, func(e land.Entry) bool { return !waiting(e) })
	l.due = l.due || moved && slices.ContainsFunc(r.Items, waiting) && l.stop == nil
}

// decided takes in an item that has landed, been returned or gone into review.
func (f *fleet) decided(ctx context.Context, e land.Entry) {
	f.Observer.Decided(e)
	f.report.Landings = append(f.report.Landings, e)
	f.count(func(s *Status) {
		if e.Outcome.Returned() {
			s.Returned++
		} else if e.Outcome == land.Landed {
			s.Landed++
		}
	})
	if l := &f.lander; e.Outcome == land.Conflict {
		l.contested = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.contested, e.Files))))
	}
	if f.tally.landed(e) {
		f.giveUp(ctx, e.ID)
	}
}
