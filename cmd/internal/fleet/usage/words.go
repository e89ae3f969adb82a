package usage

import (
	"fmt"
	"strconv"
)

// Dollars words a cost, and never shows it as nothing.
func Dollars(cost float64) string { return fmt.Sprintf("$%.2f", max(cost, 0.01)) }

// TokenCount words a number of tokens.
func TokenCount(n int64) string {
	switch {
	case n < 10_000:
		return strconv.FormatInt(n, 10)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}

// InFull words all of the amount's figures.
func (a Amount) InFull() string {
	text := fmt.Sprintf("%s in (%s cached), %s out", TokenCount(a.InputTokens), TokenCount(a.CachedTokens), TokenCount(a.OutputTokens))
	if a.CostUSD > 0 {
		text = Dollars(a.CostUSD) + ", " + text
	}
	return a.hedged(text)
}

// InBrief is the amount in one figure: its money, or its tokens if the client gives no price.
func (a Amount) InBrief() string {
	if a.CostUSD > 0 {
		return a.hedged(Dollars(a.CostUSD))
	}
	return a.hedged(TokenCount(a.Tokens()) + " tokens")
}

// hedged says so if some figures are less than what was used.
func (a Amount) hedged(figures string) string {
	switch {
	case a == Amount{Partial: true}:
		return "not reported"
	case a.Partial, a.Unpriced && a.CostUSD > 0:
		return "at least " + figures
	}
	return figures
}
