package cli

import (
	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/mcp"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		GroupID: groupServe,
		Short:   "Serve the Model Context Protocol on stdio, for a coding agent",
		Long: "Serve the Model Context Protocol on stdio, for a coding agent. A tool that names\n" +
			"no actor acts as the command line would. Leases taken here are renewed until\n" +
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
