package config

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for a night in which the clocks change

	"github.com/google/go-cmp/cmp"
)

func TestBoundsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]Fleet{
		"max_cost: $7.50":            {MaxCost: 7.5},
		"Max-Cost: 20":               {MaxCost: 20},
		"max_cost: OFF":              {},
		"max_tokens: 1.5M":           {MaxTokens: 1_500_000},
		"max_tokens: 500k":           {MaxTokens: 500_000},
		"until: 7:05":                {Until: Deadline{AtClock: true, Hour: 7, Minute: 5}},
		"until: 6 PM":                {Until: Deadline{AtClock: true, Hour: 18}},
		"until: 00:00":               {Until: Deadline{AtClock: true}},
		"until: 1h30m":               {Until: Deadline{After: 90 * time.Minute}},
		"models: small, maker/large": {Models: []string{"small", "maker/large"}},
		"models: off":                {Models: []string{}},
	} {
		want.FollowUps = 5
		if diff := cmp.Diff(want, mustParse(t, text).Fleet); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestABoundThatMayBeMisreadIsRefused(t *testing.T) {
	for _, text := range []string{
		"max_cost: 0", "max_cost: -1", "max_cost: NaN", "max_cost: 1e9", "max_cost: 7,50", "max_cost: €5",
		"max_tokens: 1.500", "max_tokens: 1,000", "max_tokens: 0k", "max_tokens: 9999999b",
		"until: 7", "until: 25:00", "until: -1h", "follow_ups: -1", "models: [a, a]", "models: [--yolo]", "models: a b",
	} {
		key, _, _ := strings.Cut(text, ":")
		if _, err := Parse("config", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "config:1: "+key) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestATimeOfDayIsTheNextOneOnTheClock(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	seven := Deadline{AtClock: true, Hour: 7}
	for start, want := range map[time.Time]time.Duration{
		time.Date(2026, 10, 19, 22, 0, 0, 0, berlin): 9 * time.Hour,
		time.Date(2026, 10, 20, 1, 0, 0, 0, berlin):  6 * time.Hour,
		time.Date(2026, 10, 20, 7, 0, 0, 0, berlin):  24 * time.Hour,
		time.Date(2026, 10, 24, 22, 0, 0, 0, berlin): 10 * time.Hour,
	} {
		if got := seven.From(start).Sub(start); got != want {
			t.Errorf("from %s: %s", start, got)
		}
	}
}
