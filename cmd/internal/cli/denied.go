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
	p.Out.Line(tty.Bold(fmt.Sprintf("Refused to agents: %d", len(denied.Commands))))
	for _, command := range denied.Commands[:min(len(denied.Commands), few)] {
		p.Out.Line(tty.Plain("  "+command.ID+": "), tty.Dim(command.Command))
	}
	if len(denied.Commands) > few {
		p.Out.Line(tty.Dim(fmt.Sprintf("  and %d more; --json lists all", len(denied.Commands)-few)))
	}
	if denied.ConfigLine != "" {
		p.Out.Line(tty.Plain("  To allow some of these, put this line in " + config.Path + ". It leaves out those known to do harm:"))
		p.Out.Line(tty.Plain("    "), tty.Bold(denied.ConfigLine))
	}
}
