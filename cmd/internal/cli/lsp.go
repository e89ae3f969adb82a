package cli

import (
	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/lsp"
	"pullwork/cmd/internal/work/api"
)

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long: "Run the language server on standard input and output. Your editor starts it. It\n" +
			"shows who holds a page and what is wrong with the page, completes keys, statuses\n" +
			"and ids, and jumps to blockers. It offers claim, release and done as code\n" +
			"actions.",
		Example: "  git pull-work lsp\n  git pull-work lsp --stdio --actor human:owner@example.com",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.out.json {
				return api.Usage("lsp speaks its own protocol, and has no --json", "leave it out")
			}
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			return lsp.Serve(ctx, a.options, a.stdin, a.out.stdout, a.out.warnOfTrouble)
		},
	}
	cmd.Flags().Bool("stdio", true, "use standard input and output, the only transport; some editors always pass it")
	return cmd
}
