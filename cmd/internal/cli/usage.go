package cli

import (
	"fmt"
	"strconv"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
)

// printUsage prints what agents used, for each item and in all.
func printUsage(p *tty.Printer, u *usage.Total) {
	if u == nil {
		return
	}
	printSome(p, "Items that used tokens", u.Items, func(item usage.ItemTotal) []tty.Span {
		sessions := plain.Count(item.Attempts, "attempt")
		if item.Reviews > 0 {
			sessions += ", " + plain.Count(item.Reviews, "review")
		}
		return []tty.Span{tty.Plain(item.ID), tty.Dim(sessions), tty.Plain(usageText(item.Amount))}
	})
	if len(u.Items) > 1 {
		p.Out.Line(tty.Bold("In all: "), tty.Plain(usageText(u.Amount)))
	}
}

func usageText(u usage.Amount) string {
	if u == (usage.Amount{Partial: true}) {
		return "not reported"
	}
	text := fmt.Sprintf("%s in (%s cached), %s out", tokens(u.InputTokens), tokens(u.CachedTokens), tokens(u.OutputTokens))
	if u.CostUSD > 0 {
		text = dollars(u.CostUSD) + ", " + text
	}
	if u.Partial {
		return "at least " + text
	}
	return text
}

// costText is an amount in one figure: its money, or its tokens if the client gives no price.
func costText(u usage.Amount) string {
	text := tokens(u.InputTokens+u.OutputTokens) + " tokens"
	if u.CostUSD > 0 {
		text = dollars(u.CostUSD)
	}
	if u.Partial {
		return "at least " + text
	}
	return text
}

// dollars never shows a cost as nothing.
func dollars(cost float64) string { return fmt.Sprintf("$%.2f", max(cost, 0.01)) }

func tokens(n int64) string {
	switch {
	case n < 10_000:
		return strconv.FormatInt(n, 10)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}
