package gitstore

import (
	"reflect"

	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A Ledger is the records that one query found, and the changes made to them.
// Callers change a record in place; one left empty is deleted.
type Ledger struct {
	entries []*leasefile.Entry
	byPath  map[string][]*leasefile.Entry
	byItem  map[string][]*leasefile.Entry
	events  []state.Event
}

func ledgerOf(entries []*leasefile.Entry) *Ledger {
	l := &Ledger{}
	for _, e := range entries {
		l.insert(e)
	}
	return l
}

func (l *Ledger) insert(e *leasefile.Entry) {
	if l.byPath == nil {
		l.byPath = map[string][]*leasefile.Entry{}
		l.byItem = map[string][]*leasefile.Entry{}
	}
	l.entries = append(l.entries, e)
	l.byPath[e.Record.Path] = append(l.byPath[e.Record.Path], e)
	if e.Record.Item != "" {
		l.byItem[e.Record.Item] = append(l.byItem[e.Record.Item], e)
	}
}

// Records returns every record in the ledger. A hash collision can bring in one
// that the query did not ask for, so callers check what they rely on.
func (l *Ledger) Records() []*selection.Record {
	records := make([]*selection.Record, len(l.entries))
	for i, e := range l.entries {
		records[i] = &e.Record
	}
	return records
}

// A Query picks the records that match any of its fields.
type Query struct {
	All   bool
	Paths []string
	// Items are ids as comparison keys.
	Items []string
	// Actor matches a record's [selection.Record.Principal].
	Actor string
}

// Add asks for the record of a path, or of its item if that is not empty. It
// keeps the two side by side, which is how a claims remote knows the ref to lock.
func (q *Query) Add(path, item string) {
	q.Paths = append(q.Paths, path)
	q.Items = append(q.Items, item)
}

func (q Query) filter() leasefile.Filter {
	if q.All {
		return leasefile.All
	}
	return leasefile.Matching(q.Paths, q.Items, q.Actor)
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
		if best == nil || outranks(r, best) {
			best = r
		}
	}
	for _, e := range l.byPath[key.Path] {
		consider(&e.Record)
	}
	for _, e := range l.byItem[key.Item] {
		if e.Record.Path != key.Path && (key.Twin == nil || !key.Twin(e.Record.Path)) {
			consider(&e.Record)
		}
	}
	return best
}

// outranks reports whether a record matters more than another of the same key: a lease
// more than finished work, that more than neither, and of two leases the one that ends last.
func outranks(r, other *selection.Record) bool {
	switch {
	case other.Lease != nil:
		return r.Lease != nil && r.Lease.ExpiresAt.After(other.Lease.ExpiresAt)
	case r.Lease != nil:
		return true
	}
	return r.Merge != nil && other.Merge == nil
}

// Open is Find, but starts a record where there is none.
func (l *Ledger) Open(key Key) *selection.Record {
	if record := l.Find(key); record != nil {
		return record
	}
	return &l.Add(selection.Record{Path: key.Path, ID: key.ID, Item: key.Item}).Record
}

// Log adds an event to the journal, if the changes land.
func (l *Ledger) Log(event state.Event) { l.events = append(l.events, event) }

// The methods below are for a provider of leases, which stores what its callers changed.

// Add puts a record that is not stored yet into the ledger.
func (l *Ledger) Add(record selection.Record) *leasefile.Entry {
	e := &leasefile.Entry{Record: record}
	l.insert(e)
	return e
}

// Entries returns the entry of every record. The caller must not change the slice.
func (l *Ledger) Entries() []*leasefile.Entry { return l.entries }

// EntriesOf returns the entries that came into the ledger as records of an item.
func (l *Ledger) EntriesOf(item string) []*leasefile.Entry { return l.byItem[item] }

// Events returns what was logged.
func (l *Ledger) Events() []state.Event { return l.events }

// Revise gives each changed record a new revision, and returns their entries. Call it
// once, after the last change: another call gives other revisions.
func (l *Ledger) Revise() []*leasefile.Entry {
	var changed []*leasefile.Entry
	for _, e := range l.entries {
		switch {
		case e.Mirrored:
		case e.Record.Empty() && e.Stored.Empty(), reflect.DeepEqual(e.Record, e.Stored):
			continue
		default:
			e.Record.Revise(leasefile.NewRevision())
		}
		changed = append(changed, e)
	}
	return changed
}
