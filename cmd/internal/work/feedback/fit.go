// Package feedback puts what is said of an item's work into its record, and
// exchanges questions and answers with a board that shows them to people.
package feedback

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// longestText bounds each text in a record, as JSON encodes it, so that all of them
// together fit a claims remote.
const longestText = 3000

// Fit makes somebody's text fit a record, which may be pushed, and so has no secret. If it
// has to cut the text, it keeps the whole in one of the item's logs, and returns that too.
func Fit(ws *workspace.Workspace, item, kind, text string) (fitted, log string) {
	return FitWithAdvice(ws, item, kind, text, "")
}

// adviceHeading parts what was said on a pull request from what the tool tells the agent.
const adviceHeading = "\n\nFor the agent: "

// FitWithAdvice is [Fit] for a text that the tool's own advice follows. The text is cut before the advice is.
func FitWithAdvice(ws *workspace.Workspace, item, kind, text, advice string) (fitted, log string) {
	clean := func(s string) string {
		return strings.TrimSpace(secrets.Hide(context.Background(), ws, plain.Text(s)))
	}
	text = clean(text)
	if advice != "" {
		advice = adviceHeading + clean(advice)
	}
	runes := []rune(advice + text)
	end := fitting(slices.All(runes))
	if end < 0 {
		return text + advice, ""
	}
	start := min(utf8.RuneCountInString(advice), end)
	whole := logs.Of(ws.Repo, item).Start(kind, kind, ws.Now())
	fmt.Fprintln(whole, text+advice)
	whole.Close("")
	return string(runes[start:end]) + "… (cut; the whole is in the item's logs)" + string(runes[:start]), whole.Path
}

// WithoutAdvice is the text of some feedback, less what [FitWithAdvice] added for the agent.
func WithoutAdvice(f selection.Feedback) string {
	at := strings.LastIndex(f.Text, adviceHeading)
	if !f.OnPull || at < 0 {
		return f.Text
	}
	return f.Text[:at]
}

// FitEnd is [Fit] for output, of which the end says most. The caller has the log.
func FitEnd(text string) string {
	runes := []rune(text)
	if start := fitting(slices.Backward(runes)); start >= 0 {
		return "…" + string(runes[start+1:])
	}
	return text
}

// fitting returns the place of the first character that does not fit, or -1.
func fitting(runes iter.Seq2[int, rune]) int {
	size := 0
	for at, r := range runes {
		size += utf8.RuneLen(r)
		if strings.ContainsRune("<>&", r) {
			size += len(`u003c`) // JSON writes it as \u003c
		} else if strings.ContainsRune("\"\\\n\t", r) {
			size++
		}
		if size > longestText {
			return at
		}
	}
	return -1
}
