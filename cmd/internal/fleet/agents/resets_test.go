package agents

import (
	"io"
	"testing"
	"time"
)

func TestTheEndOfALimitIsReadFromAnError(t *testing.T) {
	now := time.Date(2027, 1, 2, 23, 0, 30, 0, time.UTC) // a Saturday
	for message, want := range map[string]string{
		"or try again at Jan 4th, 2027 7:04 PM.":        "Jan 4 19:04:00",
		"Try again at 3:05 AM.":                         "Jan 3 03:05:00",
		"try again at 11:00 PM":                         "Jan 2 23:00:00",
		"Try again in 2 days 3 hours 5 minutes.":        "Jan 5 02:05:30",
		"Please try again in 20.5s. Visit":              "Jan 2 23:00:50",
		"Your quota will reset after 2h3m4s.":           "Jan 3 01:03:34",
		"You've hit your Opus limit · resets Mon 9am":   "Jan 4 09:00:00",
		"You've hit your limit · resets Jan 9, 12:30am": "Jan 9 00:30:00",
		"resets 9am (Asia/Tokyo)":                       "Jan 3 00:00:00",
		"Please try again later.":                       "Jan 1 00:00:00",
		"try again in 5 ways":                           "Jan 1 00:00:00",
	} {
		if got := resetIn(message, now).UTC().Format("Jan 2 15:04:05"); got != want {
			t.Errorf("%q ends at %s, want %s", message, got, want)
		}
	}
}

func TestOnlyTheClientSaysWhenALimitEnds(t *testing.T) {
	const (
		prose = `{"type":"assistant","message":{"id":"a","content":"rate limit, try again in 9 hours"}}` + "\n"
		limit = `{"type":"result","subtype":"success","is_error":true,"api_error_status":429}` + "\n"
		reset = `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800000000}}` + "\n"
		words = `{"type":"assistant","error":"rate_limit","message":{"content":"resets 3am"}}` + "\n"
	)
	for events, want := range map[string]time.Time{prose + limit: {}, reset + prose: {}, reset + words + limit: time.Unix(1800000000, 0)} {
		transcript := Find("claude").Transcript(io.Discard)
		_, _ = io.WriteString(transcript, events)
		if got := transcript.ResetsAt(); !got.Equal(want) {
			t.Errorf("after\n%sit ends at %s", events, got)
		}
	}
}
