// Package life reads the manual's tables of an item's phases and events, so that tests take
// their rules from the manual and not from the code. Its own test holds package selection to
// them, for every state and every event.
package life

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"pullwork/selection"
)

// An Event is a row of the manual's table of events, in the manual's words.
type Event string

// The events.
const (
	Taken          Event = "`next` takes it"
	Reclaimed      Event = "`next --reclaim` takes it"
	Renewed        Event = "its holder renews a lease that has lapsed"
	Finished       Event = "its holder finishes it"
	Asked          Event = "its holder asks a question"
	LeftWork       Event = "its holder stops, and leaves work"
	LeftNothing    Event = "its holder stops, and leaves nothing"
	Answered       Event = "a person answers"
	Rejected       Event = "a person rejects its last holder's work"
	SentBack       Event = "a landing sends it back"
	Merged         Event = "its finished work is merged"
	WorkGone       Event = "its unfinished work is merged or deleted"
	WorkAppeared   Event = "work appears where its lease lapsed"
	ClosedWithWork Event = "its page is closed by hand, and it has work"
	ClosedWithNone Event = "its page is closed by hand, and it has none"
	Reopened       Event = "its page is opened again"
	Blocked        Event = "it gets a blocker"
	Unblocked      Event = "its last blocker lands"
	PutOff         Event = "its status is set to `backlog`"
	AskedFor       Event = "its status is set to `todo`"
)

// A Rule says in which phases an event applies, and to which it may lead.
type Rule struct{ From, To []selection.Phase }

// A Table is what the manual says of an item's life.
type Table struct {
	// Needs has, for each phase, the manual's words on when it needs a person.
	Needs map[selection.Phase]string
	Rules map[Event]Rule
}

var quoted = regexp.MustCompile("`([a-z_]+)`")

// Read reads the tables from docs/phases.md, which lies at path.
func Read(path string) (Table, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Table{}, err
	}
	table := Table{Needs: map[selection.Phase]string{}, Rules: map[Event]Rule{}}
	for _, row := range rowsBelow(string(text), "| Phase | Means | Needs a person |") {
		table.Needs[selection.Phase(strings.Trim(row[0], "`"))] = row[2]
	}
	for _, row := range rowsBelow(string(text), "| Event | In phase | Leads to |") {
		table.Rules[Event(row[0])] = Rule{From: phasesIn(row[1]), To: phasesIn(row[2])}
	}
	if len(table.Needs) == 0 || len(table.Rules) == 0 {
		return Table{}, fmt.Errorf("%s lacks its table of phases, or of events", path)
	}
	return table, nil
}

// rowsBelow returns the cells of the table that has that header.
func rowsBelow(text, header string) (rows [][]string) {
	_, rest, _ := strings.Cut(text, header+"\n|---|---|---|\n")
	body, _, _ := strings.Cut(rest, "\n\n")
	for line := range strings.Lines(body) {
		rows = append(rows, strings.Split(strings.Trim(line, "| \n"), " | "))
	}
	return rows
}

func phasesIn(cell string) (phases []selection.Phase) {
	for _, match := range quoted.FindAllStringSubmatch(cell, -1) {
		phases = append(phases, selection.Phase(match[1]))
	}
	return phases
}

// Applies reports whether the manual lists a phase for an event.
func (t Table) Applies(event Event, phase selection.Phase) bool {
	rule, known := t.Rules[event]
	if !known {
		panic("the manual has no event " + string(event))
	}
	return slices.Contains(rule.From, phase)
}

// After returns the phases that an item may be in after an event.
func (t Table) After(event Event, phase selection.Phase) []selection.Phase {
	if t.Applies(event, phase) {
		return t.Rules[event].To
	}
	return []selection.Phase{phase}
}
