package undo

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// longestFeedback bounds what a page and a record get of the feedback. The commit has all of it.
const longestFeedback = 2000

// message is that of the undo's commit. Its text is indented, so that none is read as a trailer.
func (c *change) message() string {
	items := c.fresh()
	named := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.dependsOn != "" })
	lines := []string{testimony.Subject(c.v.Ctx, c.v.WS, "Undo", idsOf(named), named[0].title), ""}
	if c.req.Feedback != "" {
		for line := range strings.SplitSeq(c.req.Feedback, "\n") {
			lines = append(lines, strings.TrimRight("    "+line, " "))
		}
		lines = append(lines, "")
	}
	for _, s := range c.steps() {
		lines = append(lines, "    "+landing.RevertLine(s.SHA))
	}
	lines = append(lines, "")
	for _, it := range items {
		lines = append(lines, gitstore.UndoneTrailerFor(it.id))
	}
	return strings.Join(lines, "\n") + "\n"
}

// editFor is what an undo does to an item, whatever the board.
func (c *change) editFor(it *item) board.Edit {
	edit := board.SetStatus(it.becomes)
	edit.Note = &board.Note{At: c.v.Now, Author: c.by, Text: c.account(it)}
	return edit
}

// account tells whoever takes an item next why it is open again, and where to see the work.
func (c *change) account(it *item) string {
	const shown = 5
	text := "This had landed, and was undone."
	if it.dependsOn != "" {
		text = "This had landed, and was undone because it depends on " + it.dependsOn + ", which was undone."
	}
	if it.becomes != selection.Cancelled {
		text += " Do it again on today's code."
	}
	var diffs []string
	for _, s := range it.work {
		diffs = append(diffs, "`git diff "+short(s.SHA)+"~ "+short(s.SHA)+"`")
	}
	if len(diffs) > 0 {
		text += " To see the undone work, run " + plain.Some(diffs, shown) + "."
	}
	return text + c.feedbackOn(it.dependsOn)
}

// feedbackOn is the feedback as the end of a text about an item or, unless other is empty, about what depends on that one.
func (c *change) feedbackOn(other string) string {
	if c.req.Feedback == "" {
		return ""
	}
	feedback := plain.Clip(c.req.Feedback, longestFeedback)
	if feedback != c.req.Feedback {
		feedback += " (the whole is in the message of the undo's commit)"
	}
	if other != "" {
		return "\n\nThe feedback on " + other + ": " + feedback
	}
	return "\n\nThe feedback: " + feedback
}
