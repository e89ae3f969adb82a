package gitstore

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"pullwork/selection"
)

// leaseVersion is the newest format of a lease file.
const leaseVersion = 2

// versionOf is the oldest format that holds all of a record, so that earlier
// releases go on reading whatever they would not lose a part of.
func versionOf(record *selection.Record) int {
	if record.Return != nil || record.Question != nil || record.Remark != nil || record.Pull != nil || record.StaleBase != "" {
		return 2
	}
	return 1
}

type leaseFile struct {
	Version int `json:"version"`
	selection.Record
	Remote publication `json:"remote,omitzero"`
}

// A publication is what a claims remote last held for a record. The record has
// changes that the remote lacks exactly when their revisions differ.
type publication struct {
	Ref      string `json:"ref"`
	Commit   string `json:"commit"`
	Revision string `json:"revision"`
}

func encodeRecord(record selection.Record, remote publication) ([]byte, error) {
	data, err := json.MarshalIndent(leaseFile{versionOf(&record), record, remote}, "", "  ")
	return append(data, '\n'), err
}

func decodeRecord(data []byte) (leaseFile, error) {
	var file leaseFile
	err := json.Unmarshal(data, &file)
	if file.Version > leaseVersion {
		return leaseFile{}, fmt.Errorf("%w (format %d, this one reads %d)", ErrNewerFormat, file.Version, leaseVersion)
	}
	if err == nil {
		err = file.check()
	}
	if err != nil {
		return leaseFile{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return file, nil
}

func (f *leaseFile) check() error {
	switch {
	case f.Version < 1 || f.Path == "" || f.Revision == "" || f.Empty() && f.Remote.Commit == "":
		return errors.New("not a lease file")
	case f.Lease != nil && (f.Lease.Actor == "" || f.Lease.ClaimedAt.IsZero() || f.Lease.ExpiresAt.IsZero()):
		return errors.New("the lease lacks its actor or its times")
	case f.Merge != nil && (f.Merge.Status == "" || f.Merge.At.IsZero()):
		return errors.New("the record of finished work lacks its status or its time")
	case f.Return != nil && f.Return.Reason == "", f.Question != nil && f.Question.Text == "":
		return errors.New("the record of returned work lacks its reason, or a question its text")
	}
	return nil
}

// A lease file is named <hint>.<path><item><actor>.json, the last three as
// hashes. So one listing of the folder finds the leases of a path, an item or
// an actor, and a claim reads one file however many there are.
const (
	leaseSuffix = ".json"
	pathDigits  = 16
	itemDigits  = 8
	actorDigits = 8
	keyDigits   = pathDigits + itemDigits + actorDigits
)

func leaseName(record *selection.Record) string {
	hint := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(strings.TrimSuffix(path.Base(record.Path), path.Ext(record.Path))))
	hint = strings.Trim(hint[:min(len(hint), 40)], "-")
	return "lease-" + hint + "." +
		digest(record.Path, pathDigits) + digest(record.Item, itemDigits) + digest(record.Principal(), actorDigits) + leaseSuffix
}

func digest(text string, digits int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:digits/2])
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
// keeps the two side by side, which is how a [Remote] knows the ref to lock.
func (q *Query) Add(path, item string) {
	q.Paths = append(q.Paths, path)
	q.Items = append(q.Items, item)
}

// nameFilter returns a test of a file's name that passes every file that q may
// want. A name in another shape could be anything, so it always passes.
func (q Query) nameFilter() func(name string) bool {
	paths := map[string]bool{}
	items := map[string]bool{}
	for _, p := range q.Paths {
		paths[digest(p, pathDigits)] = true
	}
	for _, item := range q.Items {
		items[digest(item, itemDigits)] = item != ""
	}
	actor := digest(q.Actor, actorDigits)
	return func(name string) bool {
		stem, ok := strings.CutSuffix(name, leaseSuffix)
		if !ok {
			return false
		}
		key := stem[strings.LastIndexByte(stem, '.')+1:]
		return q.All || len(key) != keyDigits ||
			paths[key[:pathDigits]] || items[key[pathDigits:keyDigits-actorDigits]] ||
			q.Actor != "" && key[keyDigits-actorDigits:] == actor
	}
}
