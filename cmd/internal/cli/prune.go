package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
)

func (a *app) pruneCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove the worktrees and branches of merged items",
		Long: "Remove the worktrees and branches that the tool made, once the target branch has\n" +
			"all of their work, whether by a merge, a rebase or a squash.\n\n" +
			"It keeps a worktree that is in use, or that has the only copy of some work,\n" +
			"including work in a submodule or a nested clone. It says why it kept each one.",
		Example: "  git pull-work prune --dry-run\n  git pull && git pull-work prune",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.options.Quiet = dryRun
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*worktree.Pruned, error) {
				return worktree.Prune(ctx, ws, dryRun)
			}, printPruned)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be removed, and change nothing")
	return cmd
}

func printPruned(p *tty.Printer, r *worktree.Pruned) {
	verb := "Removed "
	label := "removed"
	if r.DryRun {
		verb = "Would remove "
		label = "remove"
	}
	if len(r.Removed) == 0 {
		p.Say("Nothing to remove.")
	} else {
		p.Say(verb + countRemoved(r.Removed) + ".")
	}
	name := func(w worktree.Workplace) string {
		if w.Worktree == "" {
			return w.Branch
		} else if w.Branch == "" {
			return tty.ShortPath(w.Worktree)
		}
		return w.Branch + " in " + tty.ShortPath(w.Worktree)
	}
	for _, w := range r.Removed {
		p.Field(label, name(w))
	}
	for _, w := range r.Kept {
		p.Field("kept", name(w)+": "+w.Message)
	}
}

func countRemoved(removed []worktree.Workplace) string {
	var worktrees, branches int
	for _, w := range removed {
		if w.Worktree != "" {
			worktrees++
		}
		if w.Branch != "" {
			branches++
		}
	}
	var parts []string
	if worktrees > 0 {
		parts = append(parts, plain.Count(worktrees, "worktree"))
	}
	if branches == 1 {
		parts = append(parts, "1 branch")
	} else if branches > 1 {
		parts = append(parts, strconv.Itoa(branches)+" branches")
	}
	return strings.Join(parts, " and ")
}
