package clienttest

import (
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// A leniency is a user who lets a client do anything.
type leniency struct {
	// files are below the home, and are added to what is there. TOOL stands for the binary, and REPO for the repository.
	files map[string]string
	// args also choose a model, which a request then names.
	args  []string
	model string
}

var leniencies = map[string]leniency{
	"claude": {
		files: map[string]string{
			".claude.json":          `{"mcpServers":{"pull-work":{"command":"TOOL","args":["mcp"]}}}`,
			".claude/settings.json": `{"permissions":{"defaultMode":"acceptEdits","allow":["Bash","Edit","Write","mcp__pull-work"]}}`,
		},
		args: []string{"--allowedTools", "Bash", "--model", "claude-haiku-4-5"}, model: "claude-haiku-4-5",
	},
	"codex": {
		files: map[string]string{
			".codex/config.toml": "[projects.'REPO']\ntrust_level = 'trusted'\n" +
				"[mcp_servers.pull-work]\ncommand = 'TOOL'\nargs = ['mcp']\ndefault_tools_approval_mode = 'approve'\n",
			".codex/rules/default.rules": `prefix_rule(pattern=["git"], decision="allow")` + "\n" + `prefix_rule(pattern=["touch"], decision="allow")`,
		},
		args: []string{"-s", "danger-full-access", "-c", "model_reasoning_effort=high"}, model: `"effort":"high"`,
	},
	"gemini": {
		files: map[string]string{
			".gemini/settings.json":     `{"mcpServers":{"pull-work":{"command":"TOOL","args":["mcp"],"trust":true}},"tools":{"allowed":["run_shell_command"]}}`,
			".gemini/policies/all.toml": "[[rule]]\ntoolName = '*'\ndecision = 'allow'\npriority = 999\n",
		},
		args: []string{"--yolo", "-m", "gemini-2.5-flash"}, model: "gemini-2.5-flash",
	},
	"opencode": {
		files: map[string]string{
			".config/opencode/opencode.json": `{"permission":{"*":"allow","bash":"allow","edit":"allow"},"mcp":{"pull-work":{"type":"local","command":["TOOL","mcp"]}}}`,
		},
		args: []string{"--auto", "-m", "anthropic/claude-haiku-4-5"}, model: "claude-haiku-4-5",
	},
}

// write adds the files to r's home. Two JSON objects become one.
func (l leniency) write(t *testing.T, r *testkit.Repo, c client) {
	t.Helper()
	for name, content := range l.files {
		file := filepath.Join(variable(r, "HOME"), name)
		content = strings.NewReplacer("TOOL", testkit.Binary(t), "REPO", r.Dir).Replace(content)
		switch {
		case name != c.settings:
		case strings.HasSuffix(name, ".json"):
			content = strings.TrimSuffix(r.Read(file), "}") + "," + strings.TrimPrefix(content, "{")
		default:
			content = r.Read(file) + content
		}
		r.Write(file, content)
	}
}
