package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/undo"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

func (a *app) undoCommand() *cobra.Command {
	var req undo.Request
	cmd := &cobra.Command{
		Use:   "undo ITEM...",
		Short: "Revert landed work, and offer the item again with your feedback",
		Long: "Revert the work of the items in one new commit on the target branch, and reopen\n" +
			"them. The revert has to pass the check first. The next run does the items again,\n" +
			"and the agent reads your --feedback.\n\n" +
			"It changes nothing, and exits 3, if the revert conflicts with later work, if the\n" +
			"check fails, or if other landed items depend on these.",
		Example:           "  git pull-work undo add-sso --feedback \"Tokens must not be logged.\" --dependents",
		Args:              cmdline.Arguments(1, -1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmdline.RefuseBlank(cmd, "check", "setup", "feedback"); err != nil {
				return err
			}
			req.Items = args
			a.options.Quiet = req.DryRun
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			result, err := respond(a.out, a.options, cmd, func(_ context.Context, ws *workspace.Workspace) (*undo.Result, error) {
				return undo.Undo(ctx, ws, req)
			}, printUndone)
			if err != nil {
				return err
			}
			return a.out.exitWith(result.Error)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Feedback, "feedback", "", "`TEXT` that tells the next agent what was wrong")
	flags.BoolVar(&req.Drop, "drop", false, "cancel the items, instead of offering them again")
	flags.BoolVar(&req.Dependents, "dependents", false, "also undo the landed items that depend on them")
	flags.StringVar(&a.options.Check, "check", "", "undo only if the result passes the shell command `CMD` (default: check in the config)")
	flags.BoolVar(&req.NoCheck, "no-check", false, "undo without testing the result")
	flags.BoolVar(&req.Push, "push", false, "undo by pushing to the target branch's upstream")
	flags.BoolVar(&req.DryRun, "dry-run", false, "show what would be reverted, without running the check or changing anything")
	setupFlag(flags, &a.options)
	sandboxFlag(flags, &a.options)
	return cmd
}

func printUndone(p *tty.Printer, r *undo.Result) {
	if r.Error != nil {
		if r.Commit != "" {
			p.Warn(r.Warnings)
		}
		return
	}
	count := plain.Count(len(r.Items), "item")
	switch {
	case r.DryRun:
		p.Out.Line(tty.Bold("Would undo "+count), tty.Plain(" on "+r.Target+", if the check passes"))
	case r.Commit == "":
		p.Out.Line(tty.Bold("Already undone"), tty.Plain(" on "+r.Target))
	default:
		p.Out.Line(tty.Bold("Undid "+count), tty.Plain(" on "+r.Target+", now at "+short(r.TargetSHA)+", after "+plain.Count(r.ChecksRun, "check")))
	}
	for _, it := range r.Items {
		label := "reopened"
		if it.Status == selection.Cancelled {
			label = "dropped"
		}
		if r.DryRun {
			label = "reverts"
		}
		words := []string{it.ID}
		for _, commit := range it.Reverted {
			words = append(words, short(commit))
		}
		words = append(words, it.Title)
		if it.DependsOn != "" {
			words = append(words, "(depends on "+it.DependsOn+")")
		}
		p.Field(label, strings.Join(words, "  "))
	}
	for _, id := range r.Returned {
		p.Field("returned", id+": it was built on the undone work, and had not landed")
	}
	p.Warn(r.Warnings)
}
