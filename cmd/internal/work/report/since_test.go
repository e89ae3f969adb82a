package report

import (
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
)

func TestSinceIsADurationADateOrATime(t *testing.T) {
	for text, want := range map[string]time.Time{
		"90m":                       now.Add(-90 * time.Minute),
		"2d":                        now.Add(-48 * time.Hour),
		"2026-10-01":                time.Date(2026, 10, 1, 0, 0, 0, 0, time.Local),
		"2026-10-18T20:00:00+02:00": now.Add(-15 * time.Hour),
	} {
		got, err := parseSince(text, now)
		testkit.Must(t, err)
		testkit.Same(t, "since "+text, got, want)
	}
	for _, text := range []string{"yesterday", "-1h", "2026-13-01"} {
		_, err := parseSince(text, now)
		worktest.Refused(t, err, api.ReasonBadUsage)
	}
}

func hoursAgo(hours int) time.Time {
	return now.Add(-time.Duration(hours) * time.Hour)
}

func runOf(from, to int) timeline.Span {
	return timeline.Span{Kind: timeline.Run, From: hoursAgo(from), To: hoursAgo(to)}
}

func TestTheNightHasTheLastRunAndCutsNoneInTwo(t *testing.T) {
	idle := runOf(15, 15)
	idle.Idle = true
	for name, c := range map[string]struct {
		runs []timeline.Span
		want int
	}{
		"no run":                          {nil, 12},
		"a run within the hours":          {[]timeline.Span{runOf(40, 30), runOf(8, 2)}, 12},
		"a run that began before them":    {[]timeline.Span{runOf(40, 30), runOf(15, 2)}, 15},
		"and one beside it":               {[]timeline.Span{runOf(18, 14), runOf(15, 2), runOf(1, 0)}, 18},
		"a run before the weekend":        {[]timeline.Span{runOf(90, 85), runOf(63, 60)}, 63},
		"and one with nothing to do":      {[]timeline.Span{runOf(63, 60), idle}, 63},
		"a long run before a shorter one": {[]timeline.Span{runOf(20, 1), runOf(19, 18)}, 20},
	} {
		testkit.Same(t, name, backToTheRuns(hoursAgo(12), c.runs), hoursAgo(c.want))
	}
}
