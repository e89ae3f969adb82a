package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/cli/cmdline"
)

// reference is docs/commands.md.
func reference(root *cobra.Command) string {
	var b strings.Builder
	b.WriteString("# Commands\n\n<!-- Generated from the commands' help by `make docs`. -->\n\n")
	b.WriteString("`git pull-work help COMMAND` and the man pages have the same text.\n")
	described := map[option]string{}
	for cmd := range commands(root) {
		fmt.Fprintf(&b, "\n## %s\n\n```\n%s\n```\n\n%s\n", title(cmd), cmd.UseLine(), markdown(cmp.Or(cmd.Long, cmd.Short+".")))
		for _, section := range cmdline.FlagSections(cmd.LocalNonPersistentFlags()) {
			writeFlags(&b, cmp.Or(section.Title, "Flag"), title(cmd), section.Flags, described)
		}
		writeFlags(&b, "Flag of every command", title(cmd), cmd.PersistentFlags(), described)
		fmt.Fprintf(&b, "\n```sh\n%s\n```\n", dedent(cmd.Example))
	}
	return b.String()
}

func title(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.CommandPath(), cmd.Root().CommandPath()+" ")
}

// writeFlags describes each flag once. described has the command under which that was done.
func writeFlags(b *strings.Builder, heading, command string, flags *pflag.FlagSet, described map[option]string) {
	var rows strings.Builder
	repeated := map[string][]string{}
	for _, o := range options(flags) {
		if first, found := described[o]; found {
			_, long, _ := strings.Cut(o.name, "--")
			repeated[first] = append(repeated[first], "`--"+strings.Fields(long)[0]+"`")
		} else {
			described[o] = command
			fmt.Fprintf(&rows, "| %s | %s |\n", cell("`"+o.name+"`"), cell(o.usage))
		}
	}
	for _, first := range slices.Sorted(maps.Keys(repeated)) {
		fmt.Fprintf(&rows, "| %s | as for [`%s`](#%s) |\n", strings.Join(repeated[first], ", "), first, strings.ReplaceAll(first, " ", "-"))
	}
	if rows.Len() > 0 {
		fmt.Fprintf(b, "\n| %s | Meaning |\n|---|---|\n%s", heading, rows.String())
	}
}

// An option is a flag as a manual shows it.
type option struct{ name, usage string }

func options(flags *pflag.FlagSet) (shown []option) {
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + value)
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		switch f.DefValue {
		case "", "0", "0s", "false", "[]":
		default:
			usage += " (default " + f.DefValue + ")"
		}
		shown = append(shown, option{name, usage})
	})
	return shown
}

func cell(text string) string { return strings.ReplaceAll(escape(text), "|", `\|`) }

// markdown keeps help text as a terminal shows it: indented lines stay lined
// up, and outside `code` no character is markup.
func markdown(help string) string {
	var blocks, run []string
	indented := false
	flush := func() {
		if text := strings.Join(run, "\n"); indented && text != "" {
			blocks = append(blocks, "```\n"+dedent(text)+"\n```")
		} else if text != "" {
			blocks = append(blocks, escape(text))
		}
		run = nil
	}
	for line := range strings.SplitSeq(help, "\n") {
		if now := strings.HasPrefix(line, " "); line == "" || now != indented {
			flush()
			indented = now
		}
		if line != "" {
			run = append(run, line)
		}
	}
	flush()
	return strings.Join(blocks, "\n\n")
}

func escape(text string) string {
	markup := strings.NewReplacer(`\`, `\\`, "<", `\<`, "*", `\*`, "[", `\[`, " _", ` \_`, "\n#", "\n\\#")
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = markup.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

func dedent(text string) string {
	return strings.Trim(strings.ReplaceAll("\n"+text, "\n  ", "\n"), "\n")
}
