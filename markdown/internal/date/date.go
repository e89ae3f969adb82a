// Package date reads dates and times as people and their tools write them.
package date

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"pullwork/markdown/internal/wording"
)

var patterns = sync.OnceValue(func() (p struct{ numeric, ordinal, clock *regexp.Regexp }) {
	p.numeric = regexp.MustCompile(`^(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})$`)
	p.ordinal = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b`)
	p.clock = regexp.MustCompile(`(?:T| AT | )(\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?) ?([AP]M)? ?(Z|UTC|GMT)? ?([-+]\d\d(?::?\d\d)?)?( \d{4}(?: [-+]\d{4})?)?(?: UTC)?$`)
	return p
})

// Parse reads the usual spellings of a date or a time. With no zone it is UTC.
func Parse(value string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, value); err == nil {
		return t.UTC(), nil
	}
	bad := fmt.Errorf("%q is not a date; write it as 2026-10-19 or 2026-10-19T09:00:00Z", wording.Shorten(value))
	if len(value) > 64 {
		return time.Time{}, bad
	}
	day := strings.Join(strings.Fields(strings.ToUpper(strings.ReplaceAll(value, ",", " "))), " ")
	if t, err := time.Parse("20060102T150405Z0700", day); err == nil {
		return t.UTC(), nil
	}
	var sinceMidnight time.Duration
	if m := patterns().clock.FindStringSubmatch(day); m != nil {
		// git and date(1) put the year, and git the zone, after the time.
		year, lateZone, _ := strings.Cut(strings.TrimSpace(m[5]), " ")
		day = strings.TrimSpace(strings.TrimSuffix(day, m[0]) + " " + year)
		clock, ok := parseAny(m[1]+m[2], "15:04", "15:04:05", "3:04PM", "3:04:05PM")
		zone, zoneOK := parseAny(m[4]+lateZone, "", "-07:00", "-0700", "-07")
		if !ok || !zoneOK {
			return time.Time{}, bad
		}
		_, offset := zone.Zone()
		sinceMidnight = clock.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)) - time.Duration(offset)*time.Second
	}
	if m := patterns().numeric.FindStringSubmatch(day); m != nil {
		first, _ := strconv.Atoi(m[1])
		second, _ := strconv.Atoi(m[2])
		eitherIsTheMonth := first <= 12 && second <= 12 && first != second
		switch {
		case len(m[1]) == 4:
			day = m[1] + "-" + m[2] + "-" + m[3]
		case len(m[3]) != 4 || eitherIsTheMonth:
			return time.Time{}, fmt.Errorf("the date %q is ambiguous: its day, month and year can be read in more than one order; write it as YYYY-MM-DD", value)
		case first > 12:
			day = m[3] + "-" + m[2] + "-" + m[1]
		default:
			day = m[3] + "-" + m[1] + "-" + m[2]
		}
	} else {
		day = strings.NewReplacer("-", " ", ".", "", "SEPT ", "SEP ").Replace(patterns().ordinal.ReplaceAllString(day, "$1"))
		if weekday, rest, ok := strings.Cut(day, " "); ok {
			if _, ok := parseAny(weekday, "Mon", "Monday"); ok {
				day = rest
			}
		}
	}
	t, ok := parseAny(day, "2006-1-2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2")
	if !ok {
		return time.Time{}, bad
	}
	return t.Add(sinceMidnight), nil
}

func parseAny(value string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, value); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// LooksISO reports whether s starts as 2026-10-19 does.
func LooksISO(s string) bool {
	if len(s) < len(time.DateOnly) {
		return false
	}
	hasDashes := s[4] == '-' && s[7] == '-'
	return hasDashes && wording.IsDigits(s[:4]) && wording.IsDigits(s[8:10])
}
