package cli

import (
	_ "embed" // for the playbook
	"io"

	"pullwork/cmd/internal/cli/cmdline"

	"github.com/spf13/cobra"
)

//go:embed guide.md
var playbook string

func (a *app) guideCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "guide",
		Short:   "Print short instructions for agents, to paste into AGENTS.md",
		Example: "  git pull-work guide >> AGENTS.md",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if a.out.json {
				return writeJSON(a.out, struct {
					Guide string `json:"guide"`
				}{playbook})
			}
			_, err := io.WriteString(a.out.stdout, playbook)
			return err
		},
	}
}
