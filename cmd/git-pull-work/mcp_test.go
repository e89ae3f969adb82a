package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// An mcpClient is testdata/mcp/client.cjs.
type mcpClient struct {
	t     *testing.T
	in    io.Writer
	out   *json.Decoder
	Tools []struct {
		Name        string
		Annotations mcpAnnotations
		InputSchema struct {
			Properties map[string]struct{ Type string }
		}
	}
}

type mcpAnnotations struct{ ReadOnlyHint, DestructiveHint, OpenWorldHint bool }

type mcpResult struct {
	IsError           bool
	StructuredContent json.RawMessage
	Content           []struct{ Text string }
}

func newMCPClient(t *testing.T, r *testkit.Repo, args ...string) *mcpClient {
	t.Helper()
	modules := testkit.NeedNPM(t, "@modelcontextprotocol/sdk")
	script := filepath.Join(testkit.Root(t), "cmd", "git-pull-work", "testdata", "mcp", "client.cjs")
	cmd := r.With("NODE_PATH="+modules).Command(testkit.NeedProgram(t, "node"), append([]string{script}, args...)...)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmd.Start(); inErr != nil || outErr != nil || err != nil {
		t.Fatal(inErr, outErr, err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it was killed
	c := &mcpClient{t: t, in: in, out: json.NewDecoder(out)}
	if err := c.out.Decode(c); err != nil {
		t.Fatal(err)
	}
	return c
}

// send makes a call, given as the parameters of tools/call.
func (c *mcpClient) send(call string) (result mcpResult) {
	c.t.Helper()
	_, err := fmt.Fprintln(c.in, call)
	if err == nil {
		err = c.out.Decode(&result)
	}
	if err != nil || len(result.Content) != 1 {
		c.t.Fatal(call, result, err)
	}
	return result
}

func (c *mcpClient) call(tool, arguments string) mcpResult {
	c.t.Helper()
	return c.send(`{"name":"` + tool + `","arguments":` + arguments + `}`)
}

// want fails the test unless the result is, or is not, an error, and has each part.
func (r mcpResult) want(t *testing.T, isError bool, parts ...string) string {
	t.Helper()
	text := r.Content[0].Text
	if r.IsError != isError || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
		t.Fatalf("want isError=%v and %q, but got %s", isError, parts, text)
	}
	return text
}

func mcpBoard(t *testing.T) *testkit.Repo {
	t.Helper()
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("sso", "priority: 1")
	r.Page("audit")
	r.Commit("Plan")
	return r
}

func TestMCPHasKiwiFSsToolsAndOurs(t *testing.T) {
	r := mcpBoard(t)
	c := newMCPClient(t, r, "stdio")
	wanted := map[string]string{
		"kiwi_claim": "path actor lease_duration", "kiwi_release": "path actor", "kiwi_claims_list": "",
		"kiwi_task_create": "title description assignee priority blocked_by labels parent artifacts claim actor",
		"kiwi_eligible":    "limit path_prefix", "kiwi_task_progress": "path message agent actor",
		"kiwi_workflow_advance": "path target_state actor",
		"pull_work":             "", "work_show": "item", "work_done": "item", "work_status": "", "work_drift": "item", "work_replan": "item",
		"work_ask": "text item", "work_answer": "item text", "work_reject": "item feedback", "work_undo": "items feedback drop dependents", "work_stop": "item now",
	}
	guide, manual := r.OK("guide").Stdout, r.In(testkit.Root(t)).Read("docs/agents.md")
	for _, name := range regexp.MustCompile("`((?:kiwi|work|pull)_[a-z_]+)`").FindAllStringSubmatch(guide, -1) {
		if _, known := wanted[name[1]]; !known {
			t.Errorf("the guide names %s", name[1])
		}
	}
	for _, tool := range c.Tools {
		arguments, known := wanted[tool.Name]
		for _, name := range strings.Fields(arguments + " worktree") {
			if tool.InputSchema.Properties[name].Type == "" {
				t.Errorf("%s lacks %s", tool.Name, name)
			}
		}
		if delete(wanted, tool.Name); !known || !strings.Contains(manual, "`"+tool.Name+"`") {
			t.Errorf("%s is not expected, or not in the manual", tool.Name)
		}
	}
	if len(wanted) > 0 {
		t.Errorf("missing: %v", slices.Collect(maps.Keys(wanted)))
	}

	c.call("kiwi_task_create", `{"title":"Add SCIM","description":"Sync <users>.","priority":2,"labels":["auth"],"blocked_by":["tasks/sso.md"],`+
		`"parent":null,"artifacts":["docs/scim.md"],"claim":true,"actor":"agent:a"}`).want(t, false, `"priority":2`, `"blocked_by":["sso"]`, `"claimed_by":"agent:a"`)
	c.call("kiwi_task_create", `{"title":"Add SCIM","priority":"low"}`).want(t, false, `"path":"tasks/add-scim-2.md"`, `"priority":4`, `"class":"free"`)
	c.call("kiwi_task_create", `{"title":"X","priority":9}`).want(t, true, "priority", `"hint"`)
	c.call("kiwi_task_progress", `{"path":"tasks/add-scim.md","message":"Begun","agent":"planner","actor":"agent:a"}`).want(t, false)
	c.call("work_show", `{"item":"add-scim"}`).want(t, false, "Sync <users>.", "planner", "Begun")
	c.call("kiwi_claim", `{"path":"tasks/sso.md"}`).want(t, false, testkit.Person)
	c.call("kiwi_eligible", `{"limit":1,"path_prefix":"tasks/"}`).want(t, false, `{"items":[{"id":"audit"`, `}],"problems":[]}`)
	c.call("kiwi_eligible", `{"path_prefix":"tasks/none/"}`).want(t, false, `"items":[]`)
	c.call("kiwi_claim", `{}`).want(t, true, "path is required", `"hint"`)
	c.call("kiwi_claim", `{"path":7}`).want(t, true, "path cannot be a JSON number")
	c.call("work_done", `{"work_tree":"x"}`).want(t, true, "work_tree")
}

func TestMCPOnStdioActsAsTheAgentsShellDoes(t *testing.T) {
	r := mcpBoard(t)
	r.OK("hooks", "install")
	claude, codex := r.With("CLAUDE_CODE_SESSION_ID=1"), r.With("CODEX_THREAD_ID=2")
	newMCPClient(t, claude, "stdio").call("pull_work", `{}`).want(t, false, `"id":"sso"`)
	newMCPClient(t, r, "stdio").send(`{"name":"pull_work","_meta":{"threadId":"2"}}`).want(t, false, `"id":"audit"`)
	for id, agents := range map[string][2]*testkit.Repo{"sso": {claude, codex}, "audit": {codex, claude}} {
		page := r.Page(id, "risk: low")
		agents[1].Exec("git", "commit", "-m", "Edit another's page", page).Want(t, 1)
		agents[0].Git("commit", "-m", "Edit my page", page)
	}
}

func TestMCPNeverWritesToAnotherWorktree(t *testing.T) {
	r := mcpBoard(t)
	other := r.Clone("other")
	c := newMCPClient(t, r.With("CLAUDE_CODE_SESSION_ID=shared"), "stdio")
	text := c.call("pull_work", `{"new_worktree":true}`).want(t, false)
	linked := r.In(testkit.Decode[struct{ Worktree string }](t, testkit.Result{Stdout: text}).Worktree)

	c.call("work_done", `{}`).want(t, true, "other_worktree")
	c.call("work_replan", `{"item":"sso"}`).want(t, true, "other_worktree")
	if refusal := c.call("pull_work", `{}`).want(t, true, "wip_limit", "pull_work(actor:"); strings.Contains(refusal, "work_done") {
		t.Errorf("a sibling is advised to finish the item: %s", refusal)
	}
	c.call("kiwi_task_progress", `{"path":"sso","message":"x","actor":"agent:claude-shared"}`).want(t, false, "changed there")
	c.call("kiwi_task_progress", `{"path":"sso","message":"x"}`).want(t, true, "other_worktree")
	c.call("kiwi_workflow_advance", `{"path":"sso","target_state":"review"}`).want(t, true, "other_worktree")
	c.call("work_done", fmt.Sprintf(`{"item":"sso","worktree":%q}`, other.Dir)).want(t, true, "bad_worktree")
	c.call("work_done", fmt.Sprintf(`{"worktree":%q}`, linked.Dir)).want(t, false, `"status":"done"`)
	if changed := r.Git("status", "--porcelain") + other.Git("status", "--porcelain"); changed != "" || !strings.Contains(linked.Read("tasks/sso.md"), "status: done") {
		t.Errorf("the wrong page changed: %s", changed)
	}
}

func TestMCPOverHTTPNeverWritesAsTheServer(t *testing.T) {
	r := mcpBoard(t)
	url := r.Actor("agent:server").Serve().URL + "/mcp"
	nameless, named := newMCPClient(t, r, url), newMCPClient(t, r, url, "agent:header")
	nameless.call("pull_work", `{}`).want(t, true, "no_actor", "X-Actor")
	nameless.call("kiwi_claims_list", `{}`).want(t, false, `{"claims":[]}`)
	named.call("kiwi_claim", `{"path":"sso"}`).want(t, false, "agent:header")
	named.call("kiwi_claim", `{"path":"audit","actor":"agent:argument"}`).want(t, false, "agent:argument")
}

func TestMCPResultsStayShortOnALargeBoard(t *testing.T) {
	r := mcpBoard(t)
	base := r.Git("rev-parse", "HEAD")
	for i := range 300 {
		r.Page(fmt.Sprint("stale-", i), "planned_base_sha: "+base, "planning_scope_refs: [src/]")
		r.Page(fmt.Sprint("waits-", i), "blocked_by: [sso]")
		r.Write(fmt.Sprintf("src/file-%d.go", i), "package src\n")
	}
	r.Commit("Grow")
	c := newMCPClient(t, r, "stdio")
	c.call("kiwi_eligible", `{}`).want(t, false, `"id":"sso"`, `"id":"audit"`, `"not_verified"}],"problems"`)
	for _, call := range [][3]string{
		{"work_drift", `{"item":"stale-1"}`, `"changed_files_count":300`}, {"work_show", `{"item":"sso"}`, `"unblocks_count":300`},
		{"work_status", `{}`, `"pages":602`}, {"pull_work", `{}`, `"PASS"`}, {"work_replan", `{"stale":true}`, `"items_count":300`},
	} {
		if text := c.call(call[0], call[1]).want(t, false, call[2]); len(text) > 4000 {
			t.Errorf("%s answered with %d bytes: %s", call[0], len(text), text)
		}
	}
}

func TestMCPOutlivesABadLineAndAnswersBeforeItExits(t *testing.T) {
	cmd := mcpBoard(t).Tool("mcp")
	cmd.Stdin = strings.NewReader(`not JSON

{"id":0}
` + strings.Repeat("x", 20<<20) + `
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"pull_work"}}`)
	out, err := cmd.Output()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != 5 {
		t.Fatalf("%v\n%s", err, out)
	}
	for i, part := range []string{"-32700", "-32600", "the line is over", `"serverInfo"`, `"verdict":"PASS"`} {
		if !strings.Contains(lines[i], part) {
			t.Errorf("want %s in %s", part, lines[i])
		}
	}
}

func TestTheGuideNamesOnlyRealCommandsAndFlags(t *testing.T) {
	t.Parallel()
	r := testkit.NewDir(t)
	guide := r.OK("guide").Stdout
	if asJSON := testkit.Decode[struct{ Guide string }](t, r.OK("guide", "--json")); asJSON.Guide != guide {
		t.Errorf("with --json it is %q", asJSON.Guide)
	}
	commands := regexp.MustCompile("`git pull-work ([a-z]+)[^`]*?( --[a-z-]+)?( [A-Z\"]+)?`").FindAllStringSubmatch(guide, -1)
	if len(commands) < 5 {
		t.Fatalf("the guide has %d commands", len(commands))
	}
	for _, command := range commands {
		if help := r.OK(command[1], "-h").Stdout; !strings.Contains(help, "git pull-work "+command[1]) || !strings.Contains(help, command[2]) {
			t.Errorf("%s is no command", command[0])
		}
	}
}

func TestMCPAnswersABatchWhereTheProtocolHasThem(t *testing.T) {
	r := mcpBoard(t)
	session := func(version string, batches ...string) (lines []string) {
		cmd := r.Tool("mcp")
		cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + version +
			`","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}` + "\n" + strings.Join(batches, "\n"))
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return slices.DeleteFunc(strings.Split(strings.TrimSpace(string(out)), "\n"), func(line string) bool { return strings.Contains(line, "serverInfo") })
	}
	const ping, initialized = `{"jsonrpc":"2.0","id":1,"method":"ping"}`, `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	lines := session("2025-03-26", "["+initialized+"]", "["+ping+","+ping+`,7,{"jsonrpc":"2.0","id":"2","method":"tools/call","params":{"name":"pull_work"}}]`)
	var answers []json.RawMessage
	if len(lines) != 1 || json.Unmarshal([]byte(lines[0]), &answers) != nil || len(answers) != 4 ||
		strings.Count(lines[0], "-32600") != 2 || !strings.Contains(lines[0], `"verdict":"PASS"`) {
		t.Errorf("got %q", lines)
	}
	lines = session("2025-03-26", "["+ping+`,{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"work_status"}},`+
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}]`)
	if !slices.Contains(lines, `[{"jsonrpc":"2.0","id":1,"result":{}}]`) {
		t.Errorf("with a call cancelled, got %q", lines)
	}
	for version, batch := range map[string]string{"2025-03-26": "[]", "2025-06-18": "[" + ping + "]"} {
		if lines := session(version, batch); len(lines) != 1 || !strings.HasPrefix(lines[0], "{") || !strings.Contains(lines[0], "-32600") {
			t.Errorf("%s in %s: got %q", batch, version, lines)
		}
	}
}

