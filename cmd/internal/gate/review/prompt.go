package review

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

const (
	// markLength gives 80 random bits, and is short enough for a model to copy.
	markLength = 16
	// mostFilesNamed is how many files of one finding are named.
	mostFilesNamed = 20
)

// A Prompt is all that a reviewer is told.
type Prompt struct {
	Text string
	// Token is what its verdict has to hold, for [ReadVerdict]. Each prompt has a new one.
	Token string
}

// NewPrompt writes the prompt for a case, whose commits are in the repository that has a worktree at root.
func NewPrompt(ctx context.Context, root string, c Case) (Prompt, error) {
	return newPrompt(ctx, root, c, nil)
}

// newPrompt is for a checkout that has the files putBack as the base has them.
func newPrompt(ctx context.Context, root string, c Case, putBack []string) (Prompt, error) {
	token := rand.Text()[:markLength]
	d := &document{boundary: rand.Text()[:markLength]}
	d.say(opening, "{boundary}", d.boundary)
	d.request(c)
	d.account(c)
	d.findings(c.Findings)
	whole, err := readDiff(ctx, c.span(root), putBack, diffRoom)
	if err != nil {
		return Prompt{}, err
	}
	d.say(theChange, "{base}", c.Base, "{commit}", c.Commit)
	d.diff(whole)
	if len(putBack) > 0 {
		d.say(filesPutBack)
		d.quote("files put back", pathLines(putBack))
	}
	task := firstReview
	if c.Earlier != nil {
		task = laterReview
		if err := d.earlier(ctx, root, c, putBack); err != nil {
			return Prompt{}, err
		}
	}
	d.say(task)
	d.say(whatToLookFor)
	d.say(howToDecide)
	d.say(howToAnswer, "{approve}", verdictLine(token, approve), "{reject}", verdictLine(token, reject))
	return Prompt{Text: strings.TrimSuffix(d.text.String(), "\n"), Token: token}, nil
}

// request writes what the maintainers asked for.
func (d *document) request(c Case) {
	d.say(theRequest)
	for _, item := range c.Items {
		d.quote("item", item.ID+": "+item.Title+"\n\n"+strings.TrimSpace(item.Text))
		var criteria strings.Builder
		for i, criterion := range item.Criteria {
			fmt.Fprintf(&criteria, "%d. %s\n", i+1, criterion)
		}
		d.quote("criteria", criteria.String())
		if item.ByAuthor {
			d.say(authorsOwnItem)
		}
		if len(item.Criteria) == 0 {
			d.say(noCriteria)
		}
	}
	if strings.TrimSpace(c.Instructions) != "" {
		d.say(standingInstructions)
		d.quote("standing instructions", c.Instructions)
	}
	if len(c.Feedback) > 0 {
		d.say(laterWords)
	}
	for _, said := range c.Feedback {
		if said.Reason == selection.Answered {
			d.quote("question by the author", said.Question)
			d.quote("answer by a maintainer", said.Text)
		} else {
			d.quote("feedback on earlier work", said.Text)
		}
	}
	if c.Check == "" {
		d.say(noCheck)
		return
	}
	d.say(theCheck)
	d.quote("check", c.Check)
}

// account writes what the author says.
func (d *document) account(c Case) {
	if c.Account == (selection.Account{}) {
		d.say(noAccount)
		return
	}
	d.say(theAccount)
	d.quote("summary by the author", c.Account.Summary)
	d.quote("reason by the author", c.Account.Explanation)
}

func (d *document) findings(findings []selection.Finding) {
	if len(findings) > 0 {
		d.say(theFindings)
	}
	for i, finding := range findings {
		d.say(findingHeading, "{number}", fmt.Sprint(i+1), "{question}", questionAbout(finding))
		evidence := string(finding.Kind) + ": " + finding.Message
		if len(finding.Files) > 0 {
			evidence += "\nFiles: " + plain.Some(finding.Files, mostFilesNamed)
		}
		d.quote("finding", evidence)
	}
}

// questionAbout is what the reviewer has to do about a finding.
func questionAbout(finding selection.Finding) string {
	switch finding.Treatment() {
	case selection.Explain, selection.AskReviewer:
		return strings.TrimSpace(needsRuling + " " + questions[finding.Kind])
	case selection.Mention:
		return onlyALead
	}
	return othersDecide
}

// earlier writes the last verdict, and what has changed since.
func (d *document) earlier(ctx context.Context, root string, c Case, putBack []string) error {
	if c.Earlier.Verdict == selection.Approved {
		d.say(approvedEarlier)
	} else {
		d.say(rejectedEarlier)
	}
	d.quote("earlier review", c.Earlier.Text)
	since, known, err := c.span(root).Since(ctx, c.Earlier.Commit)
	if err != nil {
		return err
	}
	if !known {
		d.say(earlierCommitGone)
		return nil
	}
	changes, err := readDiff(ctx, since, putBack, laterDiffRoom)
	if err != nil {
		return err
	}
	d.say(changedSince)
	d.diff(changes)
	return nil
}

func (d *document) diff(changes diff) {
	if len(changes) == 0 {
		d.say(noFileDiffers)
		return
	}
	d.fence("files", changes.list())
	if patch := changes.patch(); patch != "" {
		d.fence("diff", patch)
	}
	if missing := changes.missing(); missing > 0 {
		d.say(someLeftOut, "{files}", plain.Count(missing, "file"))
	}
}

func pathLines(paths []string) string {
	var lines strings.Builder
	for _, path := range paths {
		lines.WriteString(shownPath(path) + "\n")
	}
	return lines.String()
}
