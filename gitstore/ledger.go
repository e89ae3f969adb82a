package gitstore

import (
	"crypto/rand"
	"reflect"

	"pullwork/selection"
)

// A Ledger is the records that one query found, and the changes made to them.
// Callers change a record in place; one left empty is deleted.
type Ledger struct {
	entries []*entry
	byPath  map[string][]*entry
	byItem  map[string][]*entry
	events  []Event
}

type entry struct {
	record selection.Record
	// stored is the record as it was read, and name its file. Both are empty
	// for a new record.
	stored selection.Record
	name   string

	remote publication
	// mirrored marks a record that was set from a claims remote, and is to be
	// stored as it is.
	mirrored bool
}

// kept reports whether the entry needs a file. An empty record does while a
// claims remote has yet to learn that it was emptied.
func (e *entry) kept() bool { return !e.record.Empty() || e.remote.Commit != "" }

func (e *entry) unpublished() bool { return e.kept() && e.record.Revision != e.remote.Revision }

func (l *Ledger) add(record selection.Record, name string) *entry {
	if l.byPath == nil {
		l.byPath = map[string][]*entry{}
		l.byItem = map[string][]*entry{}
	}
	e := &entry{record: record, name: name}
	if name != "" {
		e.stored = record.Clone()
	}
	l.entries = append(l.entries, e)
	l.byPath[record.Path] = append(l.byPath[record.Path], e)
	if record.Item != "" {
		l.byItem[record.Item] = append(l.byItem[record.Item], e)
	}
	return e
}

// NewLedger returns a ledger that holds copies of the stored records. It is for an
// assignment provider of another package.
func NewLedger(stored []selection.Record) *Ledger {
	l := &Ledger{}
	for i := range stored {
		l.add(stored[i].Clone(), "").stored = stored[i].Clone()
	}
	return l
}

// A Change is one record as it was stored, and as it is to be. Before is empty
// for a new record, and After for one to delete.
type Change struct{ Before, After selection.Record }

// Changes gives each changed record a new revision, and returns what an
// assignment provider has to store and what it may journal. Call it once, after the
// last change: another call gives other revisions.
func (l *Ledger) Changes() (changes []Change, events []Event) {
	for _, e := range l.revise() {
		changes = append(changes, Change{e.stored, e.record})
	}
	return changes, l.events
}

// Records returns every record in the ledger. A hash collision can bring in one
// that the query did not ask for, so callers check what they rely on.
func (l *Ledger) Records() []*selection.Record {
	records := make([]*selection.Record, len(l.entries))
	for i, e := range l.entries {
		records[i] = &e.record
	}
	return records
}

// A Key names what a lease is on.
type Key struct {
	Path string
	// ID is the page's id as written, and Item the same as a comparison key.
	// Both are empty for another file.
	ID, Item string
	// Twin reports whether another path is a second page with the same id, as
	// against this page under another name. It may be nil.
	Twin func(path string) bool
}

// Query returns the query that finds the key's record.
func (k Key) Query() Query { return Query{Paths: []string{k.Path}, Items: []string{k.Item}} }

// Find returns the record of the key's path or, if the page was renamed, of its
// item. Of several it returns the one whose lease ends last. It is nil if there
// is none.
func (l *Ledger) Find(key Key) *selection.Record {
	var best *selection.Record
	consider := func(r *selection.Record) {
		if best == nil || r.Lease != nil && (best.Lease == nil || r.Lease.ExpiresAt.After(best.Lease.ExpiresAt)) ||
			best.Lease == nil && best.Merge == nil && r.Merge != nil {
			best = r
		}
	}
	for _, e := range l.byPath[key.Path] {
		consider(&e.record)
	}
	for _, e := range l.byItem[key.Item] {
		if e.record.Path != key.Path && (key.Twin == nil || !key.Twin(e.record.Path)) {
			consider(&e.record)
		}
	}
	return best
}

// Open is Find, but starts a record where there is none.
func (l *Ledger) Open(key Key) *selection.Record {
	if record := l.Find(key); record != nil {
		return record
	}
	return &l.add(selection.Record{Path: key.Path, ID: key.ID, Item: key.Item}, "").record
}

// Log adds an event to the journal, if the changes land.
func (l *Ledger) Log(event Event) { l.events = append(l.events, event) }

// revise gives each changed record a new revision, and returns their entries.
func (l *Ledger) revise() []*entry {
	var changed []*entry
	for _, e := range l.entries {
		switch {
		case e.mirrored:
		case e.record.Empty() && e.stored.Empty(), reflect.DeepEqual(e.record, e.stored):
			continue
		default:
			e.record.Revision = newRevision()
		}
		changed = append(changed, e)
	}
	return changed
}

func newRevision() string { return rand.Text()[:16] }
