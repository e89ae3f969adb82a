package agents

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A reset is when a client's error said that its limit ends.
type reset struct {
	// at is set if the error gave a time as data. Otherwise words is its message, which came at heard.
	at    time.Time
	words string
	heard time.Time
}

// ResetsAt returns when the limit ends, or zero if there is none or the client's error did not say.
func (t *Transcript) ResetsAt() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ending.limited {
		return time.Time{}
	}
	if !t.ending.reset.at.IsZero() {
		return t.ending.reset.at
	}
	return resetIn(t.ending.reset.words, t.ending.reset.heard)
}

// ResetIsExact reports whether [Transcript.ResetsAt] was given as data, and not read from words.
func (t *Transcript) ResetIsExact() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ending.limited && !t.ending.reset.at.IsZero()
}

// hear keeps an error's message if that tells of a time.
func (r *reset) hear(message string) {
	now := time.Now()
	if !resetIn(message, now).IsZero() {
		r.words = message
		r.heard = now
	}
}

var (
	afterWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:try again|retry|resets?) (?:in|after):? ((?:\d+(?:\.\d+)? ?[a-z]+(?:,? (?:and )?)?)+)`)
	})
	spanWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+(?:\.\d+)?) ?([a-z]+)`) })
	atWords   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:try again at|resets(?: at)?) ` +
			`(?:(?P<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?` +
			`(?:(?P<month>[a-z]{3})[a-z]* (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?:(?P<year>\d{4}),? )?(?:at )?)?` +
			`(?P<hour>\d{1,2})(?::(?P<minute>\d\d))? ?(?P<half>[ap]m)(?: \((?P<zone>[\w/+-]+)\))?`)
	})
)

// resetIn reads the end of a limit from an error that came at now. It is zero if there is none.
func resetIn(message string, now time.Time) time.Time {
	if match := afterWords().FindStringSubmatch(message); match != nil {
		if wait := spanOf(match[1]); wait > 0 {
			return now.Add(wait)
		}
	}
	match := atWords().FindStringSubmatch(message)
	if match == nil {
		return time.Time{}
	}
	return clockTime(func(name string) string { return strings.ToLower(match[atWords().SubexpIndex(name)]) }, zoneOf(match[atWords().SubexpIndex("zone")], now))
}

// spanOf adds up a text such as "2h30m" or "4 days 3 hours".
func spanOf(text string) time.Duration {
	const longest = 366 * 24 * time.Hour
	var total float64
	for _, part := range spanWords().FindAllStringSubmatch(strings.ToLower(text), -1) {
		count, _ := strconv.ParseFloat(part[1], 64) // the pattern allows only numbers
		total += count * float64(unitOf(part[2]))
	}
	return time.Duration(min(total, float64(longest)))
}

func unitOf(word string) time.Duration {
	switch word {
	case "d", "day", "days":
		return 24 * time.Hour
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "ms":
		return time.Millisecond
	}
	return 0
}

// zoneOf returns now in the zone of that name, if there is one.
func zoneOf(name string, now time.Time) time.Time {
	zone, err := time.LoadLocation(name)
	if name == "" || err != nil {
		return now
	}
	return now.In(zone)
}

// clockTime returns the next time that has the parts which [atWords] found.
func clockTime(part func(name string) string, now time.Time) time.Time {
	number := func(name string) int {
		n, _ := strconv.Atoi(part(name)) // a part that is missing is zero
		return n
	}
	hour := number("hour") % 12
	if part("half") == "pm" {
		hour += 12
	}
	// The clock is cut to the minute, so a time that has just passed is today's.
	earliest := now.Add(-2 * time.Minute)
	for days := range 367 {
		at := time.Date(now.Year(), now.Month(), now.Day()+days, hour, number("minute"), 0, 0, now.Location())
		fits := func(name, layout string) bool {
			return part(name) == "" || part(name) == strings.ToLower(at.Format(layout))
		}
		isDay := fits("weekday", "Mon") && (fits("day", "2") || fits("day", "02"))
		isMonth := fits("month", "Jan") && fits("year", "2006")
		if isDay && isMonth && at.After(earliest) {
			return at
		}
	}
	return time.Time{}
}
