package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/setup/client"
)

func (c *hookCommands) agentCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "agent CLIENT",
		Short: "Answer a hook of a coding agent's client, as set up by init --agent",
		Long: "Read a hook event from standard input, and print the answer as JSON. The agent's\n" +
			"client calls this command, so you do not need to. When a session starts, it\n" +
			"tells the agent its name. Before an edit, it refuses a file that somebody else\n" +
			"has claimed.",
		Example:   "  git pull-work hooks agent claude < event.json",
		Args:      cmdline.Arguments(1, 1),
		ValidArgs: client.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := client.Hook(cmd.Context(), *c.options, args[0], c.stdin)
			if err != nil {
				return err
			}
			return writeJSON(c.out, reply)
		},
	}
}

func printClients(p *tty.Printer, results []client.Result) {
	for _, r := range results {
		switch wrote := "wrote " + strings.Join(r.Changed, ", "); {
		case r.Incomplete && len(r.Changed) == 0:
			p.Field(r.Name, "is not fully set up")
		case r.Incomplete:
			p.Field(r.Name, wrote+", but is not fully set up")
		case len(r.Changed) == 0:
			p.Field(r.Name, "is set up")
		default:
			p.Field(r.Name, wrote+", to commit")
		}
		p.Field("then", r.Next)
	}
}
