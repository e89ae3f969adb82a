package state_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pullwork/gitstore/state"
)

func logEvents(t *testing.T, journal state.Journal, names ...string) {
	t.Helper()
	for _, name := range names {
		succeeds(t, journal.Log(t.Context(), state.Event{At: noon, Event: name}))
	}
}

// fill logs an event so large that the journal starts a new file.
func fill(t *testing.T, journal state.Journal, name string) {
	t.Helper()
	succeeds(t, journal.Log(t.Context(), state.Event{Event: name, Reason: strings.Repeat("x", 4<<20)}))
}

func wantJournal(t *testing.T, journal state.Journal, want ...string) {
	t.Helper()
	var got []string
	succeeds(t, journal.Read(func(event state.Event) bool {
		got = append(got, event.Event)
		return true
	}))
	if !slices.Equal(got, want) {
		t.Errorf("the journal has %q, want %q", got, want)
	}
}

func TestTheJournalIsReadNewestFirstPastATornLine(t *testing.T) {
	journal := state.In(t.TempDir()).Journal()
	wantJournal(t, journal)
	logEvents(t, journal, "one", "two")
	current, _ := journal.Files()
	data, err := os.ReadFile(current)
	succeeds(t, err)
	write(t, current, string(data)+`{"version":1,"ev`)
	logEvents(t, journal, "three")
	wantJournal(t, journal, "three", "two", "one")
}

func TestTheJournalKeepsOneOlderFile(t *testing.T) {
	journal := state.In(t.TempDir()).Journal()
	fill(t, journal, "one")
	logEvents(t, journal, "two")
	wantJournal(t, journal, "two", "one")
	fill(t, journal, "three")
	wantJournal(t, journal, "three", "two")
}

func TestATailReportsEachEventOnce(t *testing.T) {
	journal := state.In(t.TempDir()).Journal()
	var tail state.JournalTail
	wantNext := func(want ...string) {
		t.Helper()
		events, err := tail.Next(t.Context(), journal)
		succeeds(t, err)
		var got []string
		for _, event := range events {
			got = append(got, event.Event)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the tail has %q, want %q", got, want)
		}
	}
	logEvents(t, journal, "before")
	wantNext()
	logEvents(t, journal, "one", "two")
	wantNext("one", "two")
	wantNext()
	fill(t, journal, "last of the old file")
	logEvents(t, journal, "first of the new")
	wantNext("last of the old file", "first of the new")
}
