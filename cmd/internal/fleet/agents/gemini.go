package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"pullwork/cmd/internal/fleet/usage"
)

type geminiEvent struct {
	Type, Model, Role, Content, Output, Message, Status string
	Tool                                                string `json:"tool_name"`
	Call                                                string `json:"tool_id"`
	Session                                             string `json:"session_id"`
	Parameters                                          json.RawMessage
	Error                                               struct{ Type, Message string }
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
		t.session = event.Session
	case "message":
		if event.Role == "assistant" {
			t.speak(event.Content)
			t.messages.extend(event.Content)
			t.ending = ending{}
		}
	case "tool_use":
		t.messages.complete()
		t.call(event.Tool, subject(event.Parameters))
		t.awaits(event.Call, toolCall{event.Tool, subject(event.Parameters)})
	case "tool_result":
		t.result(cmp.Or(event.Output, event.Error.Message))
		// The prompt says what to do about an edit that is refused.
		if event.Error.Type == "policy_violation" && t.calls[event.Call].isShell() {
			t.denied(t.calls[event.Call])
		}
		delete(t.calls, event.Call)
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

// loggedGemini reads its warnings, the only sign of a limit during the minutes for which it tries again.
func loggedGemini(t *Transcript, line string) {
	var attempt, status int
	found, _ := fmt.Sscanf(line, "Attempt %d failed with status %d", &attempt, &status) // not each warning has a status
	if found > 0 && !t.ending.well && isLimit(status, line) {
		t.ending.limited = true
	}
}
