package report

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

// usageKept is how long an attempt's figures are kept.
const usageKept = 90 * 24 * time.Hour

// Usage is what the attempts of `run --agent` in this clone used, as their clients reported it.
type Usage struct {
	agents.Usage
	// Items are the dearest first.
	Items []ItemUsage `json:"items"`
}

// ItemUsage is the total of one item's attempts.
type ItemUsage struct {
	ID       string `json:"id"`
	Attempts int    `json:"attempts"`
	agents.Usage
}

// attemptUsage is the stored record of one attempt. Item is the item's key.
type attemptUsage struct {
	Item  string    `json:"item"`
	ID    string    `json:"id"`
	Ended time.Time `json:"ended"`
	agents.Usage
}

func usageTable(ws *workspace.Workspace) state.Table[attemptUsage] {
	return state.Table[attemptUsage]{Folder: ws.Repo.State().Folder("usage")}
}

// RecordUsage keeps what an attempt that has just ended used, for the item with that key and id.
func RecordUsage(ws *workspace.Workspace, key, id string, used agents.Usage) error {
	table := usageTable(ws)
	table.Trim(usageKept)
	return table.Put(rand.Text(), attemptUsage{key, id, ws.Now(), used})
}

// usageSince totals the attempts that have ended since then. It is nil if there are none.
func usageSince(ws *workspace.Workspace, since time.Time) *Usage {
	attempts := slices.DeleteFunc(slices.Collect(maps.Values(usageTable(ws).All())), func(a attemptUsage) bool { return a.Ended.Before(since) })
	if len(attempts) == 0 {
		return nil
	}
	slices.SortFunc(attempts, func(a, b attemptUsage) int { return a.Ended.Compare(b.Ended) })
	total := &Usage{}
	items := map[string]ItemUsage{}
	for _, attempt := range attempts {
		item := items[attempt.Item]
		item.ID = attempt.ID
		item.Attempts++
		item.Add(attempt.Usage)
		total.Add(attempt.Usage)
		items[attempt.Item] = item
	}
	total.Items = slices.SortedFunc(maps.Values(items), func(a, b ItemUsage) int {
		return cmp.Or(cmp.Compare(b.CostUSD, a.CostUSD), cmp.Compare(b.InputTokens+b.OutputTokens, a.InputTokens+a.OutputTokens), cmp.Compare(a.ID, b.ID))
	})
	return total
}
