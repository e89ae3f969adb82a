package night

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/kanban"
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
	ID      string `json:"id"`
	Path    string `json:"path"`
	Title   string `json:"title"`
	Message string `json:"message"`
	// Hold is nil unless it is the gate that holds it.
	Hold *kanban.Hold `json:"hold,omitempty"`
	// A decision can be made conditional on these, as on a card's.
	Commit   string        `json:"commit"`
	LeaseTag string        `json:"lease_tag"`
	Stack    *kanban.Stack `json:"stack,omitempty"`
}

func heldIn(v *backlog.View, r *report.Report) []Held {
	held := []Held{}
	for _, need := range r.NeedsYou {
		i, listed := v.IndexOf(need.Path)
		if need.Need != selection.NeedApproval || !listed {
			continue
		}
		item := Held{ID: need.ID, Path: need.Path, Title: need.Title, Message: need.Message, Hold: kanban.HoldOn(v, i), LeaseTag: v.LeaseTag(i)}
		item.Stack = kanban.StackOf(r.Queue, need.ID)
		if work := v.State(i).Unlanded; work != nil {
			item.Commit = v.Inspector.Tip(work.Holder)
		}
		held = append(held, item)
	}
	return held
}
