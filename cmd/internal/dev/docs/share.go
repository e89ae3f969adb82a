package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/completion"
)

// writeShare writes each file where its reader looks below a prefix's share
// folder. The Makefile's uninstall lists the same places.
func writeShare(root *cobra.Command, dir string) error {
	for shell, path := range map[string]string{
		"bash": "bash-completion/completions/git-pull-work",
		"zsh":  "zsh/site-functions/_git-pull-work",
		"fish": "fish/vendor_completions.d/git-pull-work.fish",
	} {
		script, err := completion.Script(shell)
		if err != nil {
			return err
		}
		if err := writeFile(filepath.Join(dir, path), []byte(script)); err != nil {
			return err
		}
	}
	if err := writeFile(filepath.Join(dir, "fish/vendor_conf.d/git-pull-work.fish"), []byte(completion.FishBridge)); err != nil {
		return err
	}

	// The generator reads Long as markdown. Its own lists of flags lose the
	// values' names, so they are written there and then hidden from it.
	for cmd := range commands(root) {
		cmd.Long = description(cmd)
		cmd.Example = dedent(cmd.Example)
		cmd.DisableAutoGenTag = true
	}
	for cmd := range commands(root) {
		cmd.InitDefaultHelpFlag()
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { f.Hidden = true })
	}
	for cmd := range commands(root) {
		name := strings.ReplaceAll(cmd.CommandPath(), " ", "-")
		var page bytes.Buffer
		if err := doc.GenMan(cmd, &doc.GenManHeader{Title: strings.ToUpper(name), Source: "git pull-work", Manual: "Git Manual"}, &page); err != nil {
			return err
		}
		if err := writeFile(filepath.Join(dir, "man", "man1", name+".1"), page.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// description is a man page's text from DESCRIPTION to OPTIONS.
func description(cmd *cobra.Command) string {
	var b strings.Builder
	b.WriteString(markdown(cmp.Or(cmd.Long, cmd.Short+".")))
	if cmd.HasAvailableSubCommands() {
		b.WriteString("\n\n# COMMANDS")
	}
	for _, sub := range cmdline.Subcommands(cmd) {
		fmt.Fprintf(&b, "\n\n**%s**\n: %s", sub.Name(), escape(sub.Short))
	}
	b.WriteString("\n\n# OPTIONS")
	var own []option
	for _, section := range cmdline.FlagSections(cmd.LocalFlags()) {
		own = append(own, options(section.Flags)...)
	}
	for _, o := range slices.Concat(own, options(cmd.InheritedFlags())) {
		fmt.Fprintf(&b, "\n\n**%s**\n: %s", escape(o.name), escape(o.usage))
	}
	return b.String() + "\n"
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
