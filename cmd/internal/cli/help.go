package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"pullwork/cmd/internal/cli/tty"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addHelp replaces cobra's usage text with one that fits the terminal and does
// not send people to --help, which git turns into a man page.
func (a *app) addHelp(root *cobra.Command) {
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		_, err := io.WriteString(cmd.OutOrStderr(), usageOf(cmd, a.printer(nil).Width))
		return err
	})
	root.SetHelpCommand(&cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show a command's flags and examples",
		GroupID: groupSetup,
		RunE: func(_ *cobra.Command, args []string) error {
			topic, rest, err := root.Find(args)
			if err != nil {
				return err
			}
			if topic.HasSubCommands() && len(rest) > 0 {
				return noSuchCommand(topic, rest)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	})
}

func usageOf(cmd *cobra.Command, width int) string {
	var sections []string
	add := func(title, body string) {
		if body != "" {
			sections = append(sections, title+"\n"+strings.TrimRight(body, "\n")+"\n")
		}
	}
	var forms string
	if cmd.Runnable() {
		forms = "  " + cmd.UseLine() + "\n"
	}
	if cmd.HasAvailableSubCommands() {
		forms += "  " + cmd.CommandPath() + " COMMAND\n"
	}
	add("Usage:", forms)
	add("Examples:", cmd.Example)
	for _, group := range slices.Concat(cmd.Groups(), []*cobra.Group{{Title: "Commands:"}}) {
		var list strings.Builder
		for _, sub := range cmd.Commands() {
			if sub.GroupID == group.ID && sub.IsAvailableCommand() {
				fmt.Fprintf(&list, "  %s %s\n", tty.Pad(sub.Name(), sub.NamePadding()), sub.Short)
			}
		}
		add(group.Title, list.String())
	}
	add("Flags:", flagUsages(cmd.LocalFlags(), width))
	add("Flags of every command:", flagUsages(cmd.InheritedFlags(), width))
	if cmd.HasAvailableSubCommands() {
		sections = append(sections, "For a command's flags and examples, run `"+cmd.CommandPath()+" COMMAND -h`.\n")
	}
	return strings.Join(sections, "\n")
}

func flagUsages(flags *pflag.FlagSet, width int) string {
	var shown pflag.FlagSet
	shown.SortFlags = true
	flags.VisitAll(func(flag *pflag.Flag) {
		plain := *flag
		if flag.Value.Type() == "bool" {
			// With only these methods, pflag adds no [=true|false] to the name.
			plain.Value = struct{ pflag.Value }{flag.Value}
		}
		shown.AddFlag(&plain)
	})
	return shown.FlagUsagesWrapped(width)
}
