package usage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// keptFor is how long an attempt's figures are kept.
const keptFor = 90 * 24 * time.Hour

// A Total is what the attempts of `run --agent` and the reviews in this clone used, as their clients reported it.
type Total struct {
	Amount
	// Items are sorted with the most expensive first.
	Items []ItemTotal `json:"items"`
}

// An ItemTotal is the total of one item's attempts and reviews.
type ItemTotal struct {
	ID       string `json:"id"`
	Attempts int    `json:"attempts"`
	Reviews  int    `json:"reviews"`
	Amount
}

// attempt is the stored record of one attempt or review. Item is the item's key.
type attempt struct {
	Item   string    `json:"item"`
	ID     string    `json:"id"`
	Ended  time.Time `json:"ended"`
	Review bool      `json:"review,omitempty"`
	Amount
}

func attempts(repo *gitstore.Repo) state.Table[attempt] {
	return state.Table[attempt]{Folder: repo.State().Folder("usage")}
}

// Records are all the figures that the clone has, oldest first.
type Records struct{ all []attempt }

// Read reads them once, for any number of questions.
func Read(repo *gitstore.Repo) Records {
	all := slices.SortedFunc(maps.Values(attempts(repo).All()), func(a, b attempt) int { return a.Ended.Compare(b.Ended) })
	for at, a := range all {
		all[at].Unpriced = a.CostUSD == 0 && a.Tokens() > 0
	}
	return Records{all}
}

// ByItem returns each item's total, whenever that was used, by the item's key.
func (r Records) ByItem() map[string]ItemTotal {
	items := map[string]ItemTotal{}
	for _, a := range r.all {
		item := items[a.Item]
		item.ID = a.ID // its latest
		if a.Review {
			item.Reviews++
		} else {
			item.Attempts++
		}
		item.Add(a.Amount)
		items[a.Item] = item
	}
	return items
}

// Since totals the attempts and reviews that have ended since then. It is nil if there are none.
func (r Records) Since(since time.Time) *Total {
	first := slices.IndexFunc(r.all, func(a attempt) bool { return !a.Ended.Before(since) })
	if first < 0 {
		return nil
	}
	recent := Records{r.all[first:]}
	total := &Total{Items: slices.SortedFunc(maps.Values(recent.ByItem()), mostExpensiveFirst)}
	for _, a := range recent.all {
		total.Add(a.Amount)
	}
	return total
}

// Since is [Records.Since] for a caller with one question.
func Since(repo *gitstore.Repo, since time.Time) *Total { return Read(repo).Since(since) }

func mostExpensiveFirst(a, b ItemTotal) int {
	return cmp.Or(
		cmp.Compare(b.CostUSD, a.CostUSD),
		cmp.Compare(b.Tokens(), a.Tokens()),
		cmp.Compare(a.ID, b.ID),
	)
}
