package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// listedForPeople is how much of a long board a list shows unless asked for more.
const listedForPeople = 50

func (a *app) listCommand() *cobra.Command {
	var req backlog.ListRequest
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the open items, with the best ready item first",
		Example: "  git pull-work list\n  git pull-work list --ready --label auth --json",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !a.out.json && !cmd.Flags().Changed("limit") {
				req.Limit = listedForPeople
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*backlog.ItemList, error) {
				return backlog.List(ctx, ws, req)
			}, func(p *tty.Printer, list *backlog.ItemList) { printList(p, req, list) })
		},
	}
	filterFlags(cmd.Flags(), &req.Filter)
	cmd.Flags().BoolVar(&req.Ready, "ready", false, "only the ready items")
	cmd.Flags().BoolVar(&req.All, "all", false, "finished items too")
	cmd.Flags().IntVar(&req.Limit, "limit", 0, "show the first `N` items, or all for 0 (default 50, and all with --json)")
	return cmd
}

func printList(p *tty.Printer, req backlog.ListRequest, list *backlog.ItemList) {
	switch filter := req.String(); {
	case list.Total == 0 && filter != "":
		p.Say("No item to list with " + filter + ".")
	case list.Total == 0 && req.Ready:
		p.Say("No item is ready. `git pull-work list` says what holds each one back.")
	case list.Total == 0:
		p.Say("No item is open. Add one with `git pull-work new TITLE`.")
	default:
		rows := [][]tty.Span{{tty.Dim("ID"), tty.Dim("P"), tty.Dim("STATUS"), tty.Dim("TITLE"), tty.Dim("STATE")}}
		for _, item := range list.Items {
			rows = append(rows, []tty.Span{
				tty.Bold(item.ID), tty.Plain(strconv.Itoa(item.Priority)), tty.Plain(cmp.Or(item.StatusText, string(item.Status))),
				tty.Plain(plain.Clip(item.Title, 72)), stateOf(p, item),
			})
		}
		p.Table(rows)
	}
	if more := list.Total - len(list.Items); more > 0 {
		p.Say(fmt.Sprintf("… and %d more, of %d. Show them all with --limit 0.", more, list.Total))
	}
	printProblems(p, list.Problems)
	printUnfetched(p, list.Unfetched)
}

func printUnfetched(p *tty.Printer, unfetched bool) {
	if unfetched {
		p.Remark(tty.Dim, "hint", "GitHub was not asked again; for the latest changes run `git pull-work sync`")
	}
}

func printProblems(p *tty.Printer, problems []api.Problem) {
	const few = 10
	for _, problem := range problems[:min(len(problems), few)] {
		p.Remark(tty.Yellow, "problem", problem.String())
	}
	if more := len(problems) - few; more > 0 {
		p.Remark(tty.Yellow, "problem", fmt.Sprintf("and %d more; --json lists them all", more))
	}
}

// stateOf says in a few words whether the item can be taken.
func stateOf(p *tty.Printer, item api.Item) tty.Span {
	switch {
	case item.Class == selection.Mine:
		return tty.Green("yours" + timeLeft(p, item.Claim))
	case item.Phase == selection.PhaseStranded:
		return tty.Red("closed without its work")
	case item.Class == selection.Reclaimable && item.Phase != selection.PhaseBlocked:
		return tty.Yellow("reclaimable")
	case item.AwaitingMerge != nil:
		return tty.Yellow("awaiting merge")
	case item.Status.Finished():
		return tty.Span{}
	case item.Class != selection.Free && item.Class != selection.Reclaimable:
		return tty.Yellow(item.ClassReason + timeLeft(p, item.Claim))
	case item.Ready && item.Returned != nil && item.Returned.Redirected:
		return tty.Green("ready, with feedback")
	case item.Ready && item.Returned != nil:
		return tty.Green("ready, returned: " + strings.ReplaceAll(string(item.Returned.Reason), "_", " "))
	case item.Ready && item.Freshness.Classification == selection.Stale:
		return tty.Red("stale plan")
	case item.Ready && item.Freshness.Classification == selection.Drifted:
		return tty.Green("ready, plan drifted")
	case item.Ready:
		return tty.Green("ready")
	}
	var reasons []string
	if item.Claim != nil {
		reasons = append(reasons, "the lease of "+item.Claim.ClaimedBy+" lapsed")
	}
	for _, why := range item.WhyNot {
		switch {
		case why == selection.WrongStatus && !item.Status.Startable():
		case why == selection.WrongStatus:
			reasons = append(reasons, "changed on the target")
		default:
			reasons = append(reasons, strings.ReplaceAll(string(why), "_", " "))
		}
	}
	return tty.Dim(strings.Join(reasons, ", "))
}

func timeLeft(p *tty.Printer, claim *api.Claim) string {
	switch {
	case claim == nil:
		return ""
	case claim.ExpiresAt.After(p.Now):
		return ", " + api.Span(claim.ExpiresAt.Sub(p.Now)) + " left"
	default:
		return ", lapsed"
	}
}

func statusLine(p *tty.Printer, item api.Item) string {
	line := cmp.Or(item.StatusText, string(item.Status)) + ", priority " + strconv.Itoa(item.Priority)
	if state := stateOf(p, item).Text; state != "" {
		line += ", " + state
	}
	return line
}

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show ITEM",
		Short:             "Show one item, and what keeps it from starting",
		Example:           "  git pull-work show add-sso",
		Args:              cmdline.Arguments(1, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*backlog.Detail, error) {
				return backlog.Show(ctx, ws, args[0])
			}, printDetail)
		},
	}
}

func printDetail(p *tty.Printer, d *backlog.Detail) {
	const few = 8
	p.Table([][]tty.Span{{tty.Bold(d.ID), tty.Plain(d.Title)}})
	p.Field("page", d.Path)
	if d.URL != "" {
		p.Field("url", d.URL)
	}
	p.Field("status", statusLine(p, d.Item))
	if skip := d.NotOffered; skip != nil {
		p.Field("offered", "no: "+skip.Message)
	} else {
		p.Field("offered", "yes")
	}
	if c := d.Claim; c != nil {
		p.Field("lease", c.ClaimedBy+" "+api.Until(c.ExpiresAt, p.Now)+", in "+tty.ShortPath(c.Worktree))
	}
	if merge := d.AwaitingMerge; merge != nil {
		p.Field("review", merge.Pull)
	}
	if d.Previous != nil {
		p.Field("note", d.Previous.Note)
	}
	printFeedback(p, d.Item)
	p.Field("plan", planLine(d.Freshness))
	p.Field("scope", plain.Some(d.Scope, few))
	for _, command := range d.Verify {
		p.Paragraph("verify", command)
	}
	p.Field("blockers", plain.Some(d.BlockedBy, few))
	p.Field("unblocks", plain.Some(d.Unblocks, few))
	p.Field("parent", d.Parent)
	p.Field("children", plain.Some(d.Children, few))
	p.Field("assignee", plain.Some(d.Assignees, few))
	p.Field("labels", plain.Some(d.Labels, few))
	p.Field("milestone", d.Milestone)
	if body := strings.TrimSpace(d.Body); body != "" {
		p.Out.Line()
		for line := range strings.Lines(body) {
			p.Out.Line(tty.Plain(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
		}
	}
	if skip := d.NotOffered; skip != nil && skip.Hint != nil {
		p.Remark(tty.Dim, "hint", skip.Hint.String())
	}
}
