// Package denials keeps what agents' clients refused to run, so that the morning's report can
// name each command and the rule that it lacks.
package denials

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

const keptFor = 30 * 24 * time.Hour

// An Attempt is what was refused in an item's latest attempt.
type Attempt struct {
	// Item is the item's key.
	Item    string          `json:"item"`
	ID      string          `json:"id"`
	Client  string          `json:"client"`
	Ended   time.Time       `json:"ended"`
	Denials []agents.Denial `json:"denials"`
	// More is set if there were too many to keep.
	More bool `json:"more,omitempty"`
}

func attempts(repo *gitstore.Repo) state.Table[Attempt] {
	return state.Table[Attempt]{Folder: repo.State().Folder("denials")}
}

// Keep stores an attempt in the place of the item's earlier one, even if nothing was refused in it.
func Keep(repo *gitstore.Repo, a Attempt) error {
	table := attempts(repo)
	if len(a.Denials) == 0 {
		table.Delete(a.Item)
		return nil
	}
	table.Trim(keptFor)
	return table.Put(a.Item, a)
}

// All returns the attempts, the latest first.
func All(repo *gitstore.Repo) []Attempt {
	return slices.SortedFunc(maps.Values(attempts(repo).All()), func(a, b Attempt) int {
		return cmp.Or(b.Ended.Compare(a.Ended), cmp.Compare(a.Item, b.Item))
	})
}
