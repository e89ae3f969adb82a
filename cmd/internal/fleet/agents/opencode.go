package agents

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"pullwork/cmd/internal/fleet/usage"
)

type opencodeEvent struct {
	Type string
	Part struct {
		Text, Tool, MessageID, Reason string
		State                         struct {
			Input         json.RawMessage
			Output, Error string
		}
		Cost   float64
		Tokens struct {
			Input, Output, Reasoning int64
			Cache                    struct{ Read, Write int64 }
		}
	}
	Error struct {
		Name string
		Data struct {
			Message    string
			StatusCode int
		}
	}
}

func readOpencode(t *Transcript, line []byte) error {
	var event opencodeEvent
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	switch part := event.Part; event.Type {
	case "text":
		t.tell(part.MessageID, part.Text)
	case "tool_use":
		t.call(part.Tool, subject(part.State.Input))
		t.result(cmp.Or(part.State.Error, part.State.Output))
		if isRefusal(part.State.Error) {
			t.denied(toolCall{part.Tool, subject(part.State.Input)})
		}
		// It does not report what a sub-agent uses.
		t.unreported = t.unreported || part.Tool == "task" && !isRefusal(part.State.Error)
	case "step_finish":
		used := part.Tokens
		t.usage.Add(usage.Amount{
			InputTokens: used.Input + used.Cache.Read + used.Cache.Write, CachedTokens: used.Cache.Read,
			OutputTokens: used.Output + used.Reasoning, CostUSD: part.Cost,
		})
		t.usage.Partial = t.unreported
		// Some providers give no reason that it knows.
		t.ending.well = slices.Contains([]string{"stop", "unknown", "other"}, part.Reason)
	case "step_start":
		t.usage.Partial = true
		t.ending = ending{} // the model has answered
	case "error":
		t.failure(cmp.Or(event.Error.Data.Message, event.Error.Name), isLimit(event.Error.Data.StatusCode, event.Error.Data.Message))
	}
	return nil
}

func isRefusal(message string) bool {
	return strings.HasPrefix(message, "The user has specified a rule which prevents") || strings.HasPrefix(message, "The user rejected permission")
}

// loggedOpencode reads its log, the only place that has an error while it waits to try again.
func loggedOpencode(t *Transcript, line string) {
	fields, message, _ := strings.Cut(strings.TrimSpace(line), " error.error=")
	// A small model only writes the session's title.
	isOfWork := strings.Contains(fields, ` message="stream error" `) && !strings.Contains(fields, " small=true")
	if t.ending.well || !isOfWork || !isLimit(0, message) {
		return
	}
	t.ending.trouble = strings.Trim(message, `"`)
	t.ending.limited = true
	t.ending.reset.hear(message)
}
