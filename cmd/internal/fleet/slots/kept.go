package slots

import (
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Kept is what the keeper of a lease is told by the commands of the process that it
// works for. A record cannot say that its holder ended or moved a lease, because
// the record goes with the lease.
type Kept struct {
	Actor string `json:"actor"`
	// Path and ID are where the holder has last moved the page to.
	Path  string `json:"path"`
	ID    string `json:"id,omitempty"`
	Ended bool   `json:"ended,omitempty"`
}

// KeptLeases are by the names of their keepers.
func KeptLeases(repo *gitstore.Repo) state.Table[Kept] {
	return state.Table[Kept]{Folder: repo.State().Folder("kept")}
}

// KeeperName lets whoever finds an attempt dead read what its keeper was told.
func KeeperName(mark, item string) string { return mark + " " + item }

// longestClaim bounds the time between a job's word that it will claim an item, and the claim.
const longestClaim = time.Minute

// WasGiven reports whether a record has the very lease that the attempt was given, and not one
// that its actor took later by hand. In doubt it has not. The caller rules out another clone's lease.
func (a Attempt) WasGiven(repo *gitstore.Repo, record *selection.Record) bool {
	if !record.HeldBy(a.Actor) {
		return false
	}
	delay := record.Lease.ClaimedAt.Sub(a.Since)
	if !a.Begun() {
		return slices.Contains(a.Items, record.Item) && delay >= 0 && delay < longestClaim
	}
	return delay == 0 && slices.ContainsFunc(a.Items, func(item string) bool {
		told, _ := KeptLeases(repo).Get(KeeperName(a.Mark, item))
		return !told.Ended && (item == record.Item || told.Path == record.Path)
	})
}
