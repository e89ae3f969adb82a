package cli

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
)

func (a *app) watchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch",
		Short: "Print each change to the board and the leases as it happens",
		Long: "Print each change to the board and the leases as it happens, whichever process\n" +
			"or worktree made it. Every 30 seconds it also tidies up expired leases. With\n" +
			"--json, each event is one line. If your file system does not report changes, set\n" +
			"KIWI_POLL=1.",
		Example: "  git pull-work watch\n  git pull-work watch --json | jq 'select(.event == \"ready\")'",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			var unwritten error
			err := watch.Run(ctx, a.options, func(event watch.Event) {
				unwritten = a.out.printEvent(event)
				if unwritten != nil {
					stop()
				}
			})
			if err != nil {
				return err
			}
			return unwritten
		},
	}
}

func (o *output) printEvent(e watch.Event) error {
	if o.json {
		return writeJSON(o, e)
	}
	text := e.Path
	switch e.Event {
	case watch.Claimed, watch.Renewed, watch.Superseded:
		text += "  " + e.Actor + " until " + api.Clock(e.ExpiresAt, e.At)
		if e.Previous != "" {
			text += ", from " + e.Previous
		}
	case watch.Released, watch.Expired:
		text += "  " + e.Actor
		if e.Outcome != "" {
			text += ", " + e.Outcome
		}
	case watch.TargetMoved:
		text = e.Ref + " is at " + short(e.SHA)
	case watch.Failed:
		text = e.Error.Error()
		if e.Hint != nil {
			text += "; " + e.Hint.String()
		}
	case watch.Watching:
		text = "the board and the leases; Ctrl-C stops"
	case watch.Changed:
		text = "the config, or an item's class"
	}
	p := o.printer(nil)
	p.Out.Line(tty.Dim(e.At.Local().Format(time.TimeOnly)+"  "), tty.Bold(tty.Pad(e.Event, len(watch.PageChanged)+2)), tty.Plain(text))
	return p.Flush()
}
