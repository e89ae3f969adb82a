// Package warnings keeps what runs and landings warned of, so that the morning's report can
// repeat what nobody was there to read.
package warnings

import (
	"cmp"
	"slices"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

const (
	keptFor = 30 * 24 * time.Hour
	// longest bounds the characters of one message.
	longest = 1000
)

// A Warning is one that was given, perhaps more than once.
type Warning struct {
	// Reason is empty for one that has no code.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message"`
	// At is when it was last given.
	At time.Time `json:"at"`
}

// given has the warnings by their messages.
func given(repo *gitstore.Repo) state.Table[Warning] {
	return state.Table[Warning]{Folder: repo.State().Folder("warnings")}
}

// Keep stores a warning.
func Keep(repo *gitstore.Repo, w Warning) error {
	w.Message = plain.Clip(secret.Hide(w.Message), longest)
	given(repo).Trim(keptFor)
	return given(repo).Put(w.Message, w)
}

// Since returns those that have been given since a time, the latest first. It is never nil.
func Since(repo *gitstore.Repo, since time.Time) []Warning {
	recent := []Warning{}
	for _, w := range given(repo).All() {
		if !w.At.Before(since) {
			recent = append(recent, w)
		}
	}
	slices.SortFunc(recent, func(a, b Warning) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Message, b.Message)) })
	return recent
}
