package usage

import (
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
)

func TestRecentAttemptsAreTotalledByItemWithTheDearestFirst(t *testing.T) {
	repo := worktest.Open(t, testkit.NewRepo(t), testkit.Person).Repo
	noon := time.Date(2026, 10, 19, 12, 0, 0, 0, time.UTC)
	testkit.Must(t, ForAttempt(repo, "a", "a").End(noon.Add(-time.Hour), Amount{CostUSD: 100}))
	testkit.Same(t, "with no recent attempt", Since(repo, noon), nil)

	testkit.Must(t, ForAttempt(repo, "a", "a").End(noon, Amount{CostUSD: 3, OutputTokens: 900}))
	testkit.Must(t, ForAttempt(repo, "b", "old-name").End(noon, Amount{CostUSD: 2, OutputTokens: 10}))
	testkit.Must(t, ForAttempt(repo, "b", "b").End(noon.Add(time.Minute), Amount{CostUSD: 2, Partial: true}))
	testkit.Same(t, "total", Since(repo, noon), &Total{
		Amount: Amount{CostUSD: 7, OutputTokens: 910, Partial: true},
		Items: []ItemTotal{
			{ID: "b", Attempts: 2, Amount: Amount{CostUSD: 4, OutputTokens: 10, Partial: true}},
			{ID: "a", Attempts: 1, Amount: Amount{CostUSD: 3, OutputTokens: 900}},
		},
	})
}

func TestAReviewAddsToAnItemsCostAndNotToItsAttempts(t *testing.T) {
	repo := worktest.Open(t, testkit.NewRepo(t), testkit.Person).Repo
	noon := time.Date(2026, 10, 19, 12, 0, 0, 0, time.UTC)
	testkit.Must(t, ForAttempt(repo, "key", "a").End(noon.Add(-time.Hour), Amount{CostUSD: 3}))
	testkit.Must(t, ForReview(repo, "key", "a").End(noon, Amount{CostUSD: 1}))
	records := Read(repo)
	testkit.Same(t, "at any time", records.ByItem(), map[string]ItemTotal{"key": {ID: "a", Attempts: 1, Reviews: 1, Amount: Amount{CostUSD: 4}}})
	testkit.Same(t, "since noon", records.Since(noon), &Total{Amount: Amount{CostUSD: 1}, Items: []ItemTotal{{ID: "a", Reviews: 1, Amount: Amount{CostUSD: 1}}}})
}
