package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// An app is one run of the program. Its options have the flags that every command takes.
type app struct {
	stdin   io.Reader
	out     *output
	options workspace.Options
	// parsed is set once the command line has been accepted. Any error before
	// that is one of usage.
	parsed bool
}

func newApp() *app { return &app{stdin: os.Stdin, out: &output{stdout: os.Stdout, stderr: os.Stderr}} }

// An exitCode ends a command that has already said all that it has to.
type exitCode int

func (exitCode) Error() string { return "the command failed" }

// Main runs the program and returns its exit code.
func Main(args []string) int {
	if status, isGuard := process.Guard(args); isGuard {
		return status
	}
	a := newApp()
	a.options.Announce = a.out.announce
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if _, worded := errors.AsType[*api.Error](err); !worded && !a.parsed {
		err = api.Usage(err.Error(), cmdline.HelpHint(cmd))
	}
	if !a.parsed {
		a.out.json = cmdline.AsksForJSON(args)
	}
	return a.out.fail(api.AsError(err))
}

// Root returns the tree of commands, for the tools that document it.
func Root() *cobra.Command { return newApp().root() }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "git-pull-work",
		Short: "Give coding agents a plan in the evening, and read a report in the morning",
		Long: "Give coding agents a plan in the evening, and read a report in the morning.\n\n" +
			"Each task of the plan becomes an item on the board, which is your backlog:\n" +
			"markdown pages in this repository, or its GitHub issues. Agents work on the\n" +
			"items, each in its own git worktree. Work that passes review and your tests\n" +
			"lands: it is merged into the target branch, usually main.\n\n" +
			"With no command, `git pull-work` claims the next item for you, as `next` does.",
		Example: "  git pull-work init\n" +
			"  git pull-work import plan.md\n" +
			"  git add -A && git commit -m Plan\n" +
			"  git pull-work run --agent claude --jobs 4 --land --max-cost 50\n" +
			"  git pull-work report",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "git pull-work"},
		Args:          cmdline.NoSuchCommand,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			names := []string{"actor", "lease"}
			if filters := cmd.Flags().Lookup("under") != nil; filters { // a blank one would pass every item
				names = append(names, "priority", "label", "milestone", "assignee", "under")
			}
			if err := cmdline.RefuseBlank(cmd, names...); err != nil {
				return err
			}
			a.parsed = true
			return nil
		},
	}
	next := &nextAction{out: a.out, options: &a.options}
	next.attach(root)
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true }) // they are listed under next
	flags := root.PersistentFlags()
	flags.BoolVar(&a.out.json, "json", false, "print the result, or the error, as one JSON object")
	flags.StringVar(&a.options.Actor, "actor", "", "act as `NAME`, such as agent:builder-1 (default: KIWI_ACTOR, or else a name from your client or git config)")
	flags.BoolVar(&a.options.Offline, "offline", false, "work without the network; until you run sync, another clone may claim the same item")
	flags.StringVarP(&a.options.Dir, "directory", "C", "", "work in `DIR` instead of the current folder")
	root.SetFlagErrorFunc(cmdline.FlagError)
	root.SetIn(a.stdin)
	root.SetOut(a.out.stdout)
	root.SetErr(a.out.stderr)

	a.addCommands(root)
	a.addVersion(root)
	a.addHelp(root)
	return root
}

// addCommands adds every command, in the order that the help lists them.
func (a *app) addCommands(root *cobra.Command) {
	run := &runAction{out: a.out, options: &a.options}
	serve := &serveAction{out: a.out, options: &a.options}
	hooks := &hookCommands{stdin: a.stdin, out: a.out, options: &a.options}
	cmdline.AddGroup(root, "Your first night, in the order of use:",
		a.initCommand(), a.importCommand(), a.newCommand(), run.command(), a.reportCommand(), a.answerCommand(), a.undoCommand())
	cmdline.AddGroup(root, "Watch and steer the agents:",
		serve.command(), a.logsCommand(), a.stopCommand(), a.rejectCommand(), a.landCommand())
	cmdline.AddGroup(root, "Read the backlog:",
		a.listCommand(), a.showCommand(), a.boardCommand(), a.graphCommand(), a.driftCommand())
	changes := []*cobra.Command{a.planCommand(), a.setCommand(), a.reopenCommand(), a.replanCommand()}
	cmdline.AddGroup(root, "Change the backlog:", append(changes, a.restructureCommands()...)...)
	cmdline.AddGroup(root, "Work on an item, as a person or an agent:",
		a.nextCommand(), a.statusCommand(), a.noteCommand(), a.askCommand(), a.doneCommand(), a.releaseCommand())
	cmdline.AddGroup(root, "Leases (a lease reserves an item for one worker, for a limited time):",
		a.claimsCommand(), a.claimCommand(), a.renewCommand(), a.logCommand(), a.watchCommand(), a.syncCommand(), a.sweepCommand())
	cmdline.AddGroup(root, "Set up and maintain:",
		a.doctorCommand(), a.pruneCommand(), hooks.command(), a.guideCommand(), a.mcpCommand(), a.lspCommand(), a.completionCommand())
}
