package cli

import (
	"io"

	"pullwork/cmd/internal/cli/cmdline"

	"github.com/spf13/cobra"
)

// addHelp replaces cobra's usage text with one that fits the terminal and does
// not send people to --help, which git turns into a man page.
func (a *app) addHelp(root *cobra.Command) {
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		_, err := io.WriteString(cmd.OutOrStderr(), cmdline.Usage(cmd, a.out.printer(nil).Width))
		return err
	})
	root.SetHelpCommand(&cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Show a command's flags and examples",
		RunE: func(_ *cobra.Command, args []string) error {
			topic, rest, err := root.Find(args)
			if err != nil {
				return err
			}
			if topic.HasSubCommands() && len(rest) > 0 {
				return cmdline.NoSuchCommand(topic, rest)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	})
}
