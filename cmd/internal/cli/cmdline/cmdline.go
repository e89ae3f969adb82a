// Package cmdline checks and reads what was typed after a command, and says how it
// should have been typed. It knows no command in particular.
package cmdline

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/suggest"
	"pullwork/cmd/internal/work/api"
)

// HelpHint points to a command's help.
func HelpHint(cmd *cobra.Command) string { return "see `" + cmd.CommandPath() + " -h`" }

// NoSuchCommand is the argument check of a command that only holds others.
func NoSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	hint := HelpHint(cmd)
	if near := suggest.Nearest(args[0], names); near != "" {
		hint = "did you mean `" + cmd.CommandPath() + " " + near + "`?"
	} else if !cmd.HasParent() {
		hint += "; to take one item, run `git pull-work next ITEM`"
	}
	return api.Usage("there is no command "+args[0], hint)
}

// FlagError words an error in a flag, and suggests the flag that was meant.
func FlagError(cmd *cobra.Command, err error) error {
	hint := HelpHint(cmd)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if near := suggest.Nearest(unknown.GetSpecifiedName(), names); near != "" {
			hint = "did you mean --" + near + "?"
		} else if unknown.GetSpecifiedShortnames() != "" {
			hint += "; put -- before text that starts with a hyphen"
		}
	}
	return api.Usage(err.Error(), hint)
}

// Arguments checks a command's count of arguments. A negative most means any.
func Arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := "usage: " + strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(args) < least:
			return api.Usage(cmd.Name()+" needs more arguments", usage)
		case most >= 0 && len(args) > most:
			return api.Usage(cmd.Name()+" does not take the argument "+args[most], usage)
		}
		return nil
	}
}

// RefuseBlank catches a flag whose value was an unset shell variable.
func RefuseBlank(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), "")
		}
		if strings.TrimSpace(value) == "" {
			return api.Usage("--"+name+" is empty", "give it a value, or leave it out")
		}
	}
	return nil
}

// AsksForJSON is for a command line that could not be parsed.
func AsksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}
