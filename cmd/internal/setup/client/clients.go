package client

import (
	_ "embed" // for the plugin
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
)

// A client is where one keeps its settings, and how it takes a hook's answer.
type client struct {
	name string
	// playbook lists the files that it reads its instructions from, likeliest first.
	playbook []string
	settings []setting
	// editEvent is what it calls the moment before a tool runs.
	editEvent string
	// gaps finds what in its own files keeps the settings from working.
	gaps func(*Setup) []string
	// approval is what the person has still to do.
	approval string
}

// A setting is something to add to the first of files that exists, or else to the first.
type setting struct {
	files []string
	add   func(old []byte) ([]byte, error)
}

//go:embed opencode.js
var opencodePlugin []byte

var opencodeConfigs = []string{"opencode.json", "opencode.jsonc"}

const (
	serverName         = "pull-work"
	hookCall           = "pull-work hooks agent "
	opencodePluginFile = ".opencode/plugins/pull-work.js"
)

// Codex gives a server only the variables that are named. A token must not come without its host.
const codexServer = `[mcp_servers.pull-work]
command = "git"
args = ["pull-work", "mcp"]
env_vars = ["KIWI_ACTOR", "SSH_AUTH_SOCK", "GH_HOST", "GITHUB_API_URL", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "KIWI_GITHUB_TOKEN_COMMAND"]
default_tools_approval_mode = "approve"
`

// Gemini CLI withholds those that look like secrets.
const geminiServer = `{"command":"git","args":["pull-work","mcp"],"env":{"SSH_AUTH_SOCK":"${SSH_AUTH_SOCK}",
"GH_TOKEN":"${GH_TOKEN}","GITHUB_TOKEN":"${GITHUB_TOKEN}","KIWI_GITHUB_TOKEN_COMMAND":"${KIWI_GITHUB_TOKEN_COMMAND}",
"GH_ENTERPRISE_TOKEN":"${GH_ENTERPRISE_TOKEN}","GITHUB_ENTERPRISE_TOKEN":"${GITHUB_ENTERPRISE_TOKEN}"}}`

// geminiEdits are the tools with which Gemini CLI changes a file.
const geminiEdits = "write_file|replace"

var clients = []client{
	{
		name: "claude", playbook: []string{"CLAUDE.md", ".claude/CLAUDE.md"}, editEvent: "PreToolUse",
		settings: []setting{
			{[]string{".mcp.json"}, server("mcpServers", `{"type":"stdio","command":"git","args":["pull-work","mcp"]}`)},
			{[]string{".claude/settings.json"}, hooks("claude", "PreToolUse", "Edit|Write|NotebookEdit")},
		},
		gaps:     claudeGaps,
		approval: "start `claude`, and approve the pull-work server when it asks",
	},
	{
		name: "codex", playbook: []string{sharedPlaybook}, editEvent: "PreToolUse",
		settings: []setting{
			{[]string{".codex/config.toml"}, addCodexServer},
			{[]string{".codex/hooks.json"}, hooks("codex", "PreToolUse", "apply_patch")},
		},
		gaps:     codexGaps,
		approval: "start `" + api.CodexCommand + "`, so that it can claim and commit; trust the project, and the hooks under /hooks",
	},
	{
		name: "gemini", playbook: []string{"GEMINI.md"}, editEvent: "BeforeTool",
		settings: []setting{
			{[]string{".gemini/settings.json"}, server("mcpServers", geminiServer)},
			{[]string{".gemini/settings.json"}, hooks("gemini", "BeforeTool", "^("+geminiEdits+")$")},
		},
		gaps:     geminiGaps,
		approval: "start `gemini`, and trust the folder; gemini's shell turns git's hook files off, so install git 2.54 or later to have its commits checked for claimed files",
	},
	{
		name: "opencode", playbook: []string{sharedPlaybook, "CLAUDE.md"}, editEvent: "PreToolUse",
		settings: []setting{
			// It would add this itself, and leave every worktree with a change to commit.
			{opencodeConfigs, func(old []byte) ([]byte, error) {
				return addMember(old, `"https://opencode.ai/config.json"`, "$schema")
			}},
			{opencodeConfigs, server("mcp", `{"type":"local","command":["git","pull-work","mcp"]}`)},
			{[]string{opencodePluginFile}, whole(opencodePlugin)},
		},
		gaps:     opencodeGaps,
		approval: "start `opencode`",
	},
}

// Names lists the clients that can be set up.
func Names() []string {
	names := make([]string, len(clients))
	for i, c := range clients {
		names[i] = c.name
	}
	return names
}

func find(name string) (*client, error) {
	i := slices.IndexFunc(clients, func(c client) bool { return strings.EqualFold(c.name, name) })
	if i < 0 {
		return nil, api.Usage("there is no client named "+name, "use one of "+strings.Join(Names(), ", "))
	}
	return &clients[i], nil
}

// hooks has the client call [Hook] as a session starts, and before the tools that match.
func hooks(name, editEvent, tools string) func([]byte) ([]byte, error) {
	call := hookCall + name
	// A client takes exit 2 for a refusal, and a version that lacks the command exits 2.
	handlers := `"hooks":[{"type":"command","command":"git ` + call + ` || exit 1"}]`
	return func(old []byte) ([]byte, error) {
		edited, err := addElement(old, "{"+handlers+"}", call, "hooks", startEvent)
		if err != nil {
			return nil, err
		}
		return addElement(edited, `{"matcher":"`+tools+`",`+handlers+"}", call, "hooks", editEvent)
	}
}

// whole is for a file of the tool's own. One that is there may have been adapted, and stays.
func whole(content []byte) func([]byte) ([]byte, error) {
	return func(old []byte) ([]byte, error) {
		if len(old) > 0 {
			return old, nil
		}
		return content, nil
	}
}
