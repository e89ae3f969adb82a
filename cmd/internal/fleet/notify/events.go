package notify

import (
	"fmt"

	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/report"
)

// longestText bounds the characters of [Header.Text].
const longestText = 500

// A Header is what every event has.
type Header struct {
	Event   string `json:"event"`
	Message string `json:"message"`
	// Text is the whole event in one line. Chat services' webhooks show the field of that name.
	Text string `json:"text"`
}

// A Need is the event for one of the report's needs.
type Need struct {
	Header
	ID   string      `json:"id"`
	Kind report.Kind `json:"kind"`
	Hint string      `json:"hint"`
}

func needOf(need report.Need, hide func(string) string) Need {
	message := hide(need.Message)
	subject := "The run"
	if need.ID != "" {
		subject = need.ID
	}
	text := fmt.Sprintf("%s needs you (%s): %s", subject, need.Kind, message)
	return Need{Header: Header{Event: "needs_you", Message: message, Text: oneLine(text)}, ID: need.ID, Kind: need.Kind, Hint: hide(need.Hint)}
}

// An Ending is how a run went.
type Ending struct {
	// Stopped is the bound or the order that ended it, if one did.
	Stopped        string
	Landed, Failed int
	// Failure may be nil.
	Failure  *api.Error
	ExitCode int
}

// Ended is the last event of a run.
type Ended struct {
	Header
	Stopped  string       `json:"stopped,omitempty"`
	Reason   api.Reason   `json:"reason,omitempty"`
	Landed   int          `json:"landed"`
	Failed   int          `json:"failed"`
	NeedsYou int          `json:"needs_you"`
	Usage    usage.Amount `json:"usage"`
	ExitCode int          `json:"exit_code"`
}

// endOf words an ending. last is the latest report, or nil, and current says whether it was made after the run.
func endOf(end Ending, last *report.Report, current bool) Ended {
	e := Ended{Stopped: end.Stopped, Landed: end.Landed, Failed: end.Failed, ExitCode: end.ExitCode}
	if last != nil {
		e.NeedsYou = len(last.NeedsYou)
	}
	if last != nil && last.Usage != nil {
		e.Usage = last.Usage.Amount
	}
	message := "The run has ended"
	switch {
	case end.Failure != nil:
		e.Reason = end.Failure.Reason
		message += ": " + secrets.HideKeys(secret.Hide(end.Failure.Error()))
	case end.Stopped != "":
		message += " (stopped: " + end.Stopped + ")"
	case end.ExitCode != 0:
		message += fmt.Sprintf(": its command exited %d", end.ExitCode)
	}
	message += ". " + plain.Count(end.Landed, "item") + " landed."
	if !current {
		message += " The report cannot be made."
	} else if e.NeedsYou > 0 {
		message += fmt.Sprintf(" Needs you: %d.", e.NeedsYou)
	}
	e.Header = Header{Event: "ended", Message: message, Text: oneLine(message)}
	return e
}

func oneLine(text string) string { return plain.Brief(text, longestText) }
