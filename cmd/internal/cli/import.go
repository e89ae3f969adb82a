package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

func (a *app) importCommand() *cobra.Command {
	var req importer.Request
	var inOrder, parallel bool
	cmd := &cobra.Command{
		Use:   "import FILE|-",
		Short: "Turn a written plan into backlog items",
		Long: "Make one backlog item of each task in a plan. Numbered tasks and phases run in\n" +
			"order. It reads:\n" +
			"  - markdown with checkboxes or numbered headings\n" +
			"  - plans of Kiro, spec-kit, OpenSpec, Conductor, GSD, superpowers, ralphex,\n" +
			"    Cursor, Ralph and Taskmaster\n" +
			"  - a beads export, and the output of gh issue list --json\n\n" +
			"For any other document, use `git pull-work plan`.\n\n" +
			"It creates all of the items or none. Then it prints their order as waves: the\n" +
			"items of one wave can be worked on at the same time. If you import the plan\n" +
			"again, it adds the new tasks, and closes the items that you ticked and nobody\n" +
			"has begun.",
		Example: "  git pull-work import specs/001-albums/tasks.md --dry-run\n" +
			"  git pull-work import - --prefix auth < plan.md",
		Args: cmdline.Arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req.File = args[0]
			switch {
			case inOrder && parallel:
				return api.Usage("--in-order and --parallel contradict each other", "give one of them")
			case inOrder:
				req.Order = plan.InOrder
			case parallel:
				req.Order = plan.Parallel
			}
			a.options.Quiet = req.DryRun
			req.Data, err = cmdline.ReadFile(cmd.Context(), a.stdin, req.File, importer.MaxBytes)
			if err != nil {
				return err
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*importer.Imported, error) {
				return importer.Import(ctx, ws, req)
			}, printImported)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&req.DryRun, "dry-run", false, "print what would be created, and change nothing")
	flags.StringVar(&req.Prefix, "prefix", "", "start the ids with `TEXT`, to tell this plan's items from those of other plans")
	flags.StringVar(&req.Tag, "tag", "", "read Taskmaster's tag `NAME` (default: its current tag)")
	flags.BoolVar(&inOrder, "in-order", false, "make each task wait on the one before it, even in a flat checklist")
	flags.BoolVar(&parallel, "parallel", false, "do not order tasks by their numbers or phases, only by the blockers that the plan states")
	return cmd
}

func printImported(p *tty.Printer, r *importer.Imported) {
	printImportedItems(p, r)
	printImportedEnd(p, r)
}

func printImportedItems(p *tty.Printer, r *importer.Imported) {
	verb := "Created "
	closing := "Closed "
	closed := "closed"
	if r.DryRun {
		verb = "Would create "
		closing = "Would close "
		closed = "to close"
	}
	where := r.Board
	if r.Files {
		where += "/"
	}
	switch {
	case len(r.Created) > 0:
		p.Out.Line(tty.Bold(verb+plain.Count(len(r.Created), "item")), tty.Plain(fmt.Sprintf(" in %s, %d ready", where, r.Ready)))
	case len(r.Closed) > 0:
		p.Out.Line(tty.Bold(closing+plain.Count(len(r.Closed), "item")), tty.Plain(" in "+where+", and the plan has nothing new"))
	default:
		p.Out.Line(tty.Bold("Nothing new"))
	}
	p.Field("read as", r.Format)
	if !r.DryRun {
		p.Field("created", plain.Some(r.Created, 5))
	}
	p.Field(closed, plain.Some(r.Closed, shownInWave))
	for _, item := range r.Delayed[:min(len(r.Delayed), shownTasks)] {
		p.Field("delayed", item.ID+" now waits on "+plain.Some(item.After, 3))
	}
	printRest(p, len(r.Delayed)-shownTasks)
	var delayed []string
	for _, item := range r.Delayed {
		delayed = append(delayed, item.ID)
	}
	p.Field("unchanged", plain.Some(plain.Without(r.Unchanged, delayed), 5))
	printOrder(p, r)
	for _, skip := range r.Skipped {
		p.Field("line "+strconv.Itoa(skip.Line), skip.Reason)
	}
	if r.DryRun {
		p.Table(importedRows(r.Items[:min(len(r.Items), shownTasks)]))
		printRest(p, len(r.Items)-shownTasks)
	}
}

// shownTasks bounds each list that has a line for a task.
const shownTasks = 100

func printOrder(p *tty.Printer, r *importer.Imported) {
	printWaves(p, r.Waves, shownTasks, r.Titles)
	p.Field("finished", plain.Some(r.Apart.Finished, 5))
	p.Field("backlog", plain.Some(r.Apart.Backlog, shownInWave))
	p.Field("held", plain.Some(r.Apart.Held, shownInWave))
	if len(r.Apart.Behind) > 0 {
		p.Field("later", plain.Some(r.Apart.Behind, shownInWave)+", which wait for items that are held or in the backlog")
	}
}

// printImportedEnd prints the warnings, and what to do next.
func printImportedEnd(p *tty.Printer, r *importer.Imported) {
	next := firstRun
	var files []string
	if r.Tracked {
		files = append(files, plain.Arg(r.Board+"/"))
	}
	for _, file := range r.Uncommitted {
		files = append(files, plain.Arg(file))
	}
	if len(files) > 0 {
		next = "commit " + strings.Join(files, " and ") + ", then " + next
	}
	p.Warn(r.Warnings)
	if r.Changed() && !r.DryRun {
		p.Next(next)
	}
}

func importedRows(items []importer.Item) [][]tty.Span {
	var rows [][]tty.Span
	for _, item := range items {
		var links []string
		if item.Parent != "" {
			links = append(links, "part of "+item.Parent)
		}
		if len(item.BlockedBy) > 0 {
			links = append(links, "after "+plain.Some(item.BlockedBy, 3))
		}
		rows = append(rows, []tty.Span{tty.Bold(item.ID), tty.Plain(item.Status), tty.Plain(plain.Clip(item.Title, 60)), tty.Dim(strings.Join(links, "; "))})
	}
	return rows
}
