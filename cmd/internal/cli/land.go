package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) landCommand() *cobra.Command {
	var req land.Request
	cmd := &cobra.Command{
		Use:   "land [ITEM...]",
		Short: "Test finished work, and merge it if it passes",
		Long: "Merge the items that agents have finished into the target branch. `run --land`\n" +
			"does this by itself. Each item is inspected first, and the merged result has to\n" +
			"pass the check, which is your test command. Work that conflicts, fails the check\n" +
			"or has faults to fix is returned to an agent, with the reason. If any is\n" +
			"returned, land exits 3.\n\n" +
			"Some work lands only if you name it as ITEM: a person's work, work that is in\n" +
			"review, and work that is held for your approval. By naming an item you approve\n" +
			"what the inspection found in it. Those findings are printed and recorded.",
		Example:           "  git pull-work land add-sso --dry-run\n  git pull-work land --check 'make test' --squash --push",
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmdline.RefuseBlank(cmd, "check", "setup"); err != nil {
				return err
			}
			if err := checkLandFlags(cmd, &req); err != nil {
				return err
			}
			req.Items = args
			a.options.Quiet = req.DryRun
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			result, err := respond(a.out, a.options, cmd, func(_ context.Context, ws *workspace.Workspace) (*land.Result, error) {
				return land.Land(ctx, ws, req)
			}, printLanded)
			if err != nil {
				return err
			}
			return a.out.exitWith(result.Error)
		},
	}
	landFlags(cmd.Flags(), &a.options, &req)
	setupFlag(cmd.Flags(), &a.options)
	sandboxFlag(cmd.Flags(), &a.options)
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "show what would be merged, without running the check or changing anything")
	return cmd
}

// landFlags are the flags of every command that lands.
func landFlags(flags *pflag.FlagSet, options *workspace.Options, req *land.Request) {
	flags.StringVar(&options.Check, "check", "", "test the work with the shell command `CMD`, and land it only if that passes (default: check in the config)")
	flags.BoolVar(&req.NoCheck, "no-check", false, "land work without testing it")
	flags.IntVar(&req.Checks, "checks", 0, "run up to `N` checks at once, each in a checkout of its own (default: land.checks in the config, or 1)")
	flags.BoolVar(&req.Push, "push", false, "land by pushing to the target branch's upstream")
	flags.BoolVar(&req.Squash, "squash", false, "land each item as one commit, instead of a merge")
	flags.BoolVar(&req.PR, "pr", false, "push each branch and open a pull request on GitHub, instead of testing and merging here")
	flags.StringVar(&req.Review.Command, "review", "", "review each item with the shell command `CMD`: exit 0 approves, and exit 1 sends the work back (default: review in the config)")
	flags.StringVar(&req.Review.Agent, "review-agent", "", "have the coding agent `NAME` review each item, in a read-only session")
	flags.BoolVar(&req.Review.Off, "no-review", false, "land work without a review")
}

// reviewFlags are those that each choose a reviewer.
var reviewFlags = []string{"review", "review-agent", "no-review"}

func checkLandFlags(cmd *cobra.Command, req *land.Request) error {
	if cmd.Flags().Changed("checks") && (req.Checks < 1 || req.Checks > config.MostChecks) {
		return api.Usage(fmt.Sprintf("--checks must be from 1 to %d", config.MostChecks), "--checks is how many checks run at once; to give the test command, use --check CMD")
	}
	given := slices.DeleteFunc(slices.Clone(reviewFlags), func(name string) bool { return !cmd.Flags().Changed(name) })
	if len(given) > 1 {
		return api.Usage("--"+given[0]+" and --"+given[1]+" do not go together", "leave one out")
	}
	return cmdline.RefuseBlank(cmd, "review", "review-agent")
}

func setupFlag(flags *pflag.FlagSet, options *workspace.Options) {
	flags.StringVar(&options.Setup, "setup", "", "prepare each new worktree with the shell command `CMD` (default: setup in the config)")
}

func sandboxFlag(flags *pflag.FlagSet, options *workspace.Options) {
	flags.BoolFunc("sandbox", "keep the commands that it runs from writing outside their checkout; needs bubblewrap (default: sandbox in the config)", func(text string) error {
		on, err := strconv.ParseBool(text)
		options.Sandbox = &on
		return err
	})
}

func printLanded(p *tty.Printer, r *land.Result) {
	count := map[queue.Outcome]int{}
	for _, e := range r.Items {
		count[e.Outcome]++
	}
	landed := count[queue.Landed]
	inReview := count[queue.InReview]
	after := ", after " + plain.Count(r.ChecksRun, "check")
	if r.ChecksRun == 0 && slices.ContainsFunc(r.Items, func(e queue.Entry) bool { return e.Pull != "" }) {
		after = ""
	}
	switch {
	case len(r.Items) == 0 && r.Error == nil:
		p.Say("Nothing is waiting to land.")
	case landed == 0 && inReview > 0:
		p.Out.Line(tty.Bold(plain.Count(inReview, "item") + " in review"))
	case landed == 0 && len(r.Items) > 0:
		p.Out.Line(tty.Bold("Nothing landed"))
	case r.DryRun:
		p.Out.Line(tty.Bold("Would land "+plain.Count(landed, "item")), tty.Plain(" on "+r.Target+", if the check passes"))
	case landed > 0:
		p.Out.Line(tty.Bold("Landed "+plain.Count(landed, "item")), tty.Plain(" on "+r.Target+", now at "+short(r.TargetSHA)+after))
	}
	for _, e := range r.Items {
		label, text := describeEntry(e)
		if r.DryRun && e.Outcome != queue.Waiting && e.Outcome != queue.InReview {
			label = map[bool]string{false: "merges", true: "fails"}[e.Outcome.Returned()]
		}
		p.Field(label, text)
		printFindings(p, e)
		if e.Outcome.Returned() && e.Log != "" {
			p.Field("output", api.Run("logs", e.ID).Line())
		} else if e.Hint != nil && e.Reason != api.ReasonQueued {
			p.Field("hint", e.Hint.String())
		}
	}
	p.Warn(r.Warnings)
}

// printFindings prints those of work that goes on with them. Any other's are in its message.
func printFindings(p *tty.Printer, e queue.Entry) {
	if e.Outcome != queue.Landed && e.Outcome != queue.InReview {
		return
	}
	for _, finding := range e.Findings {
		p.Field("finding", finding.Message+" ("+string(finding.Kind)+")")
	}
	if e.OverriddenBy != "" {
		p.Field("approved", "by "+e.OverriddenBy+", who landed it by name")
	}
}

// describeEntry words what a landing decided about an item.
func describeEntry(e queue.Entry) (label, text string) {
	label = strings.ReplaceAll(string(e.Outcome), "_", " ")
	if e.Outcome.Returned() {
		label = "returned"
	}
	if e.Message != "" {
		return label, e.ID + ": " + e.Message
	}
	return label, strings.TrimSpace(strings.TrimSpace(e.ID+"  "+short(e.Commit)) + "  " + e.Title)
}

func short(sha string) string { return sha[:min(len(sha), 7)] }
