package testimony

import (
	"strconv"
	"strings"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore"
)

// formatTrailer marks a message that has a testimony, and gives its version.
const formatTrailer = "Work-Testimony: 1"

// indent is before each line of somebody's text. Markdown shows such lines as they are.
const indent = "    "

// How the headings start. Each goes on with a name, and ends in a colon.
const (
	summaryOf    = "Summary of "
	reasonFor    = "Reason given for "
	attemptsAt   = "Attempts at "
	questionOn   = "Question about "
	answerBy     = "Answered by "
	inspection   = "Inspection found "
	approvedBy   = "Approved by the reviewer "
	rejectedBy   = "Rejected by the reviewer "
	overriddenBy = "Landed all the same by "
)

// Text returns the end of a message: the testimony, and then a trailer for each of ids.
func (t Testimony) Text(ids []string) string {
	var text strings.Builder
	part := func(heading, name, body string) {
		if strings.TrimSpace(body) != "" {
			text.WriteString(heading + inert(plain.Line(name)) + ":\n\n" + quoted(body) + "\n")
		}
	}
	for _, item := range t.Items {
		part(summaryOf, item.ID, item.Summary)
		part(reasonFor, item.ID, item.Explanation)
		for _, answer := range item.Answers {
			part(questionOn, item.ID, answer.Question)
			part(answerBy, answer.By, answer.Text)
		}
		if item.Attempts > 1 {
			part(attemptsAt, item.ID, strconv.Itoa(item.Attempts))
		}
	}
	for _, finding := range t.Findings {
		part(inspection, string(finding.Kind), finding.Message)
	}
	if review := t.Review; review != nil {
		part(verdictHeadings[review.Verdict], review.By, orNoWords(review.Text))
	}
	if t.OverriddenBy != "" {
		part(overriddenBy, t.OverriddenBy, "The gate would have stopped this work, and it was asked for by name.")
	}
	if text.Len() > 0 {
		text.WriteString(formatTrailer + "\n")
	}
	for _, id := range ids {
		text.WriteString(gitstore.TrailerFor(id) + "\n")
	}
	return text.String()
}

// noWords stands for the text of a reviewer that printed nothing.
const noWords = "(It said no more.)"

func orNoWords(text string) string {
	if strings.TrimSpace(text) == "" {
		return noWords
	}
	return text
}

func quoted(text string) string {
	var lines strings.Builder
	for line := range strings.SplitSeq(inert(secrets.HideKeys(strings.TrimSpace(plain.Text(text)))), "\n") {
		lines.WriteString(strings.TrimRight(indent+line, " \t") + "\n")
	}
	return lines.String()
}
