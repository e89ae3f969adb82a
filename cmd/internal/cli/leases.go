package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) claimCommand() *cobra.Command {
	var term string
	cmd := &cobra.Command{
		Use:     "claim PATH|ITEM",
		GroupID: groupLeases,
		Short:   "Lease one file or item, or renew your lease on it",
		Long: "Lease one file or item, or renew your lease on it. This is only the lease: it\n" +
			"checks neither readiness nor the plan, and an expired lease is no obstacle.",
		Example:           "  git pull-work claim add-sso --lease 45m\n  git pull-work claim docs/login.md",
		Args:              cmdline.Arguments(1, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*lease.Claimed, error) {
				return lease.Claim(ctx, ws, args[0], term)
			}, printClaimed)
		},
	}
	leaseFlag(cmd.Flags(), &term)
	return cmd
}

func printClaimed(p *tty.Printer, c *lease.Claimed) {
	verb := "Claimed "
	if c.Renewed {
		verb = "Renewed "
	}
	p.Say(verb + c.Path + " for " + c.ClaimedBy + " " + api.Until(c.ExpiresAt, p.Now))
	if old := c.Previous; old != nil && old.Branch != "" {
		p.Field("previous", old.Actor+", on "+old.Branch)
	} else if old != nil {
		p.Field("previous", old.Actor)
	}
	p.Warn(c.Warnings)
}

func (a *app) releaseCommand() *cobra.Command {
	var req lease.ReleaseRequest
	cmd := &cobra.Command{
		Use:     "release PATH|ITEM",
		GroupID: groupLeases,
		Short:   "End your lease",
		Long: "End your lease. The item is then free, unless your copy of its page is finished\n" +
			"or in review (it awaits merge), or your branch or linked worktree has work on it\n" +
			"(it is given up, and can be reclaimed).",
		Example:           "  git pull-work release add-sso --note \"needs a decision on the provider\"",
		Args:              cmdline.Arguments(1, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Path = args[0]
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*lease.Released, error) {
				return lease.Release(ctx, ws, req)
			}, printReleased)
		},
	}
	cmd.Flags().StringVar(&req.Note, "note", "", "keep `TEXT` in the journal, and for whoever resumes the work")
	return cmd
}

func printReleased(p *tty.Printer, r *lease.Released) {
	p.Say("Released " + r.Path)
	switch r.Outcome {
	case lease.AwaitingMerge:
		p.Field("now", "awaiting merge, so no other worktree is offered it")
	case lease.GivenUp:
		p.Field("now", "reclaimable, because of "+r.Left)
	case lease.Freed:
	}
}

func (a *app) renewCommand() *cobra.Command {
	var term string
	cmd := &cobra.Command{
		Use:     "renew",
		GroupID: groupLeases,
		Short:   "Extend all of your leases",
		Long:    "Extend all of your leases. It exits 6 if another actor has taken one of them.",
		Example: "  git pull-work renew\n  git pull-work renew --lease 2h",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := respond(a.out, a.options, cmd, func(ctx context.Context, ws *workspace.Workspace) (*lease.Renewal, error) {
				return lease.Renew(ctx, ws, term)
			}, func(p *tty.Printer, r *lease.Renewal) {
				for _, claim := range r.Claims {
					p.Say("Renewed " + claim.Path + " " + api.Until(claim.ExpiresAt, p.Now))
				}
				if len(r.Claims)+len(r.Lost) == 0 {
					p.Say("You hold no lease.")
				}
			})
			if err != nil {
				return err
			}
			return a.out.exitWith(result.Error)
		},
	}
	cmd.Flags().StringVar(&term, "lease", "", "hold each lease for `DURATION` from now (default: its own duration)")
	return cmd
}

func (a *app) claimsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "claims",
		GroupID: groupLeases,
		Short:   "List the leases that have not expired",
		Example: "  git pull-work claims --json",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return answer(a, cmd, lease.List, printClaims)
		},
	}
}

func printClaims(p *tty.Printer, list *lease.ClaimList) {
	printProblems(p, list.Problems)
	if len(list.Claims) == 0 {
		p.Say("No live claims.")
		return
	}
	rows := [][]tty.Span{{tty.Dim("PATH"), tty.Dim("HOLDER"), tty.Dim("LEASE"), tty.Dim("BRANCH")}}
	for _, c := range list.Claims {
		rows = append(rows, []tty.Span{tty.Bold(c.Path), tty.Plain(c.ClaimedBy), tty.Plain(api.Until(c.ExpiresAt, p.Now)), tty.Plain(c.Branch)})
	}
	p.Table(rows)
}

func (a *app) sweepCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "sweep",
		GroupID: groupLeases,
		Short:   "Journal expired leases, and drop records that are no longer needed",
		Long: "Journal expired leases, and drop records that are no longer needed. No item's\n" +
			"class depends on whether a sweep has run.",
		Example: "  git pull-work sweep",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return answer(a, cmd, lease.Sweep, func(p *tty.Printer, r *lease.Swept) {
				p.Say(fmt.Sprintf("Swept %s, and cleared %s.", plain.Count(len(r.Expired), "expired lease"), plain.Count(r.Cleared, "record")))
				for _, claim := range r.Expired {
					p.Field("expired", claim.Path+" ("+claim.ClaimedBy+")")
				}
			})
		},
	}
}
