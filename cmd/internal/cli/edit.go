package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/markdown"
	"pullwork/selection"
)

func (a *app) newCommand() *cobra.Command {
	var req edit.NewRequest
	var bodyFile string
	cmd := &cobra.Command{
		Use:   "new TITLE",
		Short: "Add one item to the backlog",
		Long: "Add one item to the backlog. On a board of pages this writes a markdown file,\n" +
			"which you commit so that agents can see it. The item records the target branch's\n" +
			"current commit, so that the tool can tell later whether the code has changed\n" +
			"under its plan.",
		Example: "  git pull-work new \"Add SSO\" --priority 1 --scope auth/ --blocked-by user-model",
		Args:    cmdline.Arguments(1, -1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req.Title = strings.Join(args, " ")
			if bodyFile != "" && req.Body != "" {
				return api.Usage("--body and --body-file exclude each other", "give one of them")
			} else if bodyFile != "" {
				req.Body, err = cmdline.ReadText(cmd.Context(), a.stdin, bodyFile, markdown.MaxPageSize)
				if err != nil {
					return err
				}
			}
			// A page's list is read from one value, at the commas that are not in a glob's braces.
			req.Scope = []string{strings.Join(req.Scope, ",")}
			req.ExpectedFiles = []string{strings.Join(req.ExpectedFiles, ",")}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*edit.Edited, error) {
				return edit.New(ctx, ws, req)
			}, printEdited("Created"))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Priority, "priority", "", "`PRIORITY` from 1 (highest) to 5, or a word (default 3)")
	flags.StringVar(&req.Status, "status", "", "start in `STATUS` (default todo)")
	flags.StringSliceVar(&req.BlockedBy, "blocked-by", nil, "the `ITEMS` that must be finished first")
	flags.StringVar(&req.Parent, "parent", "", "the larger `ITEM` that this one is part of")
	flags.StringArrayVar(&req.Scope, "scope", nil, "the files, folders or globs (`PATHS`) that the plan relies on")
	flags.StringArrayVar(&req.ExpectedFiles, "expected-files", nil, "the `PATHS` that the work will change (default: the scope)")
	flags.StringSliceVar(&req.Labels, "label", nil, "its `LABELS`")
	flags.StringVar(&req.Assignee, "assignee", "", "reserve it for `NAME`")
	flags.StringVar(&req.Milestone, "milestone", "", "its milestone's `NAME`")
	flags.StringVar(&req.Risk, "risk", "", "its `RISK`: low, medium or high")
	flags.StringVar(&req.Body, "body", "", "the page's `TEXT`")
	flags.StringVar(&bodyFile, "body-file", "", "read the page's text from `FILE`, or - for standard input")
	flags.StringVar(&req.ID, "id", "", "give it the `ID`, instead of the one that the board would choose")
	flags.StringArrayVar(&req.Criteria, "criterion", nil, "add `TEXT` as an acceptance criterion; repeat for more")
	flags.StringArrayVar(&req.Verify, "verify", nil, "run `COMMAND` on the merged work before it lands; repeat for more")
	flags.BoolVar(&req.Claim, "claim", false, "claim it in the same step")
	leaseFlag(flags, &req.Lease)
	return cmd
}

func (a *app) doneCommand() *cobra.Command {
	var said selection.Account
	cmd := &cobra.Command{
		Use:   "done [ITEM]",
		Short: "Mark your item as done",
		Long: "Set the item's status to done in your worktree, and end your lease. With no\n" +
			"ITEM, it is the item that you hold. Commit the item's page together with the\n" +
			"work. Until that commit reaches the target branch, the item is awaiting merge,\n" +
			"and nobody else is offered it.\n\n" +
			"An agent has to give a reason with --explain if its work:\n" +
			"  - fails the tests as they are on the target branch\n" +
			"  - changes no code\n" +
			"  - ticks some acceptance criteria and leaves others open\n" +
			"  - removes another item's work\n" +
			"  - adds a large file\n\n" +
			"To add or change the summary or the reason, run done again.",
		Example: "  git pull-work done --summary \"Adds OIDC login. SAML is not covered.\"\n" +
			"  git pull-work done add-sso --explain \"Sessions now last 8 hours, so their test changed.\"",
		Args:              cmdline.Arguments(0, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && args[0] == "" {
				return api.Usage("the item's name is empty", "name an item, or leave the argument out")
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*edit.Edited, error) {
				return edit.Done(ctx, ws, edit.Named(strings.Join(args, "")), said)
			}, printEdited("Finished"))
		},
	}
	cmd.Flags().StringVar(&said.Summary, "summary", "", "`TEXT` that says what was done, and what was not")
	cmd.Flags().StringVar(&said.Explanation, "explain", "", "`TEXT` that gives your reason, if the work is one of the cases above")
	return cmd
}

