package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/console"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/report"
	"pullwork/cmd/internal/work/workspace"
)

// mostJobs catches a typo before it makes that many worktrees.
const mostJobs = 256

// The default and the limit of --stack.
const usualStack, deepestStack = 3, 20

// A runAction is run, with the values of its flags.
type runAction struct {
	out     *output
	options *workspace.Options

	plan    runner.Plan
	wait    cmdline.Patience
	agent   string
	lands   bool
	landing land.Request
}

func (r *runAction) command() *cobra.Command {
	plan := &r.plan
	cmd := &cobra.Command{
		Use:     "run [ITEM...] [flags] -- CMD [ARG...]",
		GroupID: groupWork,
		Short:   "Pull an item and run a command for it, keeping the lease while it lives",
		Long: "Pull an item and run CMD for it, in the item's worktree if it has one, with\n" +
			"KIWI_ACTOR, KIWI_ITEM, KIWI_PAGE and KIWI_PROMPT set. The lease is renewed while\n" +
			"CMD lives, and CMD is stopped if the lease is lost. An item that CMD finished\n" +
			"awaits its merge; any other is given up with a note. It exits as CMD did, or with\n" +
			"--loop, 0 if every item was finished.\n\n" +
			"With --agent it runs a coding agent's client headless, with that prompt, allowed\n" +
			"to edit, to run the check and to commit.\n\n" +
			"With --land it takes the backlog to merged, tested work with nobody watching: it\n" +
			"lands what is finished, resumes what is returned or was left by a dead agent, and\n" +
			"ends with the report when nothing can move. With --agent too, that client also\n" +
			"reviews each item in a fresh, read-only session. With ITEMs it works on just those,\n" +
			"and --dry-run previews its waves, its limits and what it would leave.",
		Example: "  git pull-work run --agent claude --jobs 4 --land --max-cost 50 --models sonnet,opus\n" +
			"  git pull-work run --jobs 8 --land --check 'make test' --timeout 1h -- ./agent.sh\n" +
			"  git pull-work run --worktree -- ./agent.sh\n" +
			"  git pull-work run --jobs 4 -- sh -c 'my-agent < \"$KIWI_PROMPT\"'",
		RunE: r.execute,
	}
	nextFlags(cmd.Flags(), &plan.Request)
	paceFlags(cmd.Flags(), &plan.Request, &r.wait)
	cmd.Flags().StringVar(&r.agent, "agent", "", "run the client `NAME` in the place of CMD, with the flags that follow --: "+strings.Join(agents.Names(), ", "))
	cmd.Flags().BoolVar(&plan.Loop, "loop", false, "go on until no work is left, trying each item once")
	cmd.Flags().IntVar(&plan.Jobs, "jobs", 0, "run `N` loops at once, each with its own actor, and a worktree for each item")
	cmd.Flags().BoolVar(&r.lands, "land", false, "land work as it is finished, and resume what is returned, until nothing can move")
	landFlags(cmd.Flags(), r.options, &r.landing)
	cmd.Flags().IntVar(&plan.Stack, "stack", usualStack, "with --land, start an item on up to `N` levels of finished work that has not landed; 0 waits for each landing")
	setupFlag(cmd.Flags(), r.options)
	cmd.Flags().Var((*cmdline.Limit)(&plan.Timeout), "timeout", "stop a command after `DURATION`, or off (2h with --land)")
	cmd.Flags().Var((*cmdline.Limit)(&plan.Idle), "idle", "stop a command after `DURATION` with no output and no file changed, or off (30m with --land)")
	cmd.Flags().IntVar(&plan.Attempts, "attempts", 0, "give an item `N` attempts; a conflict or an outage uses none (default 1; 3 with --land)")
	cmd.Flags().IntVar(&plan.MaxFailures, "max-failures", 0, "end the run after `N` failures in a row (10 with --land)")
	fleetFlags(cmd.Flags(), &plan.Flags)
	return cmd
}

func (r *runAction) execute(cmd *cobra.Command, args []string) error {
	plan := &r.plan
	if err := readCommand(cmd, plan, args, r.agent); err != nil {
		return err
	}
	if r.lands {
		plan.Land = &r.landing
	}
	if err := checkRunFlags(cmd, plan); err != nil {
		return err
	}
	plan.Options = *r.options
	plan.Options.Offline = plan.Options.Offline || plan.Request.Offline
	plan.Complete()
	plan.Stdin = os.Stdin
	plan.Stdout = os.Stdout
	plan.Stderr = os.Stderr
	if plan.Request.DryRun && plan.Land != nil {
		return r.preview(cmd)
	}
	if plan.Request.DryRun {
		next := &nextAction{out: r.out, options: &plan.Options, req: plan.Request, wait: r.wait}
		return next.pull(cmd)
	}
	return r.run(cmd.Context())
}

