package config

import (
	"errors"
	"strings"
	"time"
)

// A Deadline is when a run starts its last attempt: a time of day, or a while after its start. The zero value is none.
type Deadline struct {
	After time.Duration
	// Hour and Minute count if AtClock is set.
	AtClock      bool
	Hour, Minute int
}

// ParseDeadline reads a time of day, such as 07:00 or 7am, or a duration. It is zero for "off".
func ParseDeadline(text string) (Deadline, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if IsOff(text) {
		return Deadline{}, nil
	}
	for _, layout := range []string{"15:04", "3:04pm", "3pm"} {
		if clock, err := time.Parse(layout, text); err == nil {
			return Deadline{AtClock: true, Hour: clock.Hour(), Minute: clock.Minute()}, nil
		}
	}
	after, err := ParseDuration(text)
	if err != nil || after <= 0 {
		return Deadline{}, errors.New("write a time of day such as 07:00, a duration such as 8h, or off")
	}
	return Deadline{After: after}, nil
}

// From returns the deadline of a run that begins at a time, or zero. A time of day is the next one, in that time's zone.
func (d Deadline) From(start time.Time) time.Time {
	if d == (Deadline{}) {
		return time.Time{}
	}
	if !d.AtClock {
		return start.Add(d.After)
	}
	year, month, day := start.Date()
	at := time.Date(year, month, day, d.Hour, d.Minute, 0, 0, start.Location())
	if at.After(start) {
		return at
	}
	return time.Date(year, month, day+1, d.Hour, d.Minute, 0, 0, start.Location())
}
