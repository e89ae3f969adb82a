package leasefile

import (
	"crypto/rand"

	"pullwork/selection"
)

// An Entry is a record, and what is known of its file.
type Entry struct {
	Record selection.Record
	// Stored is the record as it was read, and Name its file. Both are empty
	// for a new record.
	Stored selection.Record
	Name   string

	Remote Publication
	// Mirrored marks a record that was set from a claims remote, and is to be
	// stored as it is.
	Mirrored bool
}

// NeedsFile reports whether the entry is to be stored. An empty record is while a
// claims remote has yet to learn that it was emptied.
func (e *Entry) NeedsFile() bool { return !e.Record.Empty() || e.Remote.Commit != "" }

// Unpublished reports whether the record has changes that a claims remote lacks.
func (e *Entry) Unpublished() bool { return e.NeedsFile() && e.Record.Revision != e.Remote.Revision }

// NewRevision returns a revision that no record has had.
func NewRevision() string { return rand.Text()[:16] }
