package agents

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/fleet/usage"
)

const opencodeRules = "OPENCODE_PERMISSION"

// permitOpencode denies what it does not allow, since a question that nobody
// answers would end the session. Rules that the user gave for this run stand.
func permitOpencode(job Job) permissions {
	if job.has("--auto") || job.variable(opencodeRules) != "" {
		return permissions{}
	}
	commands := job.commands()
	folders := job.outsideBoard()
	for i := range commands {
		commands[i] += " *"
	}
	for i := range folders {
		folders[i] = filepath.Join(folders[i], "*")
	}
	return permissions{env: []string{opencodeRules + `={"bash":` + allowOnly(commands) + `,"external_directory":` + allowOnly(folders) + "}"}}
}

// allowOnly writes rules in order, since the last one that matches decides.
func allowOnly(patterns []string) string {
	rules := []string{`"*":"deny"`}
	for _, pattern := range patterns {
		key, _ := json.Marshal(pattern) // every string can be encoded
		rules = append(rules, string(key)+`:"allow"`)
	}
	return "{" + strings.Join(rules, ",") + "}"
}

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
	case "step_finish":
		used := part.Tokens
		t.usage.Add(usage.Amount{
			InputTokens: used.Input + used.Cache.Read + used.Cache.Write, CachedTokens: used.Cache.Read,
			OutputTokens: used.Output + used.Reasoning, CostUSD: part.Cost,
		})
		t.usage.Partial = false
		// Some providers give no reason that it knows.
		t.ending.well = slices.Contains([]string{"stop", "unknown", "other"}, part.Reason)
	case "step_start":
		t.usage.Partial = true
		t.ending.well = false
	case "error":
		t.failure(cmp.Or(event.Error.Data.Message, event.Error.Name), isLimit(event.Error.Data.StatusCode, event.Error.Data.Message))
	}
	return nil
}

// loggedOpencode reads its log, the only place that has an error while it waits to try again.
func loggedOpencode(t *Transcript, line string) {
	fields, message, _ := strings.Cut(strings.TrimSpace(line), " error.error=")
	if t.ending.well || !strings.Contains(fields, ` message="stream error" `) || !isLimit(0, message) {
		return
	}
	t.ending.trouble = strings.Trim(message, `"`)
	t.ending.limited = true
	t.ending.reset.hear(message)
}
