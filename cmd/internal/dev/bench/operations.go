package main

// An operation is one thing that a user asks for, in the words of each front end that offers it.
type operation struct {
	name string
	// given prepares the stage, and may be nil. It is not timed.
	given func(*stage) error
	// cli is a command line, split at spaces. last is one more argument, and input is its standard input.
	cli, last, input string
	// rest is a method, an address and a body. mcp is a tool and its arguments.
	rest, mcp string
}

const (
	quickAgent   = `echo "// $KIWI_ITEM" >>"lib/$KIWI_ITEM.go" && git-pull-work done && git commit -qam "Do $KIWI_ITEM"`
	quickPlanner = `echo '{"items":[{"id":"export","title":"Export","criteria":["It exports"]}]}' >"$KIWI_PLAN"`

	aboutSubject = ` {"item":"subject"}`
	aboutPage    = ` {"path":"` + subjectPage + `"}`
	subjectText  = ` {"item":"subject","text":"This one."}`
	newPriority  = ` {"item":"subject","fields":[{"key":"priority","value":"2"}]}`
	rejection    = ` {"item":"subject","feedback":"Again."}`
	undoing      = ` {"items":["subject"],"feedback":"Again.","no_check":true}`
)

// reads change nothing, unless their preparation does.
var reads = []operation{
	{name: "list", cli: "list --json", rest: "GET /api/work/items"},
	{name: "list 20 ready", cli: "list --ready --limit 20", rest: "GET /api/work/items?ready=true&limit=20", mcp: `kiwi_eligible {"limit":20}`},
	{name: "list all", cli: "list --all", rest: "GET /api/work/items?all=true"},
	{name: "status", cli: "status", rest: "GET /api/work/status", mcp: "work_status {}"},
	{name: "status after a commit", given: (*stage).moved, cli: "status"},
	{name: "show", cli: "show subject", rest: "GET /api/work/item?item=subject", mcp: "work_show" + aboutSubject},
	{name: "drift", cli: "drift subject", rest: "GET /api/work/drift?item=subject", mcp: "work_drift" + aboutSubject},
	{name: "board", cli: "board", rest: "GET /api/work/board?limit=50"},
	{name: "report", cli: "report", rest: "GET /api/work/report"},
	{name: "report after a commit", given: (*stage).moved, cli: "report"},
	{name: "night", rest: "GET /api/work/night"},
	{name: "card", rest: "GET /api/work/card?item=subject"},
	{name: "form", rest: "GET /api/work/form?item=subject"},
	{name: "rebase a draft", rest: `POST /api/work/rebase-draft {"item":"subject","base":{"fields":[],"text":null},"changes":{"fields":[],"text":null}}`},
	{name: "source", rest: "GET /api/work/source?path=" + subjectPage},
	{name: "read a file", rest: "GET /api/kiwi/file?path=" + subjectPage},
	{name: "graph", cli: "graph"},
	{name: "graph of an item", cli: "graph epic-2"},
	{name: "claims", cli: "claims", rest: "GET /api/kiwi/claims", mcp: "kiwi_claims_list {}"},
	{name: "log", cli: "log"},
	{name: "logs", given: (*stage).tried, cli: "logs subject", rest: "GET /api/work/logs?item=subject"},
	{name: "handoff", given: (*stage).held, rest: "GET /api/work/handoff?item=subject"},
	{name: "changes", given: (*stage).finished, rest: "GET /api/work/changes?item=subject"},
	{name: "diff", given: (*stage).finished, rest: "GET /api/work/diff?item=subject&path=lib/subject.go"},
	{name: "fetch", rest: "GET /api/work/fetch"},
	{name: "doctor", cli: "doctor"},
	{name: "guide", cli: "guide"},
	{name: "completion", cli: "completion bash"},
	{name: "the API's description", rest: "GET /api/openapi.json"},
	{name: "hooks", cli: "hooks"},
	{name: "hooks status", given: (*stage).hooked, cli: "hooks status"},
	{name: "hooks check", cli: "hooks check main~5..main"},
	{name: "pre-commit hook", given: (*stage).staged, cli: "hooks run pre-commit"},
	{name: "a session's start", given: (*stage).held, cli: "hooks agent claude", input: `{"hook_event_name":"SessionStart","session_id":"bench"}`},
}

