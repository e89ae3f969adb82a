package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pullwork/cmd/internal/fleet/usage"
)

func permitCodex(job Job) permissions {
	allowed := permissions{
		args: flagged("--add-dir", append(job.commitFolders(), job.outsideBoard()...)),
		// Go builds nothing without a cache to write to, and the user's own is outside the sandbox.
		env: []string{"GOCACHE=" + filepath.Join(job.state(), "go-build")},
	}
	if job.Remote {
		allowed.args = append(allowed.args, "-c", codexServer(job.Environ))
		allowed.note = "\n## The sandbox has no network\n\nSo `git pull-work` cannot change an item from your shell. " +
			"Use these tools of the MCP server pull-work in its place, and commit afterwards: `" + strings.Join(ownTools, "`, `") + "`.\n"
	}
	return allowed
}

// serverVariable matches the variables that say who the agent is, and how to reach a remote or GitHub.
var serverVariable = regexp.MustCompile(`^((KIWI|GIT|GH|GITHUB|SSH|SSL|XDG|DBUS)_\w+|(?i:\w+_proxy))$`)

// codexServer is the setting that adds our MCP server. Codex runs that outside its
// sandbox, so the agent can finish an item while its own commands still have no network.
func codexServer(environ []string) string {
	var names []string
	for _, pair := range environ {
		if name, _, _ := strings.Cut(pair, "="); serverVariable.MatchString(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	list := func(words []string) []byte {
		text, _ := json.Marshal(append([]string{}, words...)) // a list of plain words is the same in TOML
		return text
	}
	return fmt.Sprintf(`mcp_servers.pull-work={command="git",args=["pull-work","mcp"],env_vars=%s,enabled_tools=%s,default_tools_approval_mode="approve"}`,
		list(names), list(ownTools))
}

type codexEvent struct {
	Type, Message string
	Item          codexItem
	Usage         struct {
		Input  int64 `json:"input_tokens"`
		Cached int64 `json:"cached_input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

type codexItem struct {
	Type, Text, Message, Command, Tool, Status string
	Output                                     string `json:"aggregated_output"`
	Arguments                                  json.RawMessage
	Changes                                    []struct{ Path, Kind string }
}

func readCodex(t *Transcript, line []byte) error {
	var event codexEvent
	if err := json.Unmarshal(line, &event); err != nil {
		return err
	}
	switch event.Type {
	case "item.started":
		if event.Item.Type == "command_execution" {
			t.call("shell", event.Item.Command)
		}
	case "item.completed":
		readCodexItem(t, event.Item)
	case "turn.completed":
		t.usage.Add(usage.Amount{InputTokens: event.Usage.Input, CachedTokens: event.Usage.Cached, OutputTokens: event.Usage.Output})
		t.usage.Partial = false
		t.ending.well = true
	case "error":
		var body struct{ Error struct{ Message string } }
		_ = json.Unmarshal([]byte(event.Message), &body) // only some are the provider's whole answer
		t.failure(cmp.Or(body.Error.Message, event.Message), isLimit(0, event.Message))
	}
	return nil
}

func readCodexItem(t *Transcript, item codexItem) {
	switch item.Type {
	case "agent_message":
		t.tell("", item.Text)
	case "command_execution":
		t.result(item.Output)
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
