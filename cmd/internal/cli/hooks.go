package cli

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/work/guard"
	"pullwork/cmd/internal/work/workspace"
)

// hookCommands are the commands below hooks. They open no workspace, so that they
// work whatever the config says.
type hookCommands struct {
	stdin   io.Reader
	out     *output
	options *workspace.Options
}

func (c *hookCommands) command() *cobra.Command {
	status := c.setupCommand((*guard.Hooks).Status, printHooks, &cobra.Command{
		Use:     "status",
		Short:   "Show whether each hook runs in this worktree, and if not, why",
		Example: "  git pull-work hooks status",
	})
	group := &cobra.Command{
		Use:   "hooks",
		Short: "Install git hooks that protect claimed files",
		Long: "Manage the git hooks that protect claimed files. The hooks refuse a commit or a\n" +
			"push that changes a file on which somebody else has a lease. They also extend\n" +
			"your own leases when you commit, and add a Work-Item trailer to the message. To\n" +
			"let one command through, set KIWI_OVERRIDE=\"reason\" for it.",
		Example: "  git pull-work hooks\n  git pull-work hooks install",
		Args:    cmdline.NoSuchCommand,
		RunE:    status.RunE,
	}
	group.AddCommand(
		c.setupCommand((*guard.Hooks).Install, printHooks, &cobra.Command{
			Use:   "install",
			Short: "Install the hooks",
			Long: "Install the hooks in the folder where git looks for them. Your existing hooks\n" +
				"keep running, and core.hooksPath is never changed. If you use husky, lefthook or\n" +
				"pre-commit, the hooks are added in the way that tool expects. With git 2.54 or\n" +
				"later they also go into git's config, so they run whatever core.hooksPath says.",
			Example: "  git pull-work hooks install\n  git pull-work hooks install --dir .githooks",
		}),
		c.setupCommand((*guard.Hooks).Uninstall, printUninstalled, &cobra.Command{
			Use:     "uninstall",
			Short:   "Remove the hooks, and put your earlier hooks back",
			Example: "  git pull-work hooks uninstall",
		}),
		status, c.checkCommand(), c.runCommand(), c.agentCommand(),
	)
	return group
}

func (c *hookCommands) setupCommand(
	call func(*guard.Hooks, context.Context, string) (guard.Report, error), show func(*tty.Printer, guard.Report), cmd *cobra.Command,
) *cobra.Command {
	dir := cmd.Flags().String("dir", "", "use the hooks folder `DIR`, from the repository's root (default: where git looks)")
	cmd.Args = cmdline.Arguments(0, 0)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := cmdline.RefuseBlank(cmd, "dir"); err != nil {
			return err
		}
		_, err := respondHooks(c, func(h *guard.Hooks) (guard.Report, error) { return call(h, cmd.Context(), *dir) }, show)
		return err
	}
	return cmd
}

func (c *hookCommands) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check BASE..HEAD",
		Short:   "Check that a range of commits changes no claimed file, for CI",
		Example: "  git pull-work hooks check origin/main..HEAD",
		Args:    cmdline.Arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.judge("No commit in "+args[0]+" edits a path that another actor holds.", func(h *guard.Hooks) (*guard.Answer, error) {
				return h.Check(cmd.Context(), args[0])
			})
		},
	}
}

func (c *hookCommands) runCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "run HOOK [-- ARG...]",
		Short:     "Run one hook's check, as the installed hook does",
		Example:   "  git pull-work hooks run pre-push -- \"$@\"",
		Args:      cmdline.Arguments(1, -1),
		ValidArgs: guard.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.judge("", func(h *guard.Hooks) (*guard.Answer, error) { return h.Run(cmd.Context(), args[0], args[1:], c.stdin) })
		},
	}
}

// respondHooks is [respond] for a call that needs the hooks and no workspace.
func respondHooks[T any](c *hookCommands, call func(*guard.Hooks) (T, error), show func(*tty.Printer, T)) (result T, err error) {
	h, err := guard.Open(*c.options)
	if err == nil {
		result, err = call(h)
	}
	if err != nil {
		return result, err
	}
	if c.out.json {
		return result, writeJSON(c.out, result)
	}
	p := c.out.printer(nil)
	show(p, result)
	return result, p.Flush()
}

// judge prints a guard's answer, which is passed if it has nothing against.
func (c *hookCommands) judge(passed string, call func(*guard.Hooks) (*guard.Answer, error)) error {
	verdict, err := respondHooks(c, call, func(p *tty.Printer, verdict *guard.Answer) {
		p.Warn(verdict.Warnings)
		if verdict.Error == nil {
			if passed != "" {
				p.Say(passed)
			}
			return
		}
		p.Remark(tty.Red, "error", verdict.Error.Error())
		for _, violation := range verdict.Violations[min(1, len(verdict.Violations)):] {
			p.Remark(tty.Red, "error", violation.Message)
		}
		if verdict.Hint != nil {
			p.Remark(tty.Dim, "hint", verdict.Hint.String())
		}
	})
	if err == nil && verdict.Error != nil {
		return exitCode(verdict.Kind)
	}
	return err
}

func printHooks(p *tty.Printer, r guard.Report) {
	var rows [][]tty.Span
	var fixes []string
	lines := map[string]string{}
	listed := map[string]bool{}
	firing := 0
	for _, hook := range r.Hooks {
		state := tty.Red("off")
		detail := hook.Problem
		if hook.Active {
			state = tty.Green("on")
			detail = hook.File
			firing++
			listed[hook.File] = true
			if hook.Manager != "" {
				detail += ", through " + hook.Manager
			}
			if hook.Kept != "" {
				detail += ", after " + hook.Kept
			}
			if hook.InConfig && path.Base(hook.File) != "config" {
				detail += ", and git's config"
			}
		} else if !slices.Contains(fixes, hook.Fix) {
			fixes = append(fixes, hook.Fix)
		}
		lines[hook.Fix] += hook.Lines
		rows = append(rows, []tty.Span{tty.Plain("  " + hook.Name), state, tty.Plain(detail)})
	}
	switch {
	case r.Active:
		p.Say("The hooks are on")
	case firing > 0:
		p.Say("Some hooks are off")
	default:
		p.Say("The hooks are off")
	}
	p.Table(rows)
	r.Changed = slices.DeleteFunc(slices.Clone(r.Changed), func(file string) bool { return listed[file] })
	printHookChanges(p, "wrote", r)
	for _, fix := range fixes {
		p.Next(fix)
		for line := range strings.Lines(lines[fix]) {
			p.Out.Line(tty.Plain(strings.TrimSuffix(line, "\n")))
		}
	}
}

func printUninstalled(p *tty.Printer, r guard.Report) {
	if len(r.Changed) == 0 {
		p.Say("Nothing was removed")
	} else {
		p.Say("Removed the hooks")
	}
	for _, hook := range r.Hooks {
		if hook.Active {
			p.Field("still on", hook.Name+", in "+hook.File)
		}
	}
	printHookChanges(p, "changed", r)
}

func printHookChanges(p *tty.Printer, label string, r guard.Report) {
	p.Field(label, strings.Join(r.Changed, ", "))
	for _, note := range r.Notes {
		p.Remark(tty.Yellow, "note", note)
	}
}