// readCommand takes the items from before the --, and from after it the command or more arguments for the agent.
func readCommand(cmd *cobra.Command, plan *runner.Plan, args []string, agent string) error {
	plan.Request.Items = args
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		plan.Request.Items = args[:dash]
		plan.Command = args[dash:]
	}
	if !cmd.Flags().Changed("agent") {
		if len(plan.Command) == 0 {
			return api.Usage("run needs a command after --, or --agent", "run `git pull-work run [flags] -- CMD [ARG...]`, or `git pull-work run --agent NAME`")
		}
		return nil
	} else if err := cmdline.RefuseBlank(cmd, "agent"); err != nil {
		return err
	}
	client, err := clientNamed(agent, plan.Command)
	if err != nil {
		return err
	}
	plan.Agent = client
	plan.Command = append([]string{client.Name}, plan.Command...)
	return nil
}

// clientNamed returns the client of --agent. flags are what follows the --.
func clientNamed(name string, flags []string) (*agents.Preset, error) {
	client := agents.Find(name)
	if client == nil {
		return nil, api.Usage("there is no client named "+name, "use one of "+strings.Join(agents.Names(), ", ")+"; run any other as `-- CMD`")
	}
	if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
		// The client would take it for its prompt, or for one more value of the preset's last flag.
		return nil, api.Usage("with --agent, what follows -- are flags for "+client.Name+", and "+plain.Arg(flags[0])+" is no flag", "to run a command of your own, leave --agent out")
	}
	return client, nil
}

func checkRunFlags(cmd *cobra.Command, plan *runner.Plan) error {
	if cmd.Flags().Changed("jobs") && (plan.Jobs < 1 || plan.Jobs > mostJobs) {
		return api.Usage(fmt.Sprintf("--jobs must be from 1 to %d", mostJobs), "")
	}
	for name, value := range map[string]int{"attempts": plan.Attempts, "max-failures": plan.MaxFailures} {
		if cmd.Flags().Changed(name) && value < 1 {
			return api.Usage("--"+name+" must be at least 1", "")
		}
	}
	for _, name := range append([]string{"no-check", "checks", "push", "squash", "pr", "stack"}, reviewFlags...) {
		if cmd.Flags().Changed(name) && plan.Land == nil {
			return api.Usage("--"+name+" needs --land", "add --land, or leave it out")
		}
	}
	if plan.Stack < 0 || plan.Stack > deepestStack {
		return api.Usage(fmt.Sprintf("--stack must be from 0 to %d", deepestStack), "")
	}
	if cmd.Flags().Changed("stack") && plan.Stack > 0 && plan.Land.PR {
		return api.Usage("--stack does not go with --pr, since a pull request would show its blockers' work as its own", "leave one out")
	}
	if err := checkLandFlags(cmd, cmp.Or(plan.Land, &land.Request{})); err != nil {
		return err
	}
	loops := plan.Loop || plan.Jobs > 0 || plan.Land != nil
	takesOver := plan.Request.Resume || plan.Request.Force || plan.Request.AuthorizedBy != ""
	if loops && takesOver {
		return api.Usage("--resume, --force and --authorized-by are for one item, and do not go with a loop", "run that item without --loop, --jobs and --land")
	}
	return checkNextFlags(cmd, &plan.Request)
}

// run keeps stdout for the command, or with --json for the one object.
func (r *runAction) run(ctx context.Context) error {
	plan := &r.plan
	plan.Wait = time.Duration(r.wait)
	if r.out.json {
		plan.Stdout = os.Stderr
	}
	plan.Line = "git pull-work"
	for _, word := range os.Args[1:] {
		plan.Line += " " + plain.Arg(word)
	}
	screen := console.New(plan, console.Options{HideWaiting: r.out.json, Describe: describeEntry})
	plan.Observer = screen
	plan.Options.Announce = screen.Note
	result, err := runner.Run(ctx, *plan)
	screen.Close()
	if err != nil {
		return err
	}
	if result.Error != nil {
		result.Error = api.AsError(r.wait.Explain(result.Error, plan.Request.Items))
		result.ExitCode = int(result.Kind)
	}
	if r.out.json {
		if err := writeJSON(r.out, result); err != nil {
			return err
		}
	} else if plan.Loop {
		r.sayLoopEnded(ctx, result, screen.Live() || plan.Land != nil)
	}
	if result.Error == nil && result.ExitCode != 0 {
		return exitCode(result.ExitCode)
	}
	return r.out.exitWith(result.Error)
}

// sayLoopEnded ends with the report if that is wanted and can be made, and otherwise with a line.
func (r *runAction) sayLoopEnded(ctx context.Context, result *runner.Report, withReport bool) {
	if ws, err := workspace.Open(r.plan.Options); err == nil {
		defer ws.Close()
		if withReport && r.sayReport(ctx, ws, result.Began) {
			return
		}
	}
	r.out.aside(func(p *tty.Printer) {
		text := plain.Count(len(result.Items), "item")
		if result.Last != nil {
			text += "; " + result.Last.Message
		}
		p.Remark(tty.Bold, "ran", text)
		if result.Last != nil && result.Last.Hint != nil {
			p.Remark(tty.Dim, "hint", result.Last.Hint.String())
		}
	})
}

func (r *runAction) sayReport(ctx context.Context, ws *workspace.Workspace, since time.Time) bool {
	made, err := report.Make(ctx, ws, since)
	if err != nil {
		return false
	}
	p := r.out.printer(ws)
	p.Out.Line()
	printReport(p, made)
	return p.Flush() == nil
}
