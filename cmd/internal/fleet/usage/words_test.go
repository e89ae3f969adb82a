package usage_test

import (
	"testing"

	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/testkit"
)

func TestUsageIsRoundedAndNeverShownAsFree(t *testing.T) {
	for want, used := range map[string]usage.Amount{
		"not reported":                           {Partial: true},
		"9999 in (0 cached), 10k out":            {InputTokens: 9_999, OutputTokens: 10_000},
		"1.0M in (999k cached), 0 out":           {InputTokens: 999_500, CachedTokens: 999_499},
		"$0.01, 1 in (0 cached), 0 out":          {InputTokens: 1, CostUSD: 0.0001},
		"at least $1.50, 0 in (0 cached), 0 out": {CostUSD: 1.5, Partial: true},
	} {
		testkit.Same(t, "usage", used.InFull(), want)
	}
}

func TestOneFigureNeverPassesForMoreThanIsKnown(t *testing.T) {
	for want, used := range map[string]usage.Amount{
		"not reported":       {Partial: true},
		"30 tokens":          {InputTokens: 10, OutputTokens: 20, Unpriced: true},
		"at least 10 tokens": {InputTokens: 10, Partial: true},
		"$2.00":              {InputTokens: 10, CostUSD: 2},
		"at least $2.00":     {InputTokens: 10, CostUSD: 2, Unpriced: true},
	} {
		testkit.Same(t, "usage", used.InBrief(), want)
	}
}
