package agents

import (
	"cmp"
	"encoding/json"
	"net/http"

	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
)

// permitGemini avoids --policy, whose files would take the place of the user's own.
func permitGemini(job Job) permissions {
	allowed := permissions{args: append(flagged("--include-directories", job.outsideBoard()), "--allowed-tools="+job.rules("run_shell_command(%s)"))}
	if job.Remote && job.variable("GIT_SSH_COMMAND") == "" {
		// Its shell empties core.sshCommand so that a repository cannot name a program, which leaves git none at all.
		allowed.env = []string{"GIT_SSH_COMMAND=" + plain.Arg(cmp.Or(job.variable("GIT_SSH"), "ssh"))}
	}
	return allowed
}

type geminiEvent struct {
	Type, Model, Role, Content, Output, Message, Status string
	Tool                                                string `json:"tool_name"`
	Parameters                                          json.RawMessage
	Error                                               struct{ Message string }
	Stats                                               struct {
		Total  int64 `json:"total_tokens"`
		Input  int64 `json:"input_tokens"`
		Cached int64
	}
}

func readGemini(t *Transcript, line []byte) error {
	var event geminiEvent
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	switch event.Type {
	case "init":
		t.model = event.Model
	case "message":
		if event.Role == "assistant" {
			t.speak(event.Content)
			t.messages.extend(event.Content)
			t.ending = ending{}
		}
	case "tool_use":
		t.messages.complete()
		t.call(event.Tool, subject(event.Parameters))
	case "tool_result":
		t.result(cmp.Or(event.Output, event.Error.Message))
	case "error":
		t.failure(event.Message, isLimit(0, event.Message))
	case "result":
		// Its own count of output leaves out thinking, which is paid for as output.
		t.usage = usage.Amount{InputTokens: event.Stats.Input, CachedTokens: event.Stats.Cached, OutputTokens: event.Stats.Total - event.Stats.Input}
		if event.Status == "success" {
			t.ending.well = t.ending.trouble == ""
			t.messages.complete()
		}
		if event.Error.Message != "" {
			t.failure(event.Error.Message, isLimit(0, event.Error.Message))
		}
	}
	return nil
}

// exitedGemini knows that it exits with the status of HTTP, of which a process keeps one byte.
func exitedGemini(e *ending, status int) {
	e.limited = e.limited || status == http.StatusTooManyRequests%256
}
