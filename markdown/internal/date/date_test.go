package date

import (
	"strings"
	"testing"
	"time"
)

func TestDates(t *testing.T) {
	noon := time.Date(2026, time.October, 19, 12, 0, 0, 0, time.UTC)
	for want, spellings := range map[time.Time][]string{
		noon: {
			"2026-10-19T14:00:00+02:00", "2026-10-19 12:00", "2026-10-19T12:00", "2026-10-19t12:00:00.000z", "2026-10-19 12:00:00 UTC",
			"2026-10-19 07:00:00 -0500", "Mon, 19 Oct 2026 12:00:00 GMT", "Mon Oct 19 14:00:00 2026 +0200", "Mon Oct 19 12:00:00 UTC 2026",
			"October 19th, 2026 at 12:00 pm", "10/19/2026 12:00:00 PM", "20261019T120000Z", "2026-10-19 12:00:00 +0000 UTC",
		},
		noon.Truncate(24 * time.Hour): {
			"2026-10-19", "2026/10/19", "19.10.2026", "19/10/2026", "10/19/2026", "19 October 2026", "Oct. 19, 2026", "19-Oct-2026", "20261019",
			"Monday, October 19, 2026",
		},
	} {
		for _, s := range spellings {
			if got, err := Parse(s); err != nil || !got.Equal(want) {
				t.Errorf("%q is %v, %v", s, got, err)
			}
		}
	}
}

func TestADateIsNeverGuessed(t *testing.T) {
	for value, want := range map[string]string{
		"03/04/2026":       "ambiguous",
		"19/10/26":         "ambiguous",
		"2026-02-30":       "not a date",
		"2026-10-19 25:00": "not a date",
		"soon":             "not a date",
	} {
		if _, err := Parse(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", value, err, want)
		}
	}
}
