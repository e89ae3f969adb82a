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
		Use:   "claim PATH|ITEM",
		Short: "Take or renew a lease on one item or file",
		Long: "Take a lease on one item or file, or renew yours. Unlike next, it does not check\n" +
			"that the item is ready or that its plan still fits the code. It also replaces\n" +
			"somebody else's expired lease.",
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
		Use:   "release PATH|ITEM",
		Short: "Give an item back without finishing it",
		Long: "End your lease on an item or a file. The item is then free for others, with two\n" +
			"exceptions:\n" +
			"  - If your copy of its page is finished or in review, it is awaiting merge.\n" +
			"  - If your branch or linked worktree has work on it, it is abandoned, and\n" +
			"    next --reclaim continues that work.",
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
	cmd.Flags().StringVar(&req.Note, "note", "", "leave `TEXT` for whoever continues the work, and in the journal")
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
		Short:   "Extend all of your leases",
		Long:    "Extend all of your leases. It exits 6 if somebody else has taken one of them.",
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
		Short:   "List who holds what, and until when",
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
		Use:   "sweep",
		Short: "Tidy up expired leases and old records",
		Long: "Note expired leases in the journal, and delete the records that are no longer\n" +
			"needed. This only tidies up: which items are offered does not depend on it.",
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
