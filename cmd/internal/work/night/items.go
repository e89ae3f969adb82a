package night

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/report"
	"pullwork/selection"
)

// An Item is one that has landed.
type Item struct {
	report.Landed
	Path string `json:"path"`
	// Commits are those that brought it. There are several only if its agent committed on the target.
	Commits  []string            `json:"commits"`
	Findings []selection.Finding `json:"findings"`
	// Cost is its usage in one figure, and Used in all of them. Both are empty if nothing was reported.
	Cost string `json:"cost,omitempty"`
	Used string `json:"used,omitempty"`
}

func itemsOf(landed []report.Landed) []Item {
	items := make([]Item, len(landed))
	for at, l := range landed {
		items[at] = Item{Landed: l, Path: l.Path, Commits: api.OrEmpty(l.Commits), Findings: api.OrEmpty(l.Findings)}
		if l.Usage != nil {
			items[at].Cost = l.Usage.InBrief()
			items[at].Used = l.Usage.InFull()
		}
	}
	return items
}

// Held is finished work that lands only once a person has approved it.
type Held struct {
	ID          string              `json:"id"`
	Path        string              `json:"path"`
	Title       string              `json:"title"`
	Message     string              `json:"message"`
	Findings    []selection.Finding `json:"findings"`
	Explanation string              `json:"explanation,omitempty"`
}

func heldIn(r *report.Report) []Held {
	held := []Held{}
	for _, need := range r.NeedsYou {
		if need.Need == selection.NeedApproval {
			held = append(held, Held{need.ID, need.Path, need.Title, need.Message, api.OrEmpty(need.Findings), need.Explanation})
		}
	}
	return held
}
