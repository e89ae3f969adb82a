package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

func (a *app) nextCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "next [ITEM...]",
		Short: "Claim the best ready item, to work on it yourself",
		Long: "Claim the best item that is ready, that nobody else holds, and whose plan still\n" +
			"fits the code. It writes a handoff: a file that says what to do, and why this\n" +
			"item was chosen. `git pull-work` with no command does the same.\n\n" +
			"With ITEM, it claims that item if it passes the same checks. With several, it\n" +
			"claims all of them or none. It exits 0 only if it claimed something, or with\n" +
			"--dry-run if it would have.",
		Example: "  git pull-work next --worktree --actor agent:builder-1\n" +
			"  git pull-work next --wait=10m\n" +
			"  git pull-work next add-sso --reclaim\n" +
			"  git pull-work next api client --rationale \"one change to the protocol\"",
		ValidArgsFunction: a.completeItems,
	}
	next := &nextAction{out: a.out, options: &a.options}
	next.attach(cmd)
	return cmd
}

// A nextAction is next, with the values of its flags.
type nextAction struct {
	out     *output
	options *workspace.Options

	req  api.NextRequest
	wait cmdline.Patience
}

// attach gives cmd the flags and the action of next.
func (n *nextAction) attach(cmd *cobra.Command) {
	nextFlags(cmd.Flags(), &n.req)
	setupFlag(cmd.Flags(), n.options)
	paceFlags(cmd.Flags(), &n.req, &n.wait)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		n.req.Items = args
		if err := checkNextFlags(cmd, &n.req); err != nil {
			return err
		}
		return n.pull(cmd)
	}
}

// pull runs a pass, or with --wait as many as it takes, and prints the last.
func (n *nextAction) pull(cmd *cobra.Command) error {
	options := *n.options
	options.Quiet = n.req.DryRun
	options.Offline = options.Offline || n.req.Offline
	pass := func(ctx context.Context, ws *workspace.Workspace) (*api.Selection, error) {
		return pick.Next(ctx, ws, n.req)
	}
	if n.wait != 0 {
		last, err := watch.Await(cmd.Context(), options, time.Duration(n.wait), n.sayWaiting, func() (*api.Selection, error) {
			return pick.Pull(cmd.Context(), options, n.req)
		})
		if err != nil {
			return n.wait.Explain(err, n.req.Items)
		}
		pass = func(context.Context, *workspace.Workspace) (*api.Selection, error) { return last, nil }
	}
	result, err := respond(n.out, options, cmd, pass, n.printSelection)
	if err != nil {
		return err
	}
	return n.out.exitWith(result.Err())
}

func (n *nextAction) sayWaiting(why *api.Selection) {
	if !n.out.json {
		n.out.aside(func(p *tty.Printer) { p.Remark(tty.Dim, "waiting", why.Message) })
	}
}

// nextFlags are the flags of every command that runs a selection pass.
func nextFlags(flags *pflag.FlagSet, req *api.NextRequest) {
	filterFlags(flags, &req.Filter)
	leaseFlag(flags, &req.Lease)
	flags.IntVar(&req.WIP, "wip", 0, "let one worker hold `N` items at once (default: wip_limit in the config)")
	flags.BoolVar(&req.Worktree, "worktree", false, "make a worktree and a branch for the item, starting from the target branch")
	flags.StringVar(&req.AcceptGap, "accept-gap", "", "take an item although the code has drifted from its plan, or the plan cannot be checked; `REASON` is recorded")
	flags.BoolVar(&req.Replan, "replan", false, "also take an item whose plan is stale, to correct the plan first")
	flags.BoolVar(&req.NoOverlap, "no-overlap", false, "skip items that share files with work that has not landed")
	flags.StringVar(&req.BypassBoard, "bypass-board", "", "take an item although its status does not say that it is ready; `REASON` is recorded")
	flags.BoolVar(&req.Offline, "offline", false, "work without the network")
	flags.BoolVar(&req.Reclaim, "reclaim", false, "also take items that an agent left unfinished, and resume their branch")
	flags.BoolVar(&req.Force, "force", false, "take ITEM from the agent that holds it; needs --reason")
	flags.BoolVar(&req.Resume, "resume", false, "take back this worktree's lease, after restarting under a new name")
	flags.StringVar(&req.AuthorizedBy, "authorized-by", "", "take ITEM from the `PERSON` who has it, with their agreement; needs --reason")
	flags.StringVar(&req.Reason, "reason", "", "record `TEXT` as the reason for --force or --authorized-by")
	flags.StringVar(&req.Rationale, "rationale", "", "record `TEXT` as the reason for taking several items together")
}

// paceFlags are the flags that say whether, and when, a pass takes anything.
func paceFlags(flags *pflag.FlagSet, req *api.NextRequest, wait *cmdline.Patience) {
	flags.BoolVar(&req.DryRun, "dry-run", false, "show what would be done, and change nothing")
	flags.Var(wait, "wait", "wait until an item can be taken, for at most `DURATION`")
	flags.Lookup("wait").NoOptDefVal = cmdline.NoLimit
}

