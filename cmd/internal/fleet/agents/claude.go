package agents

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/usage"
)

func permitClaude(job Job) permissions {
	// A prompt may name a log there. Two slashes start an absolute path.
	logs := "Read(//" + strings.TrimPrefix(filepath.ToSlash(job.state()), "/") + "/**)"
	return permissions{args: append(flagged("--add-dir", job.outsideBoard()), "--allowedTools="+job.rules("Bash(%s *)")+","+logs)}
}

type claudeEvent struct {
	Type, Subtype, Model string
	// Message is text in an event of the system's, and otherwise a claudeMessage.
	Message json.RawMessage
	// Parent is set in a sub-agent's events, and Error in a message that only stands for a failure.
	Parent     string `json:"parent_tool_use_id"`
	Error      json.RawMessage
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
		Input struct{ Command string } `json:"tool_input"`
	} `json:"permission_denials"`
}

// limited reports whether the event's error is a usage limit or an overload.
func (e claudeEvent) limited() bool {
	return isLimit(max(e.RetriedStatus, e.FinalStatus), string(e.Error))
}

type claudeMessage struct {
	ID      string
	Content claudeContent
	Usage   struct {
		Input   int64 `json:"input_tokens"`
		Read    int64 `json:"cache_read_input_tokens"`
		Written int64 `json:"cache_creation_input_tokens"`
		Output  int64 `json:"output_tokens"`
	}
}

// claudeContent is a list of blocks, or a string that stands for one of text.
type claudeContent []claudeBlock

type claudeBlock struct {
	Type, Text, Name string
	Input            json.RawMessage
	Content          claudeContent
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
	case "system":
		t.say(event.Content.text())
		if event.Subtype == "init" {
			t.model = event.Model
		}
		if event.Subtype == "api_retry" {
			t.failure("the model did not answer; trying again", event.limited())
		}
	case "rate_limit_event":
		if event.Allowance.Status == "rejected" {
			t.ending.limited = true
			if event.Allowance.ResetsAt > 0 {
				t.ending.reset.at = time.Unix(event.Allowance.ResetsAt, 0)
			}
		}
	case "result":
		// These are totals, with those of sub-agents.
		t.usage = usage.Amount{CostUSD: event.Cost}
		for _, model := range event.ModelUsage {
			t.usage.Add(usage.Amount{
				InputTokens:  model.InputTokens + model.CacheReadInputTokens + model.CacheCreationInputTokens,
				CachedTokens: model.CacheReadInputTokens, OutputTokens: model.OutputTokens,
			})
		}
		if event.Subtype != "success" {
			t.failure(strings.Join(append([]string{event.Subtype}, event.Errors...), ": "), event.limited())
		}
		for _, denial := range event.Denials {
			t.denied(denial.Input.Command)
		}
		t.ending.capped = event.Subtype == "error_max_budget_usd"
		t.ending.well = event.Subtype == "success" && !event.IsError
		t.ending.limited = t.ending.limited || event.limited()
	}
	return nil
}

func readClaudeMessage(t *Transcript, event claudeEvent) error {
	var message claudeMessage
	if err := json.Unmarshal(event.Message, &message); err != nil {
		return err
	}
	// A client that is stopped gives no totals. Each block of a message repeats its figures.
	if used := message.Usage; message.ID != "" && message.ID != t.message {
		t.usage.Add(usage.Amount{InputTokens: used.Input + used.Read + used.Written, CachedTokens: used.Read, OutputTokens: used.Output, Partial: true})
		t.message = message.ID
	}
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
		case "tool_result":
			t.result(block.Content.text())
		}
	}
	return nil
}
