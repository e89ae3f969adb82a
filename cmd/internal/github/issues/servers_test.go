package issues_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pullwork/cmd/internal/testkit/githubtest"
)

func TestTheWebBoardReadsNoIssueOneByOne(t *testing.T) {
	g := newRig(t)
	for range 20 {
		g.hub.NewIssue("Work", "The task.", "ready")
	}
	g.r.OK("list")
	g.hub.Requests()
	server := g.r.Serve()
	g.wantIn(server.Do("GET /api/work/board", "").Want(t, http.StatusOK).Body, "acme/widgets#20")
	g.want("requests", fmt.Sprint(g.hub.Requests()), "[]")
}

func TestAPersonAnswersRejectsAndLandsFromTheWebBoard(t *testing.T) {
	g := newRig(t, "check: test -e parser.go")
	g.hub.NewIssue("Parser", "The task.", "ready")
	server, agent := g.r.Serve(), g.r.Worktree("parser").Actor("agent:a")
	post := func(route, body string) {
		t.Helper()
		server.Do("POST /api/work/"+route, body, "X-Actor: human:ann", "Content-Type: application/json").Want(t, http.StatusOK)
	}
	agent.OK("next")
	agent.OK("ask", "Which grammar?")
	g.wantIn(server.Do("GET /api/work/report", "").Want(t, http.StatusOK).Body, "Which grammar?")
	g.wantIn(server.Do("GET /api/work/item?item=1", "").Want(t, http.StatusOK).Body, `"url":"`+g.hub.Issue(1).GetHTMLURL())

	post("answer", `{"item":"acme/widgets#1","text":"The small one"}`)
	g.wantIn(g.r.Read(g.run(agent, 0, "next").Artifact), "The small one")
	agent.Write("parser.go", "package parser")
	agent.Commit("Parse")
	agent.OK("done")

	post("reject", `{"item":"1","feedback":"It has no test"}`)
	g.wantIn(g.r.Read(g.run(agent, 0, "next").Artifact), "It has no test")
	agent.Write("parser_test.go", "package parser")
	agent.Commit("Test")
	agent.OK("done")

	post("land", `{}`)
	g.want("files", g.r.Git("ls-files", "parser*"), "parser.go\nparser_test.go")
	g.want("marks", g.marks(1), "closed ready agenta=superseded agenta=superseded agenta=released")
}

func TestRunWorksThroughIssues(t *testing.T) {
	g := newRig(t)
	g.hub.NewIssue("Parser", "The task.", "ready")
	g.hub.NewIssue("SSO", "Blocked by #1", "ready")
	g.r.OK("run", "--loop", "--", "git", "pull-work", "done")
	g.want("closed", strings.Fields(g.marks(1))[0]+" "+strings.Fields(g.marks(2))[0], "closed closed")
}

func TestTheBuilderIsToldOfTheMarksOnGitHub(t *testing.T) {
	g := newRig(t, "builder: true")
	g.hub.NewIssue("Work", "", "ready")
	handoff := g.r.Read(g.run(g.r.Actor("agent:a"), 0, "next").Artifact)
	g.wantIn(handoff, `"--work-item","acme/widgets#1","--assignment-provider","github"`)
	g.wantIn(g.r.Read(".kontourai/flow-agents/acme-widgets-1/pull-work-status.json"),
		`"assignee": "robot"`, `"claim_comment_author": "robot"`, `"has_claim_label": true`, `"owner": "acme"`, `"name": "widgets"`, `"issue_number": 1`)
}

