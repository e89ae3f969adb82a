package judge

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// longestBrief is how many characters of somebody's text a line of the report has.
const longestBrief = 300

func inBrief(text string) string {
	return plain.Clip(strings.Join(strings.Fields(plain.Line(orNoReason(text))), " "), longestBrief)
}

func orNoReason(text string) string { return cmp.Or(strings.TrimSpace(text), "(it gave no reason)") }

func orSomebody(actor string) string { return cmp.Or(actor, "a caller with no name") }

// listed puts some findings on one line.
func listed(findings []selection.Finding) string {
	messages := make([]string, len(findings))
	for at, f := range findings {
		messages[at] = plain.Clip(f.Message, 400) + " (" + string(f.Kind) + ")"
	}
	const shown = 4
	if len(messages) > shown {
		messages = append(messages[:shown], "and "+plain.Count(len(findings)-shown, "further finding"))
	}
	return strings.Join(messages, "; ")
}

// whyHeld says what a person has to judge.
func whyHeld(c selection.Case) string {
	if len(c.ForAgent()) > 0 && !c.Named && !c.Strayed() {
		return "it was returned twice, and this is still so: " + listed(c.Obstacles())
	}
	return listed(c.Obstacles())
}

// feedbackOn tells an agent what to do about the findings for which its work is returned.
func feedbackOn(id string, c selection.Case) string {
	var text strings.Builder
	text.WriteString("Inspection of the work found this:\n")
	for _, f := range c.ForAgent() {
		text.WriteString("\n" + strings.TrimSpace("- "+string(f.Kind)+": "+f.Message+". "+f.Advice) + "\n")
	}
	var explainable []string
	for _, f := range c.ForAgent() {
		if f.Treatment() == selection.Explain {
			explainable = append(explainable, string(f.Kind))
		}
	}
	if len(explainable) > 0 {
		text.WriteString("\nIf the item really calls for " + strings.Join(slices.Compact(explainable), " and ") + ", keep that as it is, and say why with " +
			api.Run("done", id).Set("explain", "TEXT").String() + ". Your reason is shown to whoever reviews the work.\n")
	}
	return text.String()
}
