package cli

import (
	"fmt"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/report"
)

func printDenied(p *tty.Printer, denied *report.Denied) {
	const few = 10
	if denied == nil {
		return
	}
	p.Out.Line(tty.Bold(fmt.Sprintf("Commands that agents were not allowed to run: %d", len(denied.Commands))))
	for _, command := range denied.Commands[:min(len(denied.Commands), few)] {
		var since string
		if command.NowAllowed {
			since = " (now in allow)"
		}
		p.Out.Line(tty.Plain("  "+command.ID+": "), tty.Dim(command.Command), tty.Plain(since))
	}
	if len(denied.Commands) > few {
		p.Out.Line(tty.Dim(fmt.Sprintf("  and %d more; --json lists them", len(denied.Commands)-few)))
	}
	for _, id := range denied.Incomplete {
		p.Out.Line(tty.Dim("  " + id + " was refused more commands than are listed here"))
	}
	if denied.ConfigLine != "" {
		p.Out.Line(tty.Plain("  To allow some of these, commit this line in " + config.Path + ". Read it first, since agents chose the commands:"))
		p.Out.Line(tty.Plain("    "), tty.Bold(denied.ConfigLine))
	}
}
