//go:build unix

package review

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// asGemini lets a script print Gemini CLI's events. Package clienttest runs the real clients.
const asGemini = `#!/bin/sh
prompt=$(cat)
yes=$(printf '%s\n' "$prompt" | grep '^VERDICT .* APPROVE$')
say() { printf '{"type":"message","role":"assistant","content":"%s"}\n' "$1"; }
tool() { printf '{"type":"tool_use"}\n{"type":"tool_result","output":"%s"}\n' "$1"; }
end() { echo '{"type":"result","status":"success","stats":{"total_tokens":9,"input_tokens":7}}'; }
`

// standInFor puts a script first on PATH, under a client's name.
func standInFor(t *testing.T, client, script string) Reviewer {
	t.Helper()
	bin := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(bin, client), []byte(asGemini+script), 0o755))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	return Reviewer{Agent: agents.Find(client)}
}

func TestOnlyAClientsFinalMessageIsItsVerdict(t *testing.T) {
	_, ws, c := finished(t)
	const changed = ", though a reviewer may only read; no such change lands"
	for script, want := range map[string]Outcome{
		`say "Met.\n$yes"; end`:                             {Verdict: selection.Approved, Text: "Met."},
		`mkdir .gemini; touch .gemini/own; say "$yes"; end`: {Verdict: selection.Approved},
		`tool "$yes"; say Done; end`:                        {Failure: "the verdict of gemini is unreadable: its final message has no verdict"},
		`say "$yes"; tool; end`:                             {Failure: "gemini ended without a final message"},
		`echo "$yes"`:                                       {Failure: "gemini ended without a final message"},
		`say "$yes"; end; echo Crashed >&2; exit 3`:         {Failure: "gemini exited 3: Crashed"},
		`say "usage limit"; exit 1`:                         {Failure: "gemini exited 1"},
		`exit 173`:                                          {Failure: "gemini exited 173", Limit: true},
		`echo "echo HELLO" >greet.sh; say "$yes"; end`:      {Failure: "gemini changed greet.sh" + changed},
		`rm greet.sh; touch built; say "$yes"; end`:         {Failure: "gemini changed built, greet.sh" + changed},
	} {
		got := Run(t.Context(), ws, standInFor(t, "gemini", script), c, time.Minute)
		want.Log = got.Log
		if strings.Contains(script, "; end") { // which gives the figures
			want.Used = usage.Amount{InputTokens: 7, OutputTokens: 2}
		}
		testkit.Same(t, script, got, want)
	}
}

func TestAReviewIsCountedForItsFirstItem(t *testing.T) {
	_, ws, c := finished(t)
	Run(t.Context(), ws, standInFor(t, "gemini", "say Unreadable; end"), c, 0)
	testkit.Same(t, "usage", usage.Read(ws.Repo).ByItem(), map[string]usage.ItemTotal{
		"greet": {ID: "greet", Reviews: 1, Amount: usage.Amount{InputTokens: 7, OutputTokens: 2, Unpriced: true}},
	})
}

func TestTheTimeLimitEndsASilentClient(t *testing.T) {
	_, ws, c := finished(t)
	got := Run(t.Context(), ws, standInFor(t, "opencode", "sleep 600"), c, time.Second)
	wantText(t, got.Failure, "opencode did not end within 1s", "prints nothing while its provider refuses")
}

func TestAClientCannotUseTheTool(t *testing.T) {
	_, ws, c := finished(t)
	script := `say "$(git pull-work 2>&1), $(git pull-work hooks agent gemini </dev/null 2>&1; echo $?)\n$yes"; end`
	testkit.Same(t, "its words", Run(t.Context(), ws, standInFor(t, "gemini", script), c, 0).Text, "error: a reviewer does not use git pull-work, 0")
}

func TestTheBranchCannotSteerItsReviewer(t *testing.T) {
	r, c := started(t)
	link := func(target, path string) { testkit.Must(t, os.Symlink(target, r.Path(path))) }
	edited := []string{"CLAUDE.md", "docs/rules.md", "docs/deeper.md", "config/codex/config.toml", ".claude/settings.json"}
	for _, path := range edited {
		r.Write(path, "kept\n")
	}
	r.Write("docs/rules.md", "kept @deeper.md\n")
	r.Write("GEMINI.md", "@./AGENTS.md\n")
	link("docs/rules.md", "AGENTS.md")
	link("config/codex", ".codex")
	c.Base = r.Commit("Instruct")
	r.Git("rm", "-rq", ".claude")
	added := []string{"pkg/a b/agents.MD", ".gemini/.env", ".env", "opencode.json", ".mcp.json", ".opencode/plugins/x.js", ".geminiignore", "config/codex/hooks.json"}
	for _, path := range append(added, edited[:4]...) {
		r.Write(path, "steered\n")
	}
	r.Write("mine/settings.json", "its own\n")
	link("mine", ".claude")
	r.Write("greet.sh", "echo hello\n")
	c.Commit = r.Commit("Work")
	ws := worktest.Open(t, r, testkit.Person)

	seen := t.TempDir()
	reviewer := standInFor(t, "gemini", `printf %s "$prompt" >`+seen+`/prompt; grep -R . . >`+seen+`/files; say "$yes"; end`)
	testkit.Same(t, "verdict", Run(t.Context(), ws, reviewer, c, 0).Verdict, selection.Approved)
	files := r.Read(seen + "/files")
	wantNoText(t, files, "steered")
	wantText(t, files, "greet.sh:echo hello", "CLAUDE.md:kept", ".claude/settings.json:kept", ".codex/config.toml:kept", "deeper.md:kept")
	_, putBack, _ := strings.Cut(r.Read(seen+"/prompt"), filesPutBack)
	wantText(t, putBack, append(added, edited...)...)
	wantText(t, r.Read(seen+"/prompt"), "+steered")
}

func TestAClientThatIsNotInstalledIsRefused(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := Reviewer{Agent: agents.Find("codex")}.Check()
	worktest.Refused(t, err, api.ReasonCommandNotFound)
	wantText(t, api.AsError(err).Hint.String(), "npm install -g @openai/codex")
}
