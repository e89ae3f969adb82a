package cli

import (
	"context"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/planner"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) planCommand() *cobra.Command {
	var req planner.Request
	var client string
	cmd := &cobra.Command{
		Use:   "plan FILE|ITEM|GOAL|- [flags] (--agent NAME | -- CMD [ARG...])",
		Short: "Have an agent turn a document, a goal or a large item into items",
		Long: "Have an agent read your document or goal, and the code, in a temporary checkout.\n" +
			"It proposes items with acceptance criteria, scopes, blockers and verify\n" +
			"commands. Given an ITEM, it splits that item into smaller ones.\n\n" +
			"If the plan has faults, it goes back to the agent, at most twice. The items of a\n" +
			"good plan are created as import would create them, and left uncommitted for you\n" +
			"to read.\n\n" +
			"To use your own CMD, have it read the file named in KIWI_PROMPT, and write its\n" +
			"plan to the file named in KIWI_PLAN.",
		Example: "  git pull-work plan docs/design.md --agent claude\n" +
			"  git pull-work plan \"Let users export their data as CSV\" --agent codex\n" +
			"  git pull-work plan add-sso -- ./planner.sh",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := readPlanArguments(cmd, &req, args, client); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			req.Read = func(name string, limit int64) ([]byte, error) { return cmdline.ReadFile(ctx, a.stdin, name, limit) }
			a.options.Quiet = req.DryRun
			return answer(a, cmd, func(_ context.Context, ws *workspace.Workspace) (*planner.Planned, error) {
				return planner.Plan(ctx, ws, req)
			}, printPlanned)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&client, "agent", "", "have the coding agent `NAME` write the plan, in a read-only session: "+strings.Join(agents.Names(), ", "))
	flags.StringVar(&req.Agent.Model, "model", "", "plan with the model `NAME`; CMD gets it as KIWI_MODEL")
	flags.BoolVar(&req.DryRun, "dry-run", false, "ask the agent and print its plan, but create nothing")
	flags.StringVar(&req.Prefix, "prefix", "", "start the ids with `TEXT`, to tell this plan's items from those of other plans")
	flags.Var((*cmdline.Limit)(&req.Agent.Timeout), "timeout", "stop each try after `DURATION`, or never with off (default "+api.Span(planner.UsualTimeout)+")")
	flags.Func("max-cost", "stop the agent once it has cost `DOLLARS`, or never with off (default "+strconv.Itoa(planner.UsualCost)+")",
		replaces(&req.Agent.Budget, config.ParseCost, func(f *config.Fleet) *float64 { return &f.MaxCost }))
	flags.Func("max-tokens", "stop the agent once it has used `N` tokens, or never with off (default "+strconv.Itoa(planner.UsualTokens/1e6)+"M)",
		replaces(&req.Agent.Budget, config.ParseTokens, func(f *config.Fleet) *int64 { return &f.MaxTokens }))
	sandboxFlag(flags, &a.options)
	return cmd
}

// readPlanArguments takes the subject from before the --, and from after it the command or flags for the client.
func readPlanArguments(cmd *cobra.Command, req *planner.Request, args []string, client string) (err error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		req.Agent.Args = args[dash:]
		args = args[:dash]
	}
	if len(args) != 1 {
		return api.Usage("plan takes one file, item or goal", "put a goal in quotes, as in `git pull-work plan \"Add a CSV export\" --agent claude`")
	}
	req.Subject = args[0]
	if err := cmdline.RefuseBlank(cmd, "agent", "model"); err != nil {
		return err
	}
	if client != "" {
		req.Agent.Client, err = clientNamed(client, req.Agent.Args)
		return err
	}
	if len(req.Agent.Args) == 0 {
		return api.Usage("plan needs --agent, or a command after --", "add %s with one of "+strings.Join(agents.Names(), ", "), api.Flag("agent"))
	}
	return nil
}

// printPlanned prints commands whole and unwrapped, since a person has to see all that will be run.
func printPlanned(p *tty.Printer, r *planner.Planned) {
	printImportedItems(p, &r.Imported)
	for _, held := range r.Held {
		p.Field("for you", held.ID+": "+held.Reason)
	}
	for _, line := range r.LeftOut {
		p.Field("left out", line)
	}
	if r.Usage != nil {
		p.Field("used", r.Usage.InFull())
	}
	if len(r.Verify) > 0 {
		p.Out.Line()
		p.Say("The agent wrote these verify commands, and landings will run them on this machine. Read them first:")
	}
	for _, item := range r.Verify {
		p.Out.Line(tty.Plain("  "), tty.Bold(item.ID))
		for _, command := range item.Commands {
			p.Out.Line(tty.Plain("    " + command))
		}
	}
	printImportedEnd(p, &r.Imported)
}
