package cli

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/completion"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish",
		Short: "Print a shell's tab completion script",
		Long: "Print a script that completes commands, flags and item ids, after both\n" +
			"`git pull-work` and `git-pull-work`.",
		Example:   "  source <(git pull-work completion bash)\n  git pull-work completion fish | source",
		Args:      cmdline.Arguments(1, 1),
		ValidArgs: []cobra.Completion{"bash", "zsh", "fish"},
		RunE: func(cmd *cobra.Command, args []string) error {
			script, err := completion.Script(args[0])
			if err != nil {
				return api.Usage(err.Error(), cmdline.HelpHint(cmd))
			}
			if a.out.json {
				return writeJSON(a.out, struct {
					Script string `json:"script"`
				}{script})
			}
			_, err = io.WriteString(a.out.stdout, script)
			return err
		},
	}
}

// completeItems offers ids, with their titles, where the command's usage line
// has an ITEM: those of open items, and of finished ones when no open one fits.
func (a *app) completeItems(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if !takesItemAt(cmd.Use, len(args)) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var open, finished []cobra.Completion
	for _, item := range a.everyItem(cmd) {
		if !strings.HasPrefix(strings.ToLower(item.ID), strings.ToLower(typed)) ||
			slices.Contains(args, item.ID) || strings.ContainsFunc(item.ID, unicode.IsControl) {
			continue
		}
		if candidate := cobra.CompletionWithDesc(item.ID, item.Title); item.Status.Finished() {
			finished = append(finished, candidate)
		} else {
			open = append(open, candidate)
		}
	}
	switch {
	case len(open) > 0 && cmd.Name() != "undo":
		return open, cobra.ShellCompDirectiveNoFileComp
	case len(finished) > 0:
		return finished, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault // an item may be named by its path
}

func takesItemAt(use string, position int) bool {
	for i, word := range strings.Fields(use)[1:] {
		coversPosition := i == position || i < position && strings.Contains(word, "...")
		if coversPosition && strings.Contains(word, "ITEM") {
			return true
		}
	}
	return false
}

// everyItem is empty on any failure: a Tab key is no place for an error.
func (a *app) everyItem(cmd *cobra.Command) []api.Item {
	a.options.Quiet = true
	ws, err := workspace.Open(a.options)
	if err != nil {
		return nil
	}
	defer ws.Close()
	list, err := backlog.List(cmd.Context(), ws, backlog.ListRequest{All: true})
	if err != nil {
		return nil
	}
	return list.Items
}
