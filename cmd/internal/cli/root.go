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

// The groups of commands in the help.
const (
	groupWork   = "work"
	groupBoard  = "board"
	groupLeases = "leases"
	groupServe  = "serve"
	groupSetup  = "setup"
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
		Short: "Pull the best ready item from a markdown backlog, under a lease",
		Long: "Pull the best ready item from a markdown backlog, under a lease.\n\n" +
			"With no command it is `git pull-work next`: it claims the best item that nobody\n" +
			"else has and whose plan still fits the code, and writes a handoff.",
		Example:       "  git pull-work init\n  git pull-work new \"Add SSO\" --priority 1\n  git pull-work\n  git pull-work done",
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
	flags.BoolVar(&a.out.json, "json", false, "print one JSON object, on failure too")
	flags.StringVar(&a.options.Actor, "actor", "", "act as `NAME`, such as agent:builder-1 (default: KIWI_ACTOR, else inferred)")
	flags.BoolVar(&a.options.Offline, "offline", false, "go on without the network; with a claims remote, claims are advisory until sync")
	flags.StringVarP(&a.options.Dir, "directory", "C", "", "work in `DIR` instead of the current folder")
	root.SetFlagErrorFunc(cmdline.FlagError)
	root.SetIn(a.stdin)
	root.SetOut(a.out.stdout)
	root.SetErr(a.out.stderr)

	root.AddGroup(
		&cobra.Group{ID: groupWork, Title: "Take and finish work:"},
		&cobra.Group{ID: groupBoard, Title: "Read and change the board:"},
		&cobra.Group{ID: groupLeases, Title: "Leases:"},
		&cobra.Group{ID: groupServe, Title: "Servers:"},
		&cobra.Group{ID: groupSetup, Title: "Set up and maintain:"},
	)
	run := &runAction{out: a.out, options: &a.options}
	serve := &serveAction{out: a.out, options: &a.options}
	hooks := &hookCommands{stdin: a.stdin, out: a.out, options: &a.options}
	root.AddCommand(
		a.nextCommand(), a.doneCommand(), a.statusCommand(), a.noteCommand(), a.reopenCommand(),
		a.askCommand(), a.answerCommand(), a.rejectCommand(), run.command(), a.stopCommand(), a.landCommand(), a.undoCommand(), a.reportCommand(), a.logsCommand(),
		a.newCommand(), a.importCommand(), a.planCommand(), a.listCommand(), a.showCommand(), a.setCommand(), a.driftCommand(), a.replanCommand(),
		a.boardCommand(), a.graphCommand(),
		a.claimCommand(), a.releaseCommand(), a.renewCommand(), a.claimsCommand(), a.logCommand(), a.sweepCommand(), a.syncCommand(), a.watchCommand(),
		serve.command(), a.mcpCommand(), a.lspCommand(),
		a.initCommand(), hooks.command(), a.doctorCommand(), a.pruneCommand(), a.guideCommand(),
	)
	root.AddCommand(a.restructureCommands()...)
	a.addVersion(root)
	a.addHelp(root)
	a.addCompletion(root)
	root.SetHelpCommandGroupID(groupSetup)
	return root
}
