package cli

import (
	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backup"
	"pullwork/cmd/internal/work/lease"
)

func (a *app) syncCommand() *cobra.Command {
	var push bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Exchange leases with other clones, through the claims remote",
		Long: "Exchange leases with the claims remote, the git remote through which clones\n" +
			"share them. It:\n" +
			"  - publishes what you did with --offline\n" +
			"  - decides who keeps an item that two clones hold\n" +
			"  - restores this clone's leases if the remote has lost them\n" +
			"  - removes the remote's records of merged work\n\n" +
			"If the board is GitHub's issues, it also fetches them.",
		Example: "  git pull-work next --offline\n  git pull-work sync",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if push {
				return answer(a, cmd, backup.Sync, printSynced)
			}
			return answer(a, cmd, lease.Sync, printSynced)
		},
	}
	cmd.Flags().BoolVar(&push, "push", false, "also push agents' work that has not landed, and free the items of killed runs; use it before a machine goes away")
	return cmd
}

func printSynced(p *tty.Printer, r *lease.Synced) {
	p.Out.Line(tty.Bold("Synced"), tty.Plain("  "+plain.Count(len(r.Claims), "live claim")))
	p.Field("published", plain.Some(r.Published, 5))
	p.Field("pushed", plain.Some(r.Pushed, 5))
	for _, settled := range r.Settled {
		p.Field("settled", settled.Path+" goes to "+settled.Winner+", not "+settled.Loser+" ("+settled.Verdict+")")
	}
	if r.Cleared > 0 {
		p.Field("cleared", plain.Count(r.Cleared, "record"))
	}
	printProblems(p, r.Problems)
	p.Warn(r.Warnings)
}
