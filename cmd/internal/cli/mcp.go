package cli

import (
	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/mcp"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Run the MCP server, for a coding agent",
		Long: "Serve the Model Context Protocol on standard input and output. A coding agent's\n" +
			"client starts it. A tool call that gives no actor uses the same name as the\n" +
			"command line would. Leases that are taken through the server are renewed until\n" +
			"the client disconnects.",
		Example: "  claude mcp add pull-work -- git pull-work mcp\n  codex mcp add pull-work -- git pull-work mcp",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			host, err := workspace.NewHost(a.options)
			if err != nil {
				return err
			}
			return mcp.Serve(ctx, host, programVersion(), a.stdin, a.out.stdout, a.out.warnOfTrouble)
		},
	}
}