func TestAnAgentWorksThroughMCP(t *testing.T) {
	g := newRig(t)
	g.hub.NewIssue("Work", "The task.", "ready")
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: g.r.Actor("agent:a").Tool("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	const held = "open agent:claimed ready @robot "
	for _, step := range []struct{ tool, arguments, marks string }{
		{"pull_work", `{}`, held + "agenta=claimed"},
		{"work_ask", `{"text":"Why?"}`, held + "agenta=claimed"},
		{"work_answer", `{"item":"#1","text":"Because"}`, held + "agenta=claimed"},
		{"pull_work", `{}`, held + "agenta=superseded agenta=claimed"},
		{"work_done", `{}`, "closed ready agenta=superseded agenta=released"},
	} {
		if result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: json.RawMessage(step.arguments)}); err != nil || result.IsError {
			t.Fatalf("%s: %v, %+v", step.tool, err, result)
		}
		g.want(step.tool, g.marks(1), step.marks)
	}
}

func TestAFleetLandsIssues(t *testing.T) {
	g := newRig(t, "check: test ! -e broken")
	g.hub.NewIssue("Parser", "Write the parser.", "ready")
	g.hub.NewIssue("SSO", "Blocked by #1", "ready")
	g.hub.NewIssue("Audit", "Ask first.", "ready")
	agent := `grep -q 'Ask first' "$KIWI_HANDOFF" && ! grep -q 'A year' "$KIWI_HANDOFF" && exec git pull-work ask 'For how long?'
		if [ "$KIWI_ITEM.$KIWI_ATTEMPT" = 1.1 ]; then touch broken; else rm -f broken; fi
		echo done > "file-$KIWI_ITEM"; git add -A; git commit -qm Work; git pull-work done`
	night := []string{"run", "--land", "--jobs", "2", "--", "sh", "-c", agent}
	g.wantIn(g.r.OK(night...).Stderr, "returned")
	g.want("files", g.r.Git("ls-files", "file-*", "broken"), "file-1\nfile-2")
	g.want("issues", strings.Fields(g.marks(1))[0]+" "+strings.Fields(g.marks(2))[0]+" "+strings.Fields(g.marks(3))[0], "closed closed open")
	g.wantIn(g.r.OK("report").Stdout, "For how long?", "git pull-work answer 3", "Parser", "SSO")
	g.wantIn(g.hub.Comments(3)[0].GetBody(), "`awaiting an answer`.")
	other := g.r.Clone("other").Actor("agent:z")
	g.wantIn(g.list(other.At("2026-10-20T09:00:00Z"))[3].ClassReason, "awaiting an answer")

	g.r.OK("answer", "3", "A year")
	g.run(other, 3, "next", "3")
	g.r.OK(night...)
	g.want("answered", strings.Join(strings.Fields(g.marks(3))[:2], " "), "closed ready")
	g.want("branches", g.r.Git("branch", "--format=%(refname:short)"), "main")
}

func TestATokenThatCommandsPrintIsKeptNowhere(t *testing.T) {
	g := newRig(t, `check: 'echo "check: $GH_TOKEN"; test ! -e broken'`)
	g.hub.NewIssue("Parser", "", "ready")
	agent := `echo "agent: $GH_TOKEN"; test "$KIWI_ATTEMPT" = 2 && { cat "$KIWI_HANDOFF"; exec git pull-work ask "Is $GH_TOKEN right?"; }
		touch broken; git add -A; git commit -qm Work; git pull-work done`
	night := g.r.OK("run", "--land", "--", "sh", "-c", agent)
	printed := night.Stdout + night.Stderr
	g.wantIn(printed, "agent: [token]", "check: [token]", "Is [token] right?")
	g.wantIn(g.r.OK("logs", "1").Stdout, "agent: [token]", "check: [token]")
	g.r.Write("printed", printed)
	g.want("files with the token", g.r.Exec("grep", "-rl", githubtest.Token(githubtest.Robot), "..").Stdout, "")
}

func TestAListFromTheCopySaysSo(t *testing.T) {
	g := newRig(t)
	g.want("fetched", g.r.OK("list").Stderr, "")
	g.hub.NewIssue("Parser", "", "ready")
	later := g.r.At("2026-10-19T09:01:00Z")
	g.wantIn(later.OK("list").Stderr, "git pull-work sync")
	later.OK("sync")
	g.wantIn(later.OK("list").Stdout, "Parser")
}
