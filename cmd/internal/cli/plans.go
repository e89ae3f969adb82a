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
		Use:   "drift ITEM",
		Short: "Show how the code has changed since an item was planned",
		Long: "Show what has changed on the target branch since an item was planned, and\n" +
			"whether its plan is fresh, drifted, stale or not_verified. It exits 4 for\n" +
			"not_verified, and otherwise 0.",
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
		Use:   "replan {ITEM... | --stale}",
		Short: "Confirm that an item's plan still fits the code",
		Long: "Show what has changed since each item was planned, and record the target\n" +
			"branch's current commit on its page. That tells agents that the plan fits\n" +
			"today's code, so check that it does.",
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
					p.Say("No plan here is stale, so nothing was changed.")
				}
				p.Warn(r.Warnings)
			})
		},
	}
	cmd.Flags().BoolVar(&stale, "stale", false, "confirm the plan of every open item whose plan is stale")
	return cmd
}
