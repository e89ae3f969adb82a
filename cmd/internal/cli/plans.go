package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

func (a *app) driftCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "drift ITEM",
		GroupID: groupBoard,
		Short:   "Show what changed on the target since an item was planned",
		Long: "Show what changed on the target since an item was planned. The plan is fresh,\n" +
			"drifted, stale or not_verified. It exits 4 for not_verified, and otherwise 0.",
		Example:           "  git pull-work drift add-sso",
		Args:              cmdline.Arguments(1, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			drift, err := respond(a.out, a.options, cmd, func(ctx context.Context, ws *workspace.Workspace) (*backlog.DriftReport, error) {
				return backlog.Drift(ctx, ws, args[0])
			}, func(p *tty.Printer, d *backlog.DriftReport) {
				p.Hanging(tty.Bold(d.ID+"  "), planLine(&d.Freshness))
				printChanges(p, d)
				if d.Classification == selection.Stale {
					p.Next("review the plan, then git pull-work replan " + plain.Arg(d.ID))
				}
			})
			if err != nil {
				return err
			}
			return a.out.exitWith(drift.Error)
		},
	}
}

func printChanges(p *tty.Printer, d *backlog.DriftReport) {
	const few = 10
	if d.CommitsSince != nil {
		since := plain.Count(*d.CommitsSince, "commit") + " on " + d.TargetRef
		if d.PlannedAgeDays != nil {
			since += ", " + plain.Count(*d.PlannedAgeDays, "day")
		}
		p.Field("since", since)
	}
	p.Field("in scope", plain.Some(d.Intersections, few))
	p.Field("changed", plain.Some(d.ChangedFiles, few))
	var kinds []string
	for _, kind := range d.MaterialDrift {
		if kind != selection.NoMaterialDrift {
			kinds = append(kinds, string(kind))
		}
	}
	p.Field("material", strings.Join(kinds, ", "))
	for _, conflict := range d.Conflicts[:min(len(d.Conflicts), few)] {
		p.Field("overlaps", conflict.Path+" ("+conflict.Actor+") in "+plain.Some(conflict.Files, 3))
	}
	for _, reason := range d.Reasons[1:] {
		p.Field("note", reason)
	}
}

func (a *app) replanCommand() *cobra.Command {
	var stale bool
	cmd := &cobra.Command{
		Use:     "replan {ITEM... | --stale}",
		GroupID: groupBoard,
		Short:   "Show what changed, and stamp a new planned base",
		Long: "Show what changed since each item was planned, and stamp its page with the\n" +
			"target's tip. The stamp says that the plan fits today's code, so check that it does.",
		Example:           "  git pull-work replan audit-log\n  git pull-work replan --stale",
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*edit.Replanned, error) {
				return edit.Replan(ctx, ws, args, stale)
			}, func(p *tty.Printer, r *edit.Replanned) {
				for _, d := range r.Items {
					p.Out.Line(tty.Bold("Replanned "+d.ID), tty.Plain(" at "+r.TargetRef+" "+short(r.TargetSHA)))
					p.Field("was", planLine(&d.Freshness))
					printChanges(p, &d)
				}
				if len(r.Items) == 0 {
					p.Say("No plan was stamped: none here is stale.")
				}
				p.Warn(r.Warnings)
			})
		},
	}
	cmd.Flags().BoolVar(&stale, "stale", false, "stamp every open item whose plan is stale")
	return cmd
}
