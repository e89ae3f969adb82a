package report

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/chronicle"
)

const (
	// shortestNight is how far back a report goes by default, at the least.
	shortestNight = 12 * time.Hour
	// oldestNight is how far back it looks for the last landing.
	oldestNight = 30 * 24 * time.Hour
)

// Since returns where a report begins that was asked to go back to text: a duration, a date,
// a time, or "" for the last night.
func Since(ctx context.Context, ws *workspace.Workspace, text string) (time.Time, error) {
	if text == "" {
		return LastNight(ctx, ws), nil
	}
	return parseSince(text, ws.Now())
}

// LastNight returns where a report begins by default: 12 hours before the last landing, which every
// clone can see, or further back for this clone's runs. So it does not matter how late the report is read.
func LastNight(ctx context.Context, ws *workspace.Workspace) time.Time {
	since := nightsEnd(ctx, ws).Add(-shortestNight)
	return backToTheRuns(since, timeline.Runs(ws.Repo, ws.Clock()()))
}

// nightsEnd is the time of the last landing, or now if none is known. The report itself says why a target cannot be read.
func nightsEnd(ctx context.Context, ws *workspace.Workspace) time.Time {
	now := ws.Now()
	target, err := ws.Target(ctx)
	if err != nil || target.SHA == "" {
		return now
	}
	last, err := chronicle.LastLanding(ctx, ws.Repo, target.SHA, now.Add(-oldestNight))
	if err != nil || last.IsZero() || last.After(now) {
		return now
	}
	return last
}

// backToTheRuns moves since back, so that it cuts no run in two, and has the last run after it.
// A run that found nothing to do does not count, so a nightly one does not hide the one before.
func backToTheRuns(since time.Time, runs []timeline.Span) time.Time {
	isLast := true
	for _, run := range slices.Backward(runs) {
		if run.Idle {
			continue
		}
		counts := isLast || !run.To.Before(since)
		if counts && run.From.Before(since) {
			since = run.From.Truncate(time.Second)
		}
		isLast = false
	}
	return since
}

func parseSince(text string, now time.Time) (time.Time, error) {
	span, err := config.ParseDuration(text)
	if err == nil && span >= 0 {
		return now.Add(-span), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	return now, api.Usage("--since "+text+" is not a duration or a date", "write it as 12h, 2d, 2026-10-19 or 2026-10-19T18:00:00Z")
}
