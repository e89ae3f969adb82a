package report

import (
	"slices"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// shortestNight is how far back a report goes by default, at the least.
const shortestNight = 12 * time.Hour

// Since returns where a report begins that was asked to go back to text: a duration, a date,
// a time, or "" for the last night.
func Since(ws *workspace.Workspace, text string) (time.Time, error) {
	if text == "" {
		return LastNight(ws), nil
	}
	return parseSince(text, ws.Now())
}

// LastNight returns where a report begins by default. A run often starts more than 12 hours
// before somebody looks at it, so that may be further back.
func LastNight(ws *workspace.Workspace) time.Time {
	return backToTheRuns(ws.Now().Add(-shortestNight), timeline.Runs(ws.Repo, ws.Clock()()))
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
