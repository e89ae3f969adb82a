package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/restructure"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) restructureCommands() []*cobra.Command {
	return []*cobra.Command{
		a.restructureCommand(restructure.Move, &cobra.Command{
			Use:   "mv FROM TO",
			Short: "Move or rename a page or a folder, and update the links to it",
			Long: "Move or rename a page or a folder of the board. TO is a path, a folder, or a new\n" +
				"name in the same folder. Blockers, parents, markdown links and wiki links are\n" +
				"updated, and your claim moves with the page. It overwrites nothing, and does not\n" +
				"move a page that somebody else holds.",
			Example: "  git pull-work mv add-sso single-sign-on\n  git pull-work mv tasks/auth tasks/accounts --dry-run\n  git pull-work mv --continue",
		}),
		a.restructureCommand(restructure.Merge, &cobra.Command{
			Use:   "merge FROM INTO",
			Short: "Combine two items into one",
			Long: "Add the text and the blockers of FROM to INTO, remove FROM, and point its links\n" +
				"at INTO. No text is lost. It does not merge a page that somebody else holds.",
			Example: "  git pull-work merge oidc-login add-sso --dry-run\n  git pull-work merge oidc-login add-sso",
		}),
	}
}

type restructureCall = func(context.Context, *workspace.Workspace, restructure.Request) (*restructure.Result, error)

func (a *app) restructureCommand(call restructureCall, cmd *cobra.Command) *cobra.Command {
	var dryRun, finish, undo bool
	cmd.ValidArgsFunction = a.completeItems
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case finish && undo, dryRun && (finish || undo):
			return api.Usage("--dry-run, --continue and --abort exclude each other", "give one of them")
		case finish || undo:
			return cmdline.Arguments(0, 0)(cmd, args)
		}
		return cmdline.Arguments(2, 2)(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.options.Quiet = dryRun
		return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*restructure.Result, error) {
			switch {
			case finish:
				return restructure.Continue(ctx, ws)
			case undo:
				return restructure.Abort(ctx, ws)
			}
			return call(ctx, ws, restructure.Request{From: args[0], To: args[1], DryRun: dryRun})
		}, printRestructured)
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the plan, and change nothing")
	cmd.Flags().BoolVar(&finish, "continue", false, "finish a move or merge that was interrupted")
	cmd.Flags().BoolVar(&undo, "abort", false, "undo a move or merge that was interrupted")
	return cmd
}

func printRestructured(p *tty.Printer, r *restructure.Result) {
	verbs := map[string][2]string{
		restructure.Done:    {"Moved", "Merged"},
		restructure.Planned: {"Would move", "Would merge"},
		restructure.Undone:  {"Undid the move of", "Undid the merge of"},
	}[r.Status]
	for _, move := range r.Moves {
		verb := verbs[0]
		to := " to "
		if move.Merged {
			verb = verbs[1]
			to = " into "
		}
		p.Out.Line(tty.Bold(verb+" "), tty.Plain(move.From+to+move.To))
		if r.Status != restructure.Undone && move.FromID != move.ToID && !move.Merged {
			p.Field("id", move.FromID+" becomes "+move.ToID)
		}
		if r.Status != restructure.Undone && move.Claimed {
			p.Field("claim", "follows the page")
		}
	}
	if len(r.Links) > 0 {
		p.Field("links", plain.Count(len(r.Links), "change"))
	}
	for _, link := range r.Links {
		change := link.From + " -> " + link.To
		if link.To == "" {
			change = link.From + " (dropped)"
		}
		p.Out.Line(tty.Dim("    "+link.Path+":"+strconv.Itoa(link.Line)+"  "), tty.Plain(change))
	}
	p.Warn(r.Warnings)
}
