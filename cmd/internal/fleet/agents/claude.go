package agents

import (
	"encoding/json"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/usage"
)

type claudeEvent struct {
	Type, Subtype, Model string
	// Message is text in an event of the system's, and otherwise a claudeMessage.
	Message json.RawMessage
	// Parent is set in a sub-agent's events, and Error in a message that only stands for a failure.
	Parent string `json:"parent_tool_use_id"`
	Error  json.RawMessage
	// Call is the tool call that was denied, and Event a piece of a message.
	Call  string `json:"tool_use_id"`
	Event struct {
		Type    string
		Message claudeMessage
		Usage   claudeUsage
	}
	Content    claudeContent
	IsError    bool `json:"is_error"`
	Errors     []string
	Cost       float64 `json:"total_cost_usd"`
	ModelUsage map[string]struct{ InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int64 }
	// These tell of a request that was turned away.
	RetriedStatus int `json:"error_status"`
	FinalStatus   int `json:"api_error_status"`
	Allowance     struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`
	Denials []struct {
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	} `json:"permission_denials"`
}

// limited reports whether the event's error is a usage limit or an overload.
func (e claudeEvent) limited() bool {
	return isLimit(max(e.RetriedStatus, e.FinalStatus), string(e.Error))
}

type claudeMessage struct {
	ID      string
	Content claudeContent
	Usage   claudeUsage
}

type claudeUsage struct {
	Input   int64 `json:"input_tokens"`
	Read    int64 `json:"cache_read_input_tokens"`
	Written int64 `json:"cache_creation_input_tokens"`
	Output  int64 `json:"output_tokens"`
}

// count takes in the figures of a message, for a client that may be stopped before it gives totals.
// They are repeated, and grow, as the message arrives. Messages of sub-agents come in between.
func (u claudeUsage) count(t *Transcript, id string) {
	if id == "" {
		return
	}
	if t.counted == nil {
		t.counted = map[string]usage.Amount{}
	}
	before := t.counted[id]
	more := usage.Amount{
		InputTokens: max(u.Input+u.Read+u.Written-before.InputTokens, 0), CachedTokens: max(u.Read-before.CachedTokens, 0),
		OutputTokens: max(u.Output-before.OutputTokens, 0), Partial: true,
	}
	t.usage.Add(more)
	before.Add(more)
	t.counted[id] = before
}

// claudeContent is a list of blocks, or a string that stands for one of text.
type claudeContent []claudeBlock

type claudeBlock struct {
	Type, Text, Name, ID string
	Call                 string `json:"tool_use_id"`
	Input                json.RawMessage
	Content              claudeContent
}

func (c *claudeContent) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]claudeBlock)(c))
	}
	*c = claudeContent{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c claudeContent) text() string {
	var text strings.Builder
	for _, block := range c {
		text.WriteString(block.Text + "\n")
	}
	return text.String()
}

func readClaude(t *Transcript, line []byte) error {
	var event claudeEvent
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	switch event.Type {
	case "assistant", "user":
		return readClaudeMessage(t, event)
	case "stream_event":
		if event.Event.Type == "message_start" && event.Parent == "" {
			t.message = event.Event.Message.ID
			event.Event.Message.Usage.count(t, t.message)
		} else if event.Event.Type == "message_delta" && event.Parent == "" {
			event.Event.Usage.count(t, t.message)
		}
	case "system":
		readClaudeNotice(t, event)
	case "rate_limit_event":
		if event.Allowance.Status == "rejected" {
			t.ending.limited = true
			if event.Allowance.ResetsAt > 0 {
				t.ending.reset.at = time.Unix(event.Allowance.ResetsAt, 0)
			}
		}
	case "result":
		readClaudeTotals(t, event)
		if event.Subtype != "success" {
			t.failure(strings.Join(append([]string{event.Subtype}, event.Errors...), ": "), event.limited())
		}
		for _, denial := range event.Denials {
			t.denied(toolCall{denial.Tool, subject(denial.Input)})
		}
		t.ending.capped = event.Subtype == "error_max_budget_usd"
		t.ending.well = event.Subtype == "success" && !event.IsError
		t.ending.limited = t.ending.limited || event.limited()
	}
	return nil
}

func readClaudeNotice(t *Transcript, event claudeEvent) {
	t.say(event.Content.text())
	switch event.Subtype {
	case "init":
		t.model = event.Model
	case "api_retry":
		t.failure("the model did not answer; trying again", event.limited())
	case "permission_denied":
		t.denied(t.calls[event.Call])
	}
}

// readClaudeTotals takes in those of the whole session, with its sub-agents.
func readClaudeTotals(t *Transcript, event claudeEvent) {
	totals := usage.Amount{CostUSD: event.Cost}
	for _, model := range event.ModelUsage {
		totals.Add(usage.Amount{
			InputTokens:  model.InputTokens + model.CacheReadInputTokens + model.CacheCreationInputTokens,
			CachedTokens: model.CacheReadInputTokens, OutputTokens: model.OutputTokens,
		})
	}
	if len(event.ModelUsage) == 0 && t.usage.InputTokens > 0 { // as after a crash
		t.usage.CostUSD = max(t.usage.CostUSD, event.Cost)
		return
	}
	t.usage = totals
}

func readClaudeMessage(t *Transcript, event claudeEvent) error {
	var message claudeMessage
	if err := json.Unmarshal(event.Message, &message); err != nil {
		return err
	}
	message.Usage.count(t, message.ID)
	toUser := event.Type == "assistant" && event.Parent == "" && event.Error == nil
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			switch {
			case toUser:
				t.tell(message.ID, block.Text)
			case event.Error != nil:
				t.failure(block.Text, event.limited())
			default:
				t.say(block.Text)
			}
		case "tool_use":
			t.call(block.Name, subject(block.Input))
			t.awaits(block.ID, toolCall{block.Name, subject(block.Input)})
		case "tool_result":
			t.result(block.Content.text())
			delete(t.calls, block.Call)
		}
	}
	return nil
}