var writes = []operation{
	{name: "no command", cli: "--json"},
	{name: "next", cli: "next", rest: "POST /api/work/next {}", mcp: "pull_work {}"},
	{name: "next in a new worktree", cli: "next --worktree"},
	{name: "claim", cli: "claim " + subjectPage, rest: "POST /api/kiwi/claim" + aboutPage, mcp: "kiwi_claim" + aboutPage},
	{name: "claim by id", cli: "claim subject", rest: "POST /api/work/claim" + aboutSubject},
	{name: "renew", given: (*stage).held, cli: "renew"},
	{name: "release", given: (*stage).held, cli: "release " + subjectPage, rest: "DELETE /api/kiwi/claim" + aboutPage, mcp: "kiwi_release" + aboutPage},
	{name: "done", given: (*stage).held, cli: "done", rest: "POST /api/work/done {}", mcp: "work_done {}"},
	{name: "new", cli: "new Export", rest: `POST /api/work/new {"title":"Export"}`, mcp: `kiwi_task_create {"title":"Export"}`},
	{name: "set", cli: "set subject priority=2", rest: "POST /api/work/set" + newPriority},
	{name: "edit", rest: "POST /api/work/edit" + newPriority},
	{
		name: "set a status", cli: "set subject status=backlog", rest: `POST /api/work/move {"item":"subject","column":"backlog"}`,
		mcp: `kiwi_workflow_advance {"path":"` + subjectPage + `","target_state":"backlog"}`,
	},
	{
		name: "note", cli: "note subject Begun.", rest: "POST /api/work/note" + subjectText,
		mcp: `kiwi_task_progress {"path":"` + subjectPage + `","message":"Begun."}`,
	},
	{name: "correct", rest: `POST /api/work/correct {"path":"` + subjectPage + `","text":"# Subject\n"}`},
	{name: "write a file", rest: "PUT /api/kiwi/file?path=" + subjectPage + " # Subject"},
	{name: "commit", given: (*stage).edited, rest: "POST /api/work/commit {}"},
	{name: "ask", given: (*stage).held, cli: "ask Which?", rest: "POST /api/work/ask" + subjectText, mcp: "work_ask" + subjectText},
	{name: "answer", given: (*stage).asked, cli: "answer subject This.", rest: "POST /api/work/answer" + subjectText, mcp: "work_answer" + subjectText},
	{name: "replan", given: (*stage).moved, cli: "replan subject", rest: `POST /api/work/replan {"items":["subject"]}`, mcp: "work_replan" + aboutSubject},
	{name: "replan all that is stale", cli: "replan --stale"},
	{name: "reopen", given: (*stage).closed, cli: "reopen subject"},
	{name: "reoffer", given: (*stage).givenUp, rest: "POST /api/work/reoffer" + aboutSubject},
	{name: "reject", given: (*stage).finished, cli: "reject subject --feedback Again.", rest: "POST /api/work/reject" + rejection, mcp: "work_reject" + rejection},
	{name: "land", given: (*stage).finished, cli: "land --no-check", rest: `POST /api/work/land {"no_check":true}`},
	{name: "undo", given: (*stage).landed, cli: "undo subject --feedback Again. --no-check", rest: "POST /api/work/undo" + undoing, mcp: "work_undo" + undoing},
	{name: "run and land an item", cli: "run subject --land --check true --setup true -- sh -c", last: quickAgent},
	{name: "stop", given: (*stage).running, cli: "stop", rest: "POST /api/work/stop {}", mcp: "work_stop {}"},
	{name: "plan", cli: "plan - -- sh -c", input: "Let users export their data.", last: quickPlanner},
	{name: "import", cli: "import -", input: "- [ ] Export\n- [ ] Import\n- [ ] Compare\n"},
	{name: "mv", cli: "mv subject object"},
	{name: "merge", cli: "merge twin subject"},
	{name: "prune", given: (*stage).givenUp, cli: "prune"},
	{name: "sweep", cli: "sweep"},
	{name: "init", cli: "init"},
	{name: "hooks install", cli: "hooks install"},
	{name: "hooks uninstall", given: (*stage).hooked, cli: "hooks uninstall"},
}

// untimed are the commands, routes and tools that no operation has, each with the reason.
var untimed = map[string]string{
	"serve":                "it runs until it is stopped; its routes are timed",
	"mcp":                  "it runs until it is stopped; its tools are timed",
	"lsp":                  "it runs until it is stopped, and answers an editor",
	"watch":                "it runs until it is stopped; the case loop has the cost of a change",
	"/api/work/events GET": "it is the stream of watch",
	"sync":                 "it needs a claims remote; the case remote times the same pushes",
}
