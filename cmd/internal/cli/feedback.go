package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// longestFeedback bounds a text on standard input.
const longestFeedback = 1 << 20

// giveText makes a change that takes an item and a text, which for "-" is standard input.
func (a *app) giveText(
	cmd *cobra.Command, name, text string, change func(context.Context, *workspace.Workspace, string, string) (*edit.Edited, error), show func(*tty.Printer, *edit.Edited),
) (err error) {
	if text == "-" {
		text, err = cmdline.ReadText(cmd.Context(), a.stdin, text, longestFeedback)
		if err != nil {
			return err
		}
	}
	return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*edit.Edited, error) {
		return change(ctx, ws, name, text)
	}, show)
}

func (a *app) askCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "ask [ITEM] TEXT",
		Short: "Ask a person a question, and put your item aside",
		Long: "Ask a person a question about your item. Your lease ends, your branch and\n" +
			"worktree are kept, and nobody is offered the item until the question is\n" +
			"answered. Whoever continues the work reads the answer first. Give - as TEXT to\n" +
			"read standard input.",
		Example:           "  git pull-work ask \"Which provider do we support first?\"",
		Args:              cmdline.Arguments(1, 2),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				args = []string{"", args[0]}
			}
			return a.giveText(cmd, args[0], args[1], edit.Ask, func(p *tty.Printer, e *edit.Edited) {
				printEdited("Asked about")(p, e)
				p.Next("stop work on it; a person runs " + api.Run("answer", e.ID, "TEXT").Line())
			})
		},
	}
}

func (a *app) answerCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "answer ITEM TEXT",
		Short: "Answer an agent's question, so that its work can continue",
		Long: "Answer the question that an agent asked about an item. `git pull-work report`\n" +
			"lists the open questions. The next run continues the item on its existing\n" +
			"branch, before it starts new work. Give - as TEXT to read standard input.",
		Example:           "  git pull-work answer add-sso \"Start with OIDC; SAML can wait.\"",
		Args:              cmdline.Arguments(2, -1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			answer := func(ctx context.Context, ws *workspace.Workspace, name, text string) (*edit.Edited, error) {
				return edit.Answer(ctx, ws, name, "", text)
			}
			return a.giveText(cmd, args[0], strings.Join(args[1:], " "), answer, printReturned("Answered"))
		},
	}
}

func (a *app) rejectCommand() *cobra.Command {
	var feedback string
	cmd := &cobra.Command{
		Use:   "reject ITEM --feedback TEXT",
		Short: "Send work that has not landed back to an agent, with feedback",
		Long: "Send finished work back before it lands. The item keeps its branch and worktree,\n" +
			"and is offered before new work. The next agent reads your feedback first. For\n" +
			"work that has already landed, use undo.\n\n" +
			"If an agent is still working on the item, its run stops it and starts it again\n" +
			"in the same worktree, with your feedback. That does not count as an attempt.",
		Example:           "  git pull-work reject add-sso --feedback \"Tokens must not be logged.\"",
		Args:              cmdline.Arguments(1, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("feedback") {
				return api.Usage("reject needs --feedback", "say what has to change: %s", api.Run("reject", args[0]).Set("feedback", "TEXT"))
			}
			reject := func(ctx context.Context, ws *workspace.Workspace, name, text string) (*edit.Edited, error) {
				return edit.Reject(ctx, ws, edit.Named(name), text)
			}
			return a.giveText(cmd, args[0], feedback, reject, printReturned("Rejected"))
		},
	}
	cmd.Flags().StringVar(&feedback, "feedback", "", "`TEXT` that tells the next agent what to change, or - for standard input")
	return cmd
}

func printReturned(verb string) func(*tty.Printer, *edit.Edited) {
	return func(p *tty.Printer, e *edit.Edited) {
		printEdited(verb)(p, e)
		if e.Returned != nil {
			p.Field("branch", e.Returned.Branch)
		}
		switch {
		case e.Question != nil:
			p.Next("it still waits for an answer: " + api.Run("answer", e.ID, "TEXT").Line())
		case slices.Contains(e.WhyNot, selection.Unvouched):
			p.Next("no agent resumes it until a person with write access marks the issue ready")
		case e.Interrupted != "":
			p.Next("its run stops " + e.Interrupted + ", and the next agent reads the feedback first")
		default:
			p.Next("start the run again, unless one is still going; or take the item yourself with git pull-work next")
		}
	}
}

// printFeedback shows what an item's record holds for whoever reads it next.
func printFeedback(p *tty.Printer, item api.Item) {
	if q := item.Question; q != nil {
		p.Paragraph("question", q.AskedBy+" asks: "+q.Text)
	}
	if back := item.Returned; back != nil && back.Redirected {
		p.Paragraph("feedback", back.Feedback)
	} else if back != nil {
		p.Paragraph("returned", string(back.Reason)+": "+back.Feedback)
	}
	if note := item.Note; note != nil {
		p.Paragraph("note", note.Text)
	}
}