func (a *app) reopenCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:               "reopen ITEM",
		Short:             "Offer a finished item again, to be done anew",
		Example:           "  git pull-work reopen add-sso --reason \"the review found a flaw\"",
		Args:              cmdline.Arguments(1, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*edit.Edited, error) {
				return edit.Reopen(ctx, ws, edit.Named(args[0]), reason)
			}, printEdited("Reopened"))
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "record `TEXT` as the reason")
	return cmd
}

func (a *app) setCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "set ITEM KEY=VALUE...",
		Short: "Change an item's status, priority or other fields",
		Long: "Change fields of an item, and leave the rest of its page as it is. Write a list\n" +
			"as a,b. An empty value removes the key. Setting a finished status is the same as\n" +
			"running done.\n\n" +
			"verify is an exception: each verify=COMMAND is one command, even if it has\n" +
			"commas. Repeat it to give several.",
		Example:           "  git pull-work set add-sso status=review labels=auth,security\n  git pull-work set add-sso assignee=",
		Args:              cmdline.Arguments(2, -1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			var fields []edit.Field
			for _, arg := range args[1:] {
				key, value, ok := strings.Cut(arg, "=")
				if !ok || strings.TrimSpace(key) == "" {
					return api.Usage(arg+" is not KEY=VALUE", "write it like status=review")
				}
				fields = append(fields, edit.Field{Key: key, Value: value})
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*edit.Edited, error) {
				return edit.Set(ctx, ws, edit.Named(args[0]), fields)
			}, printEdited("Updated"))
		},
	}
}

func (a *app) noteCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "note ITEM TEXT",
		Short:             "Add a progress note to an item",
		Example:           "  git pull-work note add-sso \"The callback works; tokens are next.\"",
		Args:              cmdline.Arguments(2, -1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*edit.Edited, error) {
				return edit.Note(ctx, ws, edit.Named(args[0]), strings.Join(args[1:], " "), "")
			}, printEdited("Noted on"))
		},
	}
}

func printEdited(verb string) func(*tty.Printer, *edit.Edited) {
	return func(p *tty.Printer, e *edit.Edited) {
		p.Table([][]tty.Span{{tty.Bold(verb + " " + e.ID), tty.Plain(e.Title)}})
		p.Field("page", e.Path)
		p.Field("status", statusLine(p, e.Item))
		p.Warn(e.Warnings)
		switch merge := e.AwaitingMerge; {
		case merge == nil:
		case e.URL != "":
			printNextForIssue(p, e)
		case e.Status == selection.Cancelled:
			p.Next("commit " + plain.Arg(e.Path) + "; other worktrees see the change once it is on the target branch")
		case e.Status.Finished() && e.PageIgnored:
			p.Next("commit the work; then it can land")
		case e.Status.Finished():
			p.Next("commit " + plain.Arg(e.Path) + " with the work; then it can land")
		}
	}
}

// printNextForIssue says what follows for an issue whose work awaits its merge.
func printNextForIssue(p *tty.Printer, e *edit.Edited) {
	switch {
	case e.Status.Finished() || e.AwaitingMerge.Status != selection.Done:
	case e.JustFinished:
		p.Next("commit the work; the issue closes once that has landed")
	case !slices.Contains(e.WhyNot, selection.Unvouched):
		p.Next("its work is finished, and lands with " + api.Run("land").Line())
	}
}
