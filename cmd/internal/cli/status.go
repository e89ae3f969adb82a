package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show who you are, what you hold and what is next",
		Example: "  git pull-work status",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return answer(a, cmd, kanban.ReadStatus, printStatus)
		},
	}
}

func printStatus(p *tty.Printer, s *kanban.Status) {
	p.Hanging(tty.Bold("You are "), s.Actor+" (from "+s.Source+")")
	p.Field("branch", cmp.Or(s.Branch, "detached")+", with the target "+cmp.Or(s.TargetRef, "yet to be committed"))
	p.Field("board", fmt.Sprintf("%s: %d open, %d ready", s.Board.Place(), s.Board.Open, s.Board.Ready))
	for _, claim := range s.Claims {
		p.Field("holding", cmp.Or(claim.ID, claim.Path)+" "+api.Until(claim.ExpiresAt, p.Now))
	}
	if len(s.Claims) == 0 {
		p.Field("holding", "nothing")
	}
	for _, lost := range s.Lost {
		p.Field("lost", cmp.Or(lost.ID, lost.Path)+" to "+lost.By+": "+lost.Reason)
	}
	printUnmerged(p, s)
	printStopping(p, s.Stopping)
	if len(s.Killed) > 0 {
		p.Field("killed", "the run that had "+plain.Some(s.Killed, listedForPeople)+"; "+api.Run("report").Line()+" says how to go on")
	}
	p.Field("reclaim", withReasons(s.Reclaimable))
	if s.Next != nil {
		p.Field("up next", s.Next.ID+": "+s.Next.Title)
	} else {
		p.Field("up next", s.NoNext.Error())
	}
	p.Warn(s.Warnings)
	actor := ""
	if s.Source == "--actor" {
		actor = " --actor " + plain.Arg(s.Actor)
	}
	own := slices.DeleteFunc(idsOf(s.Items), func(id string) bool { return slices.Contains(s.Elsewhere, id) })
	switch {
	case len(own) > 0:
		p.Next("git pull-work done " + plain.Arg(own[0]) + actor)
	case len(s.Elsewhere) > 0: // the warning has both ways on
	case s.Next != nil:
		p.Next("git pull-work" + actor)
	default:
		p.Next(s.NoNext.Hint.String())
	}
}

// printUnmerged names each branch to merge, then the caller's items in review.
func printUnmerged(p *tty.Printer, s *kanban.Status) {
	shown := s.Unmerged[:min(len(s.Unmerged), listedForPeople)]
	for _, item := range shown {
		merge := item.AwaitingMerge
		p.Field("unmerged", item.ID+" on "+cmp.Or(merge.Branch, tty.ShortPath(merge.Worktree))+", by "+merge.Actor)
		p.Field("review", merge.Pull)
	}
	if more := len(s.Unmerged) - len(shown); more > 0 {
		p.Field("unmerged", fmt.Sprintf("and %d more, which --json lists", more))
	}
	reviewed := slices.DeleteFunc(slices.Clone(s.Awaiting), func(item api.Item) bool { return item.AwaitingMerge != nil })
	p.Field("in review", plain.Some(idsOf(reviewed), 5))
}

func (a *app) logCommand() *cobra.Command {
	var req backlog.JournalRequest
	cmd := &cobra.Command{
		Use:               "log [PATH|ITEM]",
		Short:             "Show the journal: who did what, when and why",
		Example:           "  git pull-work log\n  git pull-work log add-sso --limit 0",
		Args:              cmdline.Arguments(0, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Item = strings.Join(args, "")
			if !a.out.json && !cmd.Flags().Changed("limit") {
				req.Limit = listedForPeople
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*backlog.Journal, error) {
				return backlog.ReadJournal(ctx, ws, req)
			}, printLog)
		},
	}
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", 0, "show the last `N` events, or all for 0 (default 50, and all with --json)")
	cmd.Flags().StringVar(&req.By, "by", "", "only the events of `ACTOR`")
	return cmd
}

func printLog(p *tty.Printer, log *backlog.Journal) {
	if len(log.Events) == 0 {
		p.Say("No events.")
		return
	}
	var rows [][]tty.Span
	for _, e := range log.Events {
		var notes []string
		if o := e.Takeover; o != nil {
			notes = append(notes, "from "+cmp.Or(o.Superseded, "its assignee")+" by "+o.Authorization)
		}
		if e.Outcome != "" && e.Outcome != string(lease.Freed) {
			notes = append(notes, strings.ReplaceAll(e.Outcome, "_", " "))
		}
		if e.Reason != "" {
			notes = append(notes, e.Reason)
		}
		if e.Gap != nil {
			notes = append(notes, e.Gap.Classification+" accepted: "+e.Gap.Reason)
		}
		rows = append(rows, []tty.Span{
			tty.Dim(api.Clock(e.At, p.Now)), tty.Bold(e.Event), tty.Plain(cmp.Or(e.ID, e.Path)), tty.Plain(e.Actor), tty.Dim(strings.Join(notes, "; ")),
		})
	}
	p.Table(rows)
}
