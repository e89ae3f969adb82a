package queue

import (
	"errors"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
)

// ErrRaced means that somebody changed the target or the work since it was read.
// The landing then reads both again, and starts a new round.
var ErrRaced = errors.New("the round was overtaken")

// Results collect what one landing has to say, over all its rounds.
type Results struct {
	// Entries have the latest word on each item. Neither they nor Warnings are nil.
	Entries  []Entry
	Warnings api.Warnings

	notify func(Entry)
}

// NewResults returns empty results. Unless notify is nil, it is called for each item that lands or is returned.
func NewResults(notify func(Entry)) *Results {
	return &Results{Entries: []Entry{}, Warnings: api.Warnings{}, notify: notify}
}

// Put adds an entry, or replaces the one that its item has.
func (r *Results) Put(e Entry) {
	// A run keeps its entries all night, so they must not keep the page index in memory.
	e.Record = nil
	e.ID = strings.Clone(e.ID)
	e.Title = strings.Clone(e.Title)

	r.Entries = slices.DeleteFunc(r.Entries, func(old Entry) bool { return old.ID == e.ID })
	r.Entries = append(r.Entries, e)
	final := e.Outcome != Waiting && e.Outcome != InReview
	if final && r.notify != nil {
		r.notify(e)
	}
}

// PutWork gives each item of a piece of work the same entry.
func (r *Results) PutWork(w *Work, e Entry) {
	for _, entry := range w.Entries(e) {
		r.Put(entry)
	}
}

// Warn adds a warning, unless it has been given already.
func (r *Results) Warn(reason api.Reason, message string) {
	if !slices.Contains(r.Warnings, api.Warning{Reason: reason, Message: message}) {
		r.Warnings.Add(reason, message)
	}
}

// decided reports whether an item has landed, been returned or had its pull request followed.
func (r *Results) decided(id string) bool {
	return slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.ID == id && e.Outcome != Waiting })
}

// removeWaiting takes out the entries of the items that wait, and returns them.
func (r *Results) removeWaiting() []Entry {
	waiting := slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return e.Outcome != Waiting })
	r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool { return e.Outcome == Waiting })
	return waiting
}
