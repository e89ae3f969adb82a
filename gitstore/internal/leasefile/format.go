package leasefile

import (
	"encoding/json"
	"errors"
	"fmt"

	"pullwork/gitstore/state"
	"pullwork/selection"
)

// leaseVersion is the format in which a lease is written. Earlier ones, which have
// fewer fields, are read too.
const leaseVersion = 3

// A File is the JSON of a lease file, or of a ref on a claims remote.
type File struct {
	Version int `json:"version"`
	selection.Record
	Remote Publication `json:"remote,omitzero"`
}

// A Publication is what a claims remote last held for a record. The record has
// changes that the remote lacks exactly when their revisions differ.
type Publication struct {
	Ref      string `json:"ref"`
	Commit   string `json:"commit"`
	Revision string `json:"revision"`
}

// Encode returns the bytes of a record's file.
func Encode(record selection.Record, remote Publication) ([]byte, error) {
	data, err := json.MarshalIndent(File{leaseVersion, record, remote}, "", "  ")
	return append(data, '\n'), err
}

// Decode reads a file. The error wraps [state.ErrNewerFormat] or [state.ErrDamaged].
func Decode(data []byte) (File, error) {
	var file File
	err := json.Unmarshal(data, &file)
	if file.Version > leaseVersion {
		return File{}, fmt.Errorf("%w (format %d, this one reads %d)", state.ErrNewerFormat, file.Version, leaseVersion)
	}
	if err == nil {
		err = file.check()
	}
	if err != nil {
		return File{}, fmt.Errorf("%w: %w", state.ErrDamaged, err)
	}
	return file, nil
}

func (f *File) check() error {
	named := f.Path != "" && f.Revision != ""
	holdsNothing := f.Empty() && f.Remote.Commit == ""
	switch {
	case f.Version < 1 || !named || holdsNothing:
		return errors.New("not a lease file")
	case f.Lease != nil && !complete(f.Lease):
		return errors.New("the lease lacks its actor or its times")
	case f.Merge != nil && (f.Merge.Status == "" || f.Merge.At.IsZero()):
		return errors.New("the record of finished work lacks its status or its time")
	case f.Return != nil && f.Return.Reason == "", f.Question != nil && f.Question.Text == "":
		return errors.New("the record of returned work lacks its reason, or a question its text")
	}
	return nil
}

func complete(lease *selection.Lease) bool {
	return lease.Actor != "" && !lease.ClaimedAt.IsZero() && !lease.ExpiresAt.IsZero()
}
