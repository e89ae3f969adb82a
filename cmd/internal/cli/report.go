package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/work/report"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) reportCommand() *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Show what needs you, what has landed, and what is under way",
		Long: "Read this in the morning. It shows, in this order:\n" +
			"  1. What needs you, such as questions, failures and work to approve, each with\n" +
			"     the command to run.\n" +
			"  2. Landed work that deserves a look.\n" +
			"  3. All landed work, newest first, with its summary, size, review and cost.\n" +
			"  4. What is running, what is waiting, and the new items that agents added.",
		Example: "  git pull-work report\n  git pull-work report --since 3d --json",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			made, err := respond(a.out, a.options, cmd, func(ctx context.Context, ws *workspace.Workspace) (*report.Report, error) {
				return report.MakeSince(ctx, ws, since)
			}, printReport)
			if err != nil {
				return err
			}
			return a.out.exitWith(made.Error)
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "list what landed or was filed since `WHEN`, a duration or a date (default: the last night, however long ago)")
	return cmd
}

// printSome prints a heading with a count, and the first of its rows.
func printSome[T any](p *tty.Printer, heading string, list []T, row func(T) []tty.Span) {
	const few = 20
	if len(list) == 0 {
		return
	}
	p.Out.Line(tty.Bold(fmt.Sprintf("%s: %d", heading, len(list))))
	var rows [][]tty.Span
	for _, entry := range list[:min(len(list), few)] {
		cells := row(entry)
		cells[0].Text = "  " + cells[0].Text
		rows = append(rows, cells)
	}
	p.Table(rows)
	if len(list) > few {
		p.Out.Line(tty.Dim(fmt.Sprintf("  and %d more; --json lists all", len(list)-few)))
	}
}

// A logsAction is logs, with the value of its flag.
type logsAction struct {
	out     *output
	options *workspace.Options

	follow bool
}

func (a *app) logsCommand() *cobra.Command {
	logs := &logsAction{out: a.out, options: &a.options}
	cmd := &cobra.Command{
		Use:   "logs [ITEM]",
		Short: "Show the output of an item's agents and checks",
		Long: "Show the output of each attempt, set-up and check of an item, oldest first. With\n" +
			"no ITEM, show the output of the checks that landings ran.\n\n" +
			"Logs stay in the clone that ran the command. Of a long log, only the start and\n" +
			"the end are kept.",
		Example:           "  git pull-work logs add-sso\n  git pull-work logs add-sso --follow",
		Args:              cmdline.Arguments(0, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			return logs.print(cmd.Context(), strings.Join(args, ""))
		},
	}
	cmd.Flags().BoolVarP(&logs.follow, "follow", "f", false, "go on printing until the running command has ended")
	return cmd
}

func (l *logsAction) print(ctx context.Context, name string) error {
	ws, err := workspace.Open(*l.options)
	if err != nil {
		return err
	}
	defer ws.Close()
	reader, err := report.OpenLogs(ctx, ws, name)
	if err != nil {
		return err
	}
	for first := true; ; first = false {
		running := l.follow && reader.Running()
		found, err := reader.Next(running)
		if err != nil {
			return err
		}
		if l.out.json && (first || len(found.Logs) > 0) {
			err = writeJSON(l.out, found)
		} else if !l.out.json {
			err = l.printText(found, first && !running)
		}
		if err != nil || !running {
			return err
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func (l *logsAction) printText(found *report.Logs, all bool) error {
	p := l.out.printer(nil)
	if all && len(found.Logs) == 0 {
		p.Say("Nothing has been run for " + cmp.Or(found.ID, "a landing") + " in this clone.")
	}
	for _, log := range found.Logs {
		p.Out.WriteString(strings.TrimSuffix(log.Text, "\n") + "\n")
	}
	return p.Flush()
}
