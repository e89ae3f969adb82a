package night

import (
	"time"

	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/work/report"
)

// Spending is what the clients of agents and reviewers have reported in the night.
type Spending struct {
	// Cost is the total in one figure, and Used in all of them. Both are empty if nothing was reported.
	Cost string `json:"cost,omitempty"`
	Used string `json:"used,omitempty"`
	// Budgets are those of the night's runs, in the order in which they began.
	Budgets []Budget `json:"budgets"`
	// Unlanded is what went into items that have not landed, the dearest first.
	Unlanded []Expense `json:"unlanded"`
}

// A Budget is one limit of one run.
type Budget struct {
	Began time.Time `json:"began"`
	// Spent is what the run counted, which is more than was reported if a client left some out. Share is its part of Limit.
	Spent string  `json:"spent"`
	Limit string  `json:"limit"`
	Share float64 `json:"share"`
}

// An Expense is what one item has used.
type Expense struct {
	ID       string `json:"id"`
	Attempts int    `json:"attempts"`
	Cost     string `json:"cost"`
}

func spendingOf(r *report.Report, spans []timeline.Span) Spending {
	s := Spending{Budgets: []Budget{}, Unlanded: []Expense{}}
	for _, span := range spans {
		if span.Kind == timeline.Run && !span.To.Before(r.Since) {
			s.Budgets = append(s.Budgets, budgetsOf(span)...)
		}
	}
	if r.Usage == nil {
		return s
	}
	s.Cost = r.Usage.InBrief()
	s.Used = r.Usage.InFull()
	landed := idsOf(r.Landings())
	for _, item := range r.Usage.Items {
		if !landed[item.ID] {
			s.Unlanded = append(s.Unlanded, Expense{item.ID, item.Attempts, item.InBrief()})
		}
	}
	return s
}

func budgetsOf(run timeline.Span) (budgets []Budget) {
	if limit := run.Budget.Cost; limit > 0 {
		spent := "$0.00"
		if run.Spent.Cost > 0 {
			spent = usage.Dollars(run.Spent.Cost)
		}
		budgets = append(budgets, Budget{run.From, spent, usage.Dollars(limit), run.Spent.Cost / limit})
	}
	if limit := run.Budget.Tokens; limit > 0 {
		share := float64(run.Spent.Tokens) / float64(limit)
		budgets = append(budgets, Budget{run.From, usage.TokenCount(run.Spent.Tokens), usage.TokenCount(limit) + " tokens", share})
	}
	return budgets
}
