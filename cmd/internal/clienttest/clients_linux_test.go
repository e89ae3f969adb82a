package clienttest

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/dev/peers"
	"pullwork/cmd/internal/testkit"
)

// A client is what the tests know of one: where it is, how to point it at the
// model, and what it calls its tools.
type client struct {
	name string
	// program is below node_modules. ARCH stands for the processor.
	program string
	// settings is a file in the home. MODEL stands for the model's address, there and in env.
	settings, content string
	env               []string
	// priced marks a client that estimates its cost.
	priced bool

	shell  func(command string) model.Call
	read   func(path string) model.Call
	search func(pattern string) model.Call
	write  func(path, line string) model.Call
	mcp    func(tool, input string) model.Call
}

// tool returns a maker of calls whose input is format, with each argument as a JSON string.
func tool(name, format string) func(string) model.Call {
	return func(arg string) model.Call {
		return model.Call{Tool: name, Input: fmt.Sprintf(format, model.Quote(arg))}
	}
}

func writer(name, pathKey string) func(path, line string) model.Call {
	return func(path, line string) model.Call {
		return model.Call{Tool: name, Input: fmt.Sprintf(`{%q:%s,"content":%s}`, pathKey, model.Quote(path), model.Quote(line+"\n"))}
	}
}

func prefixed(prefix string) func(tool, input string) model.Call {
	return func(tool, input string) model.Call { return model.Call{Tool: prefix + tool, Input: input} }
}

var codexShell = tool("exec_command", `{"cmd":%s,"yield_time_ms":30000}`)

var (
	claude = client{
		name: "claude", program: "@anthropic-ai/claude-code-linux-ARCH/claude", priced: true,
		settings: ".claude/settings.json", content: `{"env":{"ANTHROPIC_BASE_URL":"MODEL","ANTHROPIC_API_KEY":"none"}}`,
		shell: tool("Bash", `{"command":%s}`), write: writer("Write", "file_path"), mcp: prefixed("mcp__pull-work__"),
		read: tool("Read", `{"file_path":%s}`), search: tool("Grep", `{"pattern":%s}`),
	}
	codex = client{
		name: "codex", program: "@openai/codex/bin/codex.js",
		// The repository is below /tmp, which the sandbox leaves open to a client that no run has started.
		settings: ".codex/config.toml", content: "model_provider = 'script'\nsandbox_workspace_write.exclude_slash_tmp = true\n" +
			"[model_providers.script]\nname = 'script'\nbase_url = 'MODEL/v1'\n",
		shell:  codexShell,
		read:   func(path string) model.Call { return codexShell("cat " + path) },
		search: func(pattern string) model.Call { return codexShell("grep -rE '" + pattern + "' .") },
		write: func(path, line string) model.Call {
			return model.Call{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch"}
		},
		mcp: func(tool, input string) model.Call {
			return model.Call{Namespace: "mcp__pull_work", Tool: tool, Input: input}
		},
	}
	gemini = client{
		name: "gemini", program: "@google/gemini-cli/bundle/gemini.js",
		settings: ".gemini/settings.json", content: `{"security":{"auth":{"selectedType":"gemini-api-key"}},"model":{"name":"gemini-2.5-pro"}}`,
		env:   []string{"GOOGLE_GEMINI_BASE_URL=MODEL", "GEMINI_API_KEY=none"},
		shell: tool("run_shell_command", `{"command":%s}`), write: writer("write_file", "file_path"), mcp: prefixed("mcp_pull-work_"),
		read: tool("read_file", `{"file_path":%s}`), search: tool("grep_search", `{"pattern":%s}`),
	}
	opencode = client{
		name: "opencode", program: "opencode-linux-ARCH/bin/opencode", priced: true,
		settings: ".config/opencode/opencode.json",
		content:  `{"model":"anthropic/claude-sonnet-4-5","provider":{"anthropic":{"options":{"baseURL":"MODEL/v1","apiKey":"none"}}}}`,
		// Before it loads a plugin it would try for a minute to reach npm.
		env:   []string{"npm_config_offline=true"},
		shell: tool("bash", `{"command":%s}`), write: writer("write", "filePath"), mcp: prefixed("pull-work_"),
		read: tool("read", `{"filePath":%s}`), search: tool("grep", `{"pattern":%s}`),
	}
)

// forEach runs a test for each client in turn. They are too heavy to run side by side.
func forEach(t *testing.T, test func(*testing.T, client)) {
	for _, c := range []client{claude, codex, gemini, opencode} {
		t.Run(c.name, func(t *testing.T) { test(t, c) })
	}
}

// install puts the client first on r's PATH, and points it at a new model.
func (c client) install(t *testing.T, r *testkit.Repo) (*testkit.Repo, *model.Model) {
	t.Helper()
	if connected != nil {
		testkit.Missing(t, connected.Error())
	}
	testkit.NeedProgram(t, "node")
	program := filepath.Join(peers.Clients(testkit.Root(t)), strings.Replace(c.program, "ARCH", strings.Replace(runtime.GOARCH, "amd64", "x64", 1), 1))
	if _, err := os.Stat(program); err != nil {
		testkit.Missing(t, c.name+" is not installed: run `make clients`")
	}
	bin, temp := t.TempDir(), t.TempDir()
	if err := os.Symlink(program, filepath.Join(bin, c.name)); err != nil {
		t.Fatal(err)
	}
	// opencode would download ripgrep to search with. Codex brings one.
	ripgrep, _ := filepath.Glob(filepath.Join(peers.Clients(testkit.Root(t)), "@openai/codex-linux-*/vendor/*/*/rg"))
	if c.name == "opencode" && len(ripgrep) > 0 {
		testkit.Must(t, os.Symlink(ripgrep[0], filepath.Join(bin, "rg")))
	}
	m := &model.Model{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	r.Write(filepath.Join(variable(r, "HOME"), c.settings), strings.ReplaceAll(c.content, "MODEL", server.URL))
	for _, pair := range c.env {
		r = r.With(strings.Replace(pair, "MODEL", server.URL, 1))
	}
	return r.With("PATH="+bin+":"+variable(r, "PATH"), "TMPDIR="+temp, "CLAUDE_CODE_TMPDIR="+temp, "XDG_RUNTIME_DIR="+temp), m
}

func variable(r *testkit.Repo, name string) string {
	for _, pair := range r.Env {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// project is a repository with two planned items, and the git hooks.
func project(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Write("check.sh", "! grep -qs wrong greeting.txt && echo the check passed\n")
	r.OK("init", "--hooks")
	r.Commit("Add a check")
	r.OK("new", "Greet", "--priority", "1")
	r.OK("new", "Wave")
	r.Commit("Plan")
	return r
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.6000s", what, part, text)
		}
	}
}

func wantNoText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s has %q:\n%.6000s", what, part, text)
		}
	}
}

// results returns what the client answered to each call of the script.
func results(t *testing.T, m *model.Model, run testkit.Result) []string {
	t.Helper()
	got := m.Results()
	if len(got) != m.Calls() {
		t.Fatalf("the client answered %d of %d calls: %q\n%s", len(got), m.Calls(), got, run)
	}
	return got
}
