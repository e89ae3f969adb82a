package night

import (
	"slices"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/report"
)

func hoursAgo(hours int) time.Time {
	return time.Date(2026, 10, 20, 9, 0, 0, 0, time.UTC).Add(-time.Duration(hours) * time.Hour)
}

func runOf(from, to int) timeline.Span {
	return timeline.Span{Kind: timeline.Run, From: hoursAgo(from), To: hoursAgo(to)}
}

func TestSpendingHasEachBudgetAndWhatDidNotLand(t *testing.T) {
	old, bounded := runOf(40, 30), runOf(8, 2)
	old.Budget = timeline.Spend{Cost: 99}
	bounded.Budget = timeline.Spend{Cost: 20, Tokens: 2_000_000}
	bounded.Spent = timeline.Spend{Cost: 5, Tokens: 1_000_000}
	r := &report.Report{Since: hoursAgo(12), Landed: []report.Landed{{ID: "landed"}}, Usage: &usage.Total{
		Amount: usage.Amount{CostUSD: 5},
		Items: []usage.ItemTotal{
			{ID: "landed", Attempts: 1, Amount: usage.Amount{CostUSD: 3}},
			{ID: "failed", Attempts: 3, Amount: usage.Amount{CostUSD: 2}},
		},
	}}
	s := spendingOf(r, []timeline.Span{old, bounded, runOf(1, 0)})
	testkit.Same(t, "cost", s.Cost, "$5.00")
	if want := []Budget{{hoursAgo(8), "$5.00", "$20.00", 0.25}, {hoursAgo(8), "1.0M", "2.0M tokens", 0.5}}; !slices.Equal(s.Budgets, want) {
		t.Errorf("the budgets are %v, want %v", s.Budgets, want)
	}
	if want := []Expense{{"failed", 3, "$2.00"}}; !slices.Equal(s.Unlanded, want) {
		t.Errorf("not landed: %v, want %v", s.Unlanded, want)
	}
}
