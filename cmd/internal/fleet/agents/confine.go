package agents

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/sandbox"
)

// Each client is confined so that the user's own settings, which may allow a worker much, cannot undo it.

// confineClaude leaves it no other tools. Its plan mode would keep the shell.
func confineClaude(Reading) (permissions, error) {
	return permissions{args: []string{
		"--tools=Read,Grep,Glob", "--permission-mode=dontAsk", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
	}}, nil
}

// confineCodex keeps the shell, with which it reads, and closes each way out of the sandbox.
func confineCodex(reading Reading) (permissions, error) {
	settings := []string{
		`approval_policy="never"`, "project_doc_max_bytes=0", `web_search="disabled"`,
		"features.hooks=false", "features.apps=false", "features.plugins=false",
		// MCP servers run outside the sandbox. It starts none of a project that it does not trust.
		"projects={" + quoted(reading.Checkout) + `={trust_level="untrusted"}}`,
	}
	// It can turn the user's own off only by name.
	var servers []string
	for _, name := range slices.Sorted(maps.Keys(codexSettingsOf(reading.Environ, reading.Args).Servers)) {
		servers = append(servers, quoted(name)+"={enabled=false}")
	}
	if len(servers) > 0 {
		settings = append(settings, "mcp_servers={"+strings.Join(servers, ",")+"}")
	}
	args := []string{"--sandbox=read-only", "--ignore-rules"}
	// Until it ends, only its record of the session says what it has used.
	if reading.Terms.MaxTokens == 0 {
		args = append(args, "--ephemeral")
	}
	return permissions{args: append(args, flagged("--config", settings)...)}, nil
}

// choosesCodexModel tells the settings that say which model answers, and how it is reached.
func choosesCodexModel(setting string) bool {
	key, _, _ := strings.Cut(setting, "=")
	table, _, _ := strings.Cut(strings.TrimSpace(key), ".")
	return slices.Contains([]string{
		"model", "model_provider", "model_providers", "model_reasoning_effort", "model_context_window", "oss_provider", "openai_base_url", "service_tier",
	}, table)
}

const geminiPolicy = `[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999

[[rule]]
toolName = "*"
decision = "deny"
priority = 998
denyMessage = "This session may only read."
`

// confineGemini gives it a policy that outranks the user's. With nobody watching, it may leave its plan mode by itself.
func confineGemini(reading Reading) (permissions, error) {
	policy := filepath.Join(reading.Scratch, "review.toml")
	if strings.Contains(policy, ",") {
		return permissions{}, fmt.Errorf("gemini cannot read a policy from %s, which has a comma; set TMPDIR to another folder", policy)
	}
	err := os.WriteFile(policy, []byte(geminiPolicy), 0o600)
	return permissions{args: []string{
		// It ignores --admin-policy where the system has a policy. --policy then takes the place of the user's.
		"--approval-mode=default", "--admin-policy=" + policy, "--policy=" + policy, "--extensions=none", "--allowed-mcp-server-names=none",
	}}, err
}

const (
	opencodeConfig  = "OPENCODE_CONFIG"
	opencodeContent = "OPENCODE_CONFIG_CONTENT"
	opencodeAgent   = "pull-work-reviewer"
	// The last rule that matches decides.
	opencodeReads = `{"*":"deny","read":"allow","grep":"allow","glob":"allow","list":"allow"}`
)

// confineOpencode gives it an agent of our own, whose rules come after all others. Its plan agent keeps the shell.
func confineOpencode(reading Reading) (permissions, error) {
	agents := `{"` + opencodeAgent + `":{"mode":"primary","permission":` + opencodeReads + `}}`
	content, err := withSetting(sandbox.Variable(reading.Environ, opencodeContent), agents, "agent")
	if err != nil {
		return permissions{}, fmt.Errorf("%s is not a JSON object: %w", opencodeContent, err)
	}
	confined := permissions{
		args: []string{"--agent=" + opencodeAgent, "--title=Review"},
		env:  []string{opencodeContent + "=" + content, "OPENCODE_DISABLE_PROJECT_CONFIG=true"},
	}
	// That turns the project's plugins and instructions off. Its config may still have to name the model.
	for _, name := range []string{"opencode.json", "opencode.jsonc"} {
		file := filepath.Join(reading.Checkout, name)
		if _, err := os.Stat(file); err == nil && sandbox.Variable(reading.Environ, opencodeConfig) == "" {
			confined.env = append(confined.env, opencodeConfig+"="+file)
			break
		}
	}
	return confined, nil
}
