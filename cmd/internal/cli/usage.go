package cli

import (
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
		return []tty.Span{tty.Plain(item.ID), tty.Dim(sessions), tty.Plain(item.InFull())}
	})
	if len(u.Items) > 1 {
		p.Out.Line(tty.Bold("In all: "), tty.Plain(u.InFull()))
	}
}
