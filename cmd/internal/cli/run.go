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
		Use:   "run [ITEM...] [flags] (--agent NAME | -- CMD [ARG...])",
		Short: "Have agents work through the backlog, and merge what passes",
		Long: "Have coding agents work through the backlog. For a first night:\n\n" +
			"  git pull-work run --agent claude --jobs 4 --land --max-cost 50\n\n" +
			"This runs four agents at once, each on its own item in its own worktree. A\n" +
			"fresh, read-only session of the same agent reviews each finished item. The work\n" +
			"lands (is merged into the target branch) if the merged result passes the check,\n" +
			"which is your test command. Work that fails or conflicts goes back to an agent.\n" +
			"The run ends with the report when nothing more can be done, or when $50 is\n" +
			"spent.\n\n" +
			"Add --dry-run to see first what it would do. Name ITEMs to work on only those.\n\n" +
			"To use your own agent, give its command after -- instead of --agent. CMD runs in\n" +
			"the item's worktree, if there is one, with KIWI_ACTOR, KIWI_ITEM, KIWI_PAGE and\n" +
			"KIWI_PROMPT set. It has to run `git pull-work done` and commit. The run renews\n" +
			"the item's lease while CMD works, and stops CMD if the lease is lost.\n\n" +
			"Without --land, finished work stays on its branch, and an unfinished item is\n" +
			"given back with a note. Without --land, --jobs or --loop, run takes one item and\n" +
			"exits as CMD did. With --loop it exits 0 if every item was finished.",
		Example: "  git pull-work run --agent claude --jobs 4 --land --dry-run\n" +
			"  git pull-work run --agent codex --jobs 4 --land --check 'make test' --until 07:00\n" +
			"  git pull-work run --jobs 8 --land --timeout 1h -- ./agent.sh\n" +
			"  git pull-work run --jobs 4 -- sh -c 'my-agent < \"$KIWI_PROMPT\"'",
		RunE: r.execute,
	}
	nextFlags(cmd.Flags(), &plan.Request)
	paceFlags(cmd.Flags(), &plan.Request, &r.wait)
	cmd.Flags().StringVar(&r.agent, "agent", "", "use the coding agent `NAME` ("+strings.Join(agents.Names(), ", ")+"); flags after -- are passed to it")
	cmd.Flags().BoolVar(&plan.Loop, "loop", false, "take one item after another until none is left, trying each once")
	cmd.Flags().IntVar(&plan.Jobs, "jobs", 0, "run `N` agents at once, with a worktree for each item")
	cmd.Flags().BoolVar(&r.lands, "land", false, "test and merge finished work, retry what fails, and go on until nothing more can be done")
	landFlags(cmd.Flags(), r.options, &r.landing)
	cmd.Flags().IntVar(&plan.Stack, "stack", usualStack, "start an item on top of its blockers' finished work before that lands, up to `N` levels deep; 0 waits for each landing")
	setupFlag(cmd.Flags(), r.options)
	cmd.Flags().Var((*cmdline.Limit)(&plan.Timeout), "timeout", "stop an agent after `DURATION`, or never with off (default with --land: 2h)")
	cmd.Flags().Var((*cmdline.Limit)(&plan.Idle), "idle", "stop an agent that prints nothing and changes no file for `DURATION`, or never with off (default with --land: 30m)")
	cmd.Flags().IntVar(&plan.Attempts, "attempts", 0, "try each item up to `N` times; a merge conflict or an outage does not count (default 1; with --land: 3)")
	cmd.Flags().IntVar(&plan.MaxFailures, "max-failures", 0, "end the run after `N` failures in a row (default with --land: 10)")
	fleetFlags(cmd.Flags(), &plan.Flags)
	cmdline.GroupFlags(cmd.Flags(), runFlagGroups)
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
	if err := plan.NameLoneAgent(cmd.Context()); err != nil {
		return err
	}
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
	if !cmd.Flags().Changed("worktree") {
		plan.Request.Worktree = !plan.Request.Resume // an unattended agent stays out of the caller's checkout
	}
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
		return nil, api.Usage("with --agent, the words after -- are passed to "+client.Name+" as flags, and "+plain.Arg(flags[0])+" is not a flag", "to run a command of your own, leave --agent out")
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
		return api.Usage("--resume, --force and --authorized-by are for one item, so they cannot be used with --loop, --jobs or --land", "run that item without --loop, --jobs and --land")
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