// checkNextFlags refuses values that the request could not tell from an absent flag.
func checkNextFlags(cmd *cobra.Command, req *api.NextRequest) error {
	if cmd.Flags().Changed("wip") && req.WIP == 0 {
		return api.Usage("--wip must be at least 1", "")
	}
	return cmdline.RefuseBlank(cmd, "accept-gap", "bypass-board", "authorized-by", "check", "setup")
}

func filterFlags(flags *pflag.FlagSet, filter *api.Filter) {
	flags.StringSliceVar(&filter.Priorities, "priority", nil, "only items with one of these `PRIORITIES`: 1 to 5, or words")
	flags.StringSliceVar(&filter.Labels, "label", nil, "only items with all of these `LABELS`")
	flags.StringVar(&filter.Milestone, "milestone", "", "only items of the milestone `NAME`")
	flags.StringVar(&filter.Assignee, "assignee", "", "only items assigned to `NAME`")
	flags.StringVar(&filter.Under, "under", "", "only pages under `DIR`")
}

func leaseFlag(flags *pflag.FlagSet, lease *string) {
	flags.StringVar(lease, "lease", "", "hold the lease for `DURATION`, from 1m to 24h (default 30m)")
}

func (n *nextAction) printSelection(p *tty.Printer, r *api.Selection) {
	for _, item := range r.Items {
		printSelected(p, item)
	}
	if len(r.Items) == 0 {
		p.Out.Line(tty.Bold("Nothing claimed"), tty.Plain("  "+string(r.Verdict)+" "+string(r.Reason)))
	} else if r.Verdict != api.Pass {
		p.Field("verdict", string(r.Verdict)+" "+string(r.Reason))
	}
	const few = 3
	var skipped []string
	for _, skip := range r.Skipped[:min(len(r.Skipped), few)] {
		skipped = append(skipped, skip.ID+" ("+skip.Message+")")
	}
	if more := r.SkippedCount - len(skipped); more > 0 {
		skipped = append(skipped, fmt.Sprintf("and %d more", more))
	}
	p.Field("skipped", strings.Join(skipped, ", "))
	p.Field("reclaim", withReasons(r.Reclaimable))
	p.Field("unmerged", plain.Some(idsOf(r.Awaiting), few))
	if iso := r.Isolation; r.Worktree != "" {
		p.Field("worktree", tty.ShortPath(r.Worktree)+" on "+iso.Branch)
	} else if iso != nil && len(iso.Others) > 0 {
		p.Field("shared", "also working here: "+plain.Some(iso.Others, few))
	}
	if r.Artifact != "" {
		p.Field("handoff", handoffPath(p.Root, r.Artifact))
	}
	p.Warn(r.Warnings)
	if len(r.Items) > 0 {
		p.Next(n.afterSelection(p, r))
	}
}

func printSelected(p *tty.Printer, item api.Selected) {
	verb := "Would claim "
	until := ""
	if item.Claim != nil && item.Class == selection.Mine {
		verb = "Claimed "
		until = "until " + api.Clock(item.Claim.ExpiresAt, p.Now)
	}
	p.Table([][]tty.Span{{tty.Bold(verb + item.ID), tty.Plain(item.Title), tty.Dim(until)}})
	p.Field("why", item.Rationale)
	p.Field("plan", planLine(item.Freshness))
	if gap := item.AcceptedGap; gap != nil {
		p.Field("accepted", gap.Reason)
	}
	if o := item.Override; o != nil {
		p.Field("takeover", o.Consequence)
	}
	if item.Previous != nil {
		p.Field("note", item.Previous.Note)
	}
	printFeedback(p, item.Item)
}

// afterSelection is the command that follows the work, as this caller must type it.
func (n *nextAction) afterSelection(p *tty.Printer, r *api.Selection) string {
	id := plain.Arg(r.Items[0].ID)
	actor := ""
	if n.options.Actor != "" {
		actor = " --actor " + plain.Arg(n.options.Actor)
	}
	switch {
	case r.DryRun:
		return "run it again without --dry-run"
	case r.Worktree != "" && r.Worktree != p.Root:
		return "cd " + plain.Arg(tty.ShortPath(r.Worktree)) + ", do the work, then git pull-work done " + id
	default:
		return "git pull-work done " + id + actor
	}
}

// handoffPath shows a handoff by way of this worktree's link, where that leads to it.
func handoffPath(root, artifact string) string {
	linked := filepath.Join(root, ".kiwi", "state", "handoffs", filepath.Base(filepath.Dir(artifact)), filepath.Base(artifact))
	if a, err := os.Stat(artifact); err == nil {
		if b, err := os.Stat(linked); err == nil && os.SameFile(a, b) {
			return tty.ShortPath(linked)
		}
	}
	return tty.ShortPath(artifact)
}

func planLine(f *api.Freshness) string {
	if f == nil {
		return ""
	}
	return string(f.Classification) + ": " + f.Summary
}

func idsOf(items []api.Item) []string {
	ids := make([]string, len(items))
	for at, item := range items {
		ids[at] = item.ID
	}
	return ids
}

func withReasons(items []api.Item) string {
	lines := idsOf(items)
	for at, item := range items {
		lines[at] += " (" + item.ClassReason + ")"
	}
	return plain.Some(lines, 3)
}
