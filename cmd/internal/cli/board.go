package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// cardsForPeople is how much of a long column the board shows unless asked for more.
const cardsForPeople = 10

func (a *app) boardCommand() *cobra.Command {
	var req kanban.Request
	cmd := &cobra.Command{
		Use:   "board [WORD...]",
		Short: "Show the board's columns, what is next and what is stuck",
		Long: "Show the board's columns, what is next and what is stuck. These are the same\n" +
			"columns that `git pull-work serve` shows in a browser.\n\n" +
			"To search, give words. A card is shown if it has all of them in its id, title,\n" +
			"labels, milestone, assignees, holder or text.",
		Example: "  git pull-work board\n  git pull-work board --stuck\n  git pull-work board builder-1 --label auth",
		Args:    cmdline.Arguments(0, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Search = strings.Join(args, " ")
			if !a.out.json && !cmd.Flags().Changed("limit") {
				req.Limit = cardsForPeople
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*kanban.Overview, error) {
				return kanban.LayOut(ctx, ws, req)
			}, printKanban)
		},
	}
	filterFlags(cmd.Flags(), &req.Filter)
	cmd.Flags().StringVar((*string)(&req.Stuck), "stuck", "", "show only stuck cards; with =`KIND`, only those that are unreadable, lapsed, awaiting_merge, stale, invalid, question, stopped, failed or review")
	cmd.Flags().Lookup("stuck").NoOptDefVal = "any"
	cmd.Flags().IntVar(&req.Limit, "limit", 0, "show `N` cards of each column, or all for 0 (default 10, and all with --json)")
	return cmd
}

func printKanban(p *tty.Printer, k *kanban.Overview) {
	for _, column := range k.Columns {
		p.Out.Line(tty.Bold(column.Title), tty.Dim(" "+strconv.Itoa(column.Total)))
		var rows [][]tty.Span
		for _, card := range column.Cards.Cards {
			rows = append(rows, []tty.Span{
				tty.Plain("  " + card.ID), tty.Dim("P" + strconv.Itoa(card.Priority)), tty.Plain(plain.Clip(card.Title, 60)), cardState(p, k, card),
			})
		}
		p.Table(rows)
		if more := column.Total - len(rows); more > 0 {
			p.Out.Line(tty.Dim(fmt.Sprintf("  … and %d more", more)))
		}
		p.Out.Line()
	}
	var stuck []string
	for _, kind := range k.Stuck {
		stuck = append(stuck, fmt.Sprintf("%d %s", kind.Total, kind.Noun))
	}
	if len(stuck) > 0 {
		p.Hanging(tty.Bold("Stuck: "), strings.Join(stuck, ", "))
	}
	if k.Next != nil {
		p.Hanging(tty.Bold("Next: "), k.Next.ID+" ("+k.Next.Why+")")
	} else {
		p.Hanging(tty.Bold("Next: "), k.NoNext.Message)
	}
}

func cardState(p *tty.Printer, k *kanban.Overview, card kanban.Card) tty.Span {
	switch {
	case card.Stuck != nil:
		return tty.Yellow(card.Stuck.Label + ": " + card.Stuck.Message)
	case card.Claim != nil && card.Claim.ExpiresAt.After(p.Now):
		return tty.Green(card.Claim.ClaimedBy + timeLeft(p, card.Claim))
	case k.Next != nil && k.Next.Path == card.Path:
		return tty.Green("next")
	case card.Status == selection.Cancelled:
		return tty.Dim("cancelled")
	case card.Column == kanban.ColumnBlocked:
		return tty.Dim(card.Why)
	case card.Column == kanban.ColumnDone:
		return tty.Span{}
	}
	return tty.Dim(card.ClassReason)
}
