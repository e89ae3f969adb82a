package review

import (
	"errors"
	"strings"

	"pullwork/selection"
)

// The words that end a verdict's line.
const (
	approve = "APPROVE"
	reject  = "REJECT"
)

// verdictLine is how a reviewer gives a verdict.
func verdictLine(token, word string) string { return "VERDICT " + token + " " + word }

// ReadVerdict reads a reviewer's final message, given the token of its [Prompt]. The verdict must be
// the message's last line, and stand alone there. words are the rest. The error says what is unreadable.
func ReadVerdict(message, token string) (verdict selection.Verdict, words string, err error) {
	approves := strings.Contains(message, verdictLine(token, approve))
	rejects := strings.Contains(message, verdictLine(token, reject))
	last, quoted := lastLine(message)
	words = withoutProtocol(message, token)
	switch {
	case token == "", !approves && !rejects:
		return "", "", errors.New("its final message has no verdict")
	case approves && rejects:
		return "", "", errors.New("its final message has both verdicts")
	case !quoted && last == verdictLine(token, approve):
		return selection.Approved, words, nil
	case quoted, last != verdictLine(token, reject):
		return "", "", errors.New("its final message quotes a verdict, and does not end with one")
	case words == "":
		return "", "", errors.New("it rejects the work, and gives no reason")
	}
	return selection.Disapproved, words, nil
}

// lastLine returns a message's last line without Markdown's emphasis, and whether it is in a block of code.
func lastLine(message string) (last string, quoted bool) {
	fence := ""
	for line := range strings.Lines(message) {
		text := strings.TrimSpace(line)
		if text == "" {
			continue
		}
		indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		quoted = indented || fence != ""
		last = strings.Trim(text, "*_# ")
		fence = fenceAfter(text, fence)
	}
	return last, quoted
}

// fenceAfter returns the marks of the block of code that is open after a line, or "". open is that before it.
func fenceAfter(line, open string) string {
	rest := strings.TrimLeft(line, "`~")
	marks := line[:len(line)-len(rest)]
	opens := len(marks) >= 3 && !strings.Contains(rest, "`")
	closes := rest == "" && strings.HasPrefix(marks, open)
	switch {
	case open == "" && opens:
		return marks
	case closes:
		return ""
	}
	return open
}

// withoutProtocol leaves out the lines that give a verdict, and the token wherever else it is.
func withoutProtocol(text, token string) string {
	var words strings.Builder
	for line := range strings.Lines(text) {
		bare := strings.Trim(line, "*_#`> \t\r\n")
		if bare != verdictLine(token, approve) && bare != verdictLine(token, reject) {
			words.WriteString(strings.ReplaceAll(line, token, ""))
		}
	}
	return strings.TrimSpace(words.String())
}
