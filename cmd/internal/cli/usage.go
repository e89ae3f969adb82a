package cli

import (
	"fmt"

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
	text := fmt.Sprintf("%s in (%s cached), %s out", usage.TokenCount(u.InputTokens), usage.TokenCount(u.CachedTokens), usage.TokenCount(u.OutputTokens))
	if u.CostUSD > 0 {
		text = usage.Dollars(u.CostUSD) + ", " + text
	}
	if u.Partial {
		return "at least " + text
	}
	return text
}

// costText is an amount in one figure: its money, or its tokens if the client gives no price.
func costText(u usage.Amount) string {
	text := usage.TokenCount(u.Tokens()) + " tokens"
	if u.CostUSD > 0 {
		text = usage.Dollars(u.CostUSD)
	}
	if u.Partial {
		return "at least " + text
	}
	return text
}
