package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/steer"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) stopCommand() *cobra.Command {
	var req steer.Request
	cmd := &cobra.Command{
		Use:   "stop [ITEM]",
		Short: "Stop the runs in this clone, or one item's agent",
		Long: "Tell every run in this clone to start nothing new. Each finishes what it has\n" +
			"begun, lands what is finished, and ends. This command does not wait for that.\n" +
			"With --now, the runs end at once, as if you had pressed Ctrl-C.\n\n" +
			"With ITEM, it stops only that item's agent, at once. The work stays in its\n" +
			"worktree. The item then waits until you run `git pull-work answer`, whose text\n" +
			"the next agent reads.",
		Example:           "  git pull-work stop\n  git pull-work stop --now\n  git pull-work stop add-sso",
		Args:              cmdline.Arguments(0, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				req.Item = &args[0]
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*steer.Stopped, error) {
				return steer.Stop(ctx, ws, req)
			}, printStopped)
		},
	}
	cmd.Flags().BoolVar(&req.Now, "now", false, "end the runs as Ctrl-C does, without finishing what they have begun")
	return cmd
}

func printStopped(p *tty.Printer, s *steer.Stopped) {
	p.Warn(s.Warnings)
	if item := s.Item; item != nil {
		verb := "Stopped "
		if item.Pending {
			verb = "Stopping "
		}
		p.Hanging(tty.Bold(verb), item.Actor+" on "+item.ID)
		p.Field("worktree", tty.ShortPath(item.Worktree))
		p.Next(api.Run("answer", item.ID, "TEXT").Line())
		return
	}
	if s.Runs[0].Now {
		p.Hanging(tty.Bold("Stopping "), plain.Count(len(s.Runs), "run")+" at once")
		p.Next("nothing is lost; " + api.Run("report").Line() + " shows what is left")
		return
	}
	p.Hanging(tty.Bold("Stopping "), plain.Count(len(s.Runs), "run")+": nothing new starts, and what has begun is finished")
	p.Next("to end it at once, run " + api.Run("stop").With("now").Line())
}

func printStopping(p *tty.Printer, runs []slots.Stopping) {
	for _, run := range runs {
		how := "once it has finished what it has begun"
		if run.Now {
			how = "at once"
		}
		p.Field("stopping", fmt.Sprintf("the run (process %d) ends %s, as %s asked", run.PID, how, run.By))
	}
}
