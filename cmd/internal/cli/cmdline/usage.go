package cmdline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/cli/tty"
)

// Usage returns the forms, examples, commands and flags of a command, wrapped to
// width unless that is zero.
func Usage(cmd *cobra.Command, width int) string {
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
		for _, sub := range Subcommands(cmd) {
			if sub.GroupID == group.ID {
				fmt.Fprintf(&list, "  %s %s\n", tty.Pad(sub.Name(), sub.NamePadding()), sub.Short)
			}
		}
		add(group.Title, list.String())
	}
	flagSections := FlagSections(cmd.LocalFlags())
	ungrouped := "Flags"
	if len(flagSections) > 1 {
		ungrouped = "Other flags"
	}
	for _, section := range flagSections {
		add(cmp.Or(section.Title, ungrouped)+":", flagUsages(section.Flags, width))
	}
	add("Flags of every command:", flagUsages(cmd.InheritedFlags(), width))
	if cmd.HasAvailableSubCommands() {
		sections = append(sections, "For a command's flags and examples, run `"+cmd.CommandPath()+" COMMAND -h`.\n")
	}
	return strings.Join(sections, "\n")
}

func flagUsages(flags *pflag.FlagSet, width int) string {
	var shown pflag.FlagSet
	shown.SortFlags = flags.SortFlags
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
