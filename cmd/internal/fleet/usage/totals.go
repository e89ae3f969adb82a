package usage

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// keptFor is how long an attempt's figures are kept.
const keptFor = 90 * 24 * time.Hour

// A Total is what the attempts of `run --agent` in this clone used, as their clients reported it.
type Total struct {
	Amount
	// Items are sorted with the most expensive first.
	Items []ItemTotal `json:"items"`
}

// An ItemTotal is the total of one item's attempts.
type ItemTotal struct {
	ID       string `json:"id"`
	Attempts int    `json:"attempts"`
	Amount
}

// attempt is the stored record of one attempt. Item is the item's key.
type attempt struct {
	Item  string    `json:"item"`
	ID    string    `json:"id"`
	Ended time.Time `json:"ended"`
	Amount
}

func attempts(repo *gitstore.Repo) state.Table[attempt] {
	return state.Table[attempt]{Folder: repo.State().Folder("usage")}
}

// Record keeps what an attempt used, for the item with that key and id.
func Record(repo *gitstore.Repo, key, id string, ended time.Time, used Amount) error {
	table := attempts(repo)
	table.Trim(keptFor)
	return table.Put(rand.Text(), attempt{key, id, ended, used})
}

// Since totals the attempts that have ended since then. It is nil if there are none.
func Since(repo *gitstore.Repo, since time.Time) *Total {
	var recent []attempt
	for _, a := range attempts(repo).All() {
		if !a.Ended.Before(since) {
			recent = append(recent, a)
		}
	}
	if len(recent) == 0 {
		return nil
	}
	// In this order an item is shown under its latest id.
	slices.SortFunc(recent, func(a, b attempt) int { return a.Ended.Compare(b.Ended) })
	total := &Total{}
	items := map[string]ItemTotal{}
	for _, a := range recent {
		item := items[a.Item]
		item.ID = a.ID
		item.Attempts++
		item.Add(a.Amount)
		items[a.Item] = item
		total.Add(a.Amount)
	}
	total.Items = slices.SortedFunc(maps.Values(items), mostExpensiveFirst)
	return total
}

func mostExpensiveFirst(a, b ItemTotal) int {
	return cmp.Or(
		cmp.Compare(b.CostUSD, a.CostUSD),
		cmp.Compare(b.InputTokens+b.OutputTokens, a.InputTokens+a.OutputTokens),
		cmp.Compare(a.ID, b.ID),
	)
}
