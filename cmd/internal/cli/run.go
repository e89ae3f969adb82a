package cli

import (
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

func (a *app) runCommand() *cobra.Command {
	var plan runner.Plan
	var wait cmdline.Patience
	var lands bool
	var agent string
	var landing land.Request
	cmd := &cobra.Command{
		Use:     "run [ITEM...] [flags] -- CMD [ARG...]",
		GroupID: groupWork,
		Short:   "Pull an item and run a command for it, keeping the lease while it lives",
		Long: "Pull an item and run CMD for it, in the item's worktree if it has one, with\n" +
			"KIWI_ACTOR, KIWI_ITEM, KIWI_PAGE and KIWI_HANDOFF set. The lease is renewed while\n" +
			"CMD lives, and CMD is stopped if the lease is lost. An item that CMD finished\n" +
			"awaits its merge; any other is given up with a note. It exits as CMD did, or with\n" +
			"--loop, 0 if every item was finished.\n\n" +
			"With --agent it runs a coding agent's client headless, with the handoff as its\n" +
			"prompt, allowed to edit, to run the check and to commit.\n\n" +
			"With --land it takes the backlog to merged, tested work with nobody watching: it\n" +
			"lands what is finished, resumes what is returned or was left by a dead agent, and\n" +
			"ends with the report when nothing can move.",
		Example: "  git pull-work run --agent claude --jobs 4 --land -- --model sonnet\n" +
			"  git pull-work run --jobs 8 --land --check 'make test' --timeout 1h -- ./agent.sh\n" +
			"  git pull-work run --worktree -- ./agent.sh\n" +
			"  git pull-work run --jobs 4 -- sh -c 'my-agent < \"$KIWI_HANDOFF\"'",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := readCommand(cmd, &plan, args, agent); err != nil {
				return err
			}
			if lands {
				plan.Land = &landing
			}
			if err := checkRunFlags(cmd, &plan); err != nil {
				return err
			}
			a.options.Offline = a.options.Offline || plan.Request.Offline
			plan.Options = a.options
			plan.Complete()
			if plan.Request.DryRun {
				a.options = plan.Options
				return a.next(cmd, plan.Request, wait)
			}
			return a.run(cmd, plan, wait)
		},
	}
	nextFlags(cmd.Flags(), &plan.Request)
	paceFlags(cmd.Flags(), &plan.Request, &wait)
	cmd.Flags().StringVar(&agent, "agent", "", "run the client `NAME` in the place of CMD, with the flags that follow --: "+strings.Join(agents.Names(), ", "))
	cmd.Flags().BoolVar(&plan.Loop, "loop", false, "go on until no work is left, trying each item once")
	cmd.Flags().IntVar(&plan.Jobs, "jobs", 0, "run `N` loops at once, each with its own actor, and a worktree for each item")
	cmd.Flags().BoolVar(&lands, "land", false, "land work as it is finished, and resume what is returned, until nothing can move")
	a.landFlags(cmd.Flags(), &landing)
	a.setupFlag(cmd.Flags())
	cmd.Flags().Var((*cmdline.Limit)(&plan.Timeout), "timeout", "stop a command after `DURATION`")
	cmd.Flags().Var((*cmdline.Limit)(&plan.Idle), "idle", "stop a command after `DURATION` with no output and no file changed")
	cmd.Flags().IntVar(&plan.Attempts, "attempts", 0, "give an item `N` attempts; a conflict or an outage uses none (default 1; 3 with --land)")
	cmd.Flags().IntVar(&plan.MaxFailures, "max-failures", 0, "end the run after `N` failures in a row (10 with --land)")
	return cmd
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
	plan.Agent = agents.Find(agent)
	if plan.Agent == nil {
		return api.Usage("there is no client named "+agent, "use one of "+strings.Join(agents.Names(), ", ")+"; run any other as `-- CMD`")
	} else if len(plan.Command) > 0 && !strings.HasPrefix(plan.Command[0], "-") {
		// The client would take it for its prompt, or for one more value of the preset's last flag.
		return api.Usage("with --agent, what follows -- are flags for "+plan.Agent.Name+", and "+plain.Arg(plan.Command[0])+" is no flag", "to run a command of your own, leave --agent out")
	}
	plan.Command = append([]string{plan.Agent.Name}, plan.Command...)
	return nil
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
	for _, name := range []string{"no-check", "push", "squash", "pr"} {
		if cmd.Flags().Changed(name) && plan.Land == nil {
			return api.Usage("--"+name+" needs --land", "add --land, or leave it out")
		}
	}
	if (plan.Loop || plan.Jobs > 0 || plan.Land != nil) && (len(plan.Request.Items) > 0 || plan.Request.Resume) {
		return api.Usage("a loop chooses its own items, so it takes no ITEM and no --resume", "narrow it with --label, --milestone or --under")
	}
	return checkNextFlags(cmd, &plan.Request)
}

// run keeps stdout for the command, or with --json for the one object.
func (a *app) run(cmd *cobra.Command, plan runner.Plan, wait cmdline.Patience) error {
	plan.Wait = time.Duration(wait)
	plan.Stdin = os.Stdin
	plan.Stdout = os.Stdout
	plan.Stderr = os.Stderr
	if a.out.json {
		plan.Stdout = os.Stderr
	}
	plan.Line = "git pull-work"
	for _, word := range os.Args[1:] {
		plan.Line += " " + plain.Arg(word)
	}
	screen := console.New(&plan, console.Options{HideWaiting: a.out.json, Describe: describeEntry})
	plan.Observer = screen
	plan.Options.Announce = screen.Note
	result, err := runner.Run(cmd.Context(), plan)
	screen.Close()
	if err != nil {
		return err
	}
	if result.Error != nil {
		result.Error = api.AsError(wait.Explain(result.Error, plan.Request.Items))
		result.ExitCode = int(result.Kind)
	}
	if a.out.json {
		if err := writeJSON(a.out, result); err != nil {
			return err
		}
	} else if plan.Loop {
		a.sayLoopEnded(cmd.Context(), &plan, result, screen.Live() || plan.Land != nil)
	}
	if result.Error == nil && result.ExitCode != 0 {
		return exitCode(result.ExitCode)
	}
	return a.out.exitWith(result.Error)
}

// sayLoopEnded ends with the report if that is wanted and can be made, and otherwise with a line.
func (a *app) sayLoopEnded(ctx context.Context, plan *runner.Plan, r *runner.Report, withReport bool) {
	if ws, err := workspace.Open(plan.Options); err == nil {
		defer ws.Close()
		if withReport && a.out.sayReport(ctx, ws, r.Began) {
			return
		}
	}
	a.out.aside(func(p *tty.Printer) {
		text := plain.Count(len(r.Items), "item")
		if r.Last != nil {
			text += "; " + r.Last.Message
		}
		p.Remark(tty.Bold, "ran", text)
		if r.Last != nil && r.Last.Hint != nil {
			p.Remark(tty.Dim, "hint", r.Last.Hint.String())
		}
	})
}

func (o *output) sayReport(ctx context.Context, ws *workspace.Workspace, since time.Time) bool {
	made, err := report.Make(ctx, ws, since)
	if err != nil {
		return false
	}
	p := o.printer(ws)
	p.Out.Line()
	printReport(p, made)
	return p.Flush() == nil
}
