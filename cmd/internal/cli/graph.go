package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/graph"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) graphCommand() *cobra.Command {
	var req kanban.BlockersRequest
	var mermaid bool
	cmd := &cobra.Command{
		Use:   "graph [ITEM]",
		Short: "Show which items wait for which",
		Long: "Show which items wait for which, as a tree or as a Mermaid flowchart. In the\n" +
			"tree, each item is printed above its blockers and its open children. With ITEM,\n" +
			"it shows only what that item waits for, and what waits for it.",
		Example:           "  git pull-work graph\n  git pull-work graph add-sso --mermaid > blockers.mmd",
		Args:              cmdline.Arguments(0, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if mermaid && a.out.json {
				return api.Usage("--mermaid and --json are two formats", "choose one")
			}
			if len(args) > 0 {
				req.Item = args[0]
				if req.Item == "" {
					return api.Usage("the item's name is empty", "name an item, or leave it out for the whole board")
				}
			}
			show := graph.PrintTree
			if mermaid {
				show = graph.PrintMermaid
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*kanban.BlockerGraph, error) {
				return kanban.Blockers(ctx, ws, req)
			}, show)
		},
	}
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "print a Mermaid flowchart")
	cmd.Flags().BoolVar(&req.All, "all", false, "follow the links of finished items too")
	return cmd
}