func TestMCPToolsSayWhatTheyCanDestroyAndReach(t *testing.T) {
	r := mcpBoard(t)
	annotated := func(want map[string]mcpAnnotations) {
		t.Helper()
		for _, tool := range newMCPClient(t, r, "stdio").Tools {
			if hints, listed := want[tool.Name]; listed && tool.Annotations != hints {
				t.Errorf("%s has %+v", tool.Name, tool.Annotations)
			}
		}
	}
	annotated(map[string]mcpAnnotations{
		"work_show": {ReadOnlyHint: true}, "kiwi_task_progress": {}, "kiwi_workflow_advance": {DestructiveHint: true},
		"pull_work": {DestructiveHint: true, OpenWorldHint: true},
	})
	r.Config("claims_remote: origin")
	annotated(map[string]mcpAnnotations{"work_show": {ReadOnlyHint: true, OpenWorldHint: true}, "kiwi_claim": {OpenWorldHint: true}})
}

func TestMCPRefusesTextThatIsNotUTF8(t *testing.T) {
	cmd := mcpBoard(t).Tool("mcp")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"kiwi_task_create","arguments":{"title":"caf` + "\xe9" + `"}}}`)
	if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), "not UTF-8") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestMCPUndoesLandedWork(t *testing.T) {
	r := mcpBoard(t)
	r.Config(testkit.AcceptGaps, `check: "true"`)
	r.Page("audit", "blocked_by: [sso]")
	r.Commit("Check")
	for _, id := range []string{"sso", "audit"} {
		r.Write(id+".txt", "code\n")
		r.OK("done", id)
		r.Commit("Do " + id)
	}
	c := newMCPClient(t, r, "stdio")
	c.call("work_undo", `{"items":["sso"],"no_check":true}`).want(t, true, "cannot skip")
	c.call("work_undo", `{"items":["sso"]}`).want(t, true, `"dependents":["audit"]`, "work_undo(sso, dependents)")
	c.call("work_undo", `{"items":["sso"],"dependents":true,"feedback":"Use OIDC."}`).want(t, false, `"checks_run":1`)
	c.call("work_show", `{"item":"sso"}`).want(t, false, "Use OIDC.")
	testkit.Same(t, "code", r.Git("ls-files", "*.txt"), "")
}
