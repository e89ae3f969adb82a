package agents

import (
	"cmp"
	"encoding/json"
	"strings"

	"pullwork/cmd/internal/fleet/usage"
)

type codexEvent struct {
	Type, Message string
	Item          codexItem
	Thread        string `json:"thread_id"`
	Usage         codexUsage
}

type codexUsage struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

func (u codexUsage) amount() usage.Amount {
	return usage.Amount{InputTokens: u.Input, CachedTokens: u.Cached, OutputTokens: u.Output}
}

type codexItem struct {
	Type, Text, Message, Command, Tool, Status string
	Output                                     string `json:"aggregated_output"`
	Exit                                       *int   `json:"exit_code"`
	Arguments                                  json.RawMessage
	Changes                                    []struct{ Path, Kind string }
}

func readCodex(t *Transcript, line []byte) error {
	var event codexEvent
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	switch event.Type {
	case "thread.started":
		t.session = event.Thread
	case "item.started":
		if event.Item.Type == "command_execution" {
			t.call("shell", event.Item.Command)
		}
	case "item.completed":
		readCodexItem(t, event.Item)
	case "turn.completed":
		t.usage.Add(event.Usage.amount())
		t.usage.Partial = false
		t.ending.well = true
	case "error":
		var body struct{ Error struct{ Message string } }
		_ = json.Unmarshal([]byte(event.Message), &body) // only some are the provider's whole answer
		t.failure(cmp.Or(body.Error.Message, event.Message), isLimit(0, event.Message))
		t.ending.capped = strings.HasPrefix(event.Message, "budget reached")
	}
	return nil
}

func readCodexItem(t *Transcript, item codexItem) {
	switch item.Type {
	case "agent_message":
		t.tell("", item.Text)
	case "command_execution":
		t.result(item.Output)
		neverRan := item.Status == "failed" && item.Exit == nil
		if neverRan || item.Status == "declined" {
			t.denied(toolCall{"shell", unwrapped(item.Command)})
		}
	case "file_change":
		for _, change := range item.Changes {
			t.call(change.Kind, change.Path)
		}
	case "mcp_tool_call":
		t.call(item.Tool, subject(item.Arguments))
	case "error":
		t.failure(item.Message, false)
	}
	if item.Status == "failed" || item.Status == "declined" {
		t.result("(" + item.Status + ")")
	}
}

// unwrapped returns the agent's own line from Codex's call of a shell, if that is simply quoted.
func unwrapped(command string) string {
	_, line, found := strings.Cut(command, "sh -c '")
	if !found || strings.Count(line, "'") != 1 {
		return command
	}
	return strings.TrimSuffix(line, "'")
}
