package source_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/source"
)

// A toolCase is a file of another tool, and what is to be made of it.
type toolCase struct {
	name, text string
	options    source.Options
	// want has a line for each task, and listed a part of each reason that is listed.
	want   string
	listed []string
}

func checkTools(t *testing.T, format string, cases []toolCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
				p := readTool(t, text, c.options)
				if diff := cmp.Diff(c.want, links(p)); diff != "" || p.Format != format {
					t.Errorf("read as %s:\n%s", p.Format, diff)
				}
				checkListed(t, p, c.listed...)
			}
		})
	}
}

func readTool(t *testing.T, text string, o source.Options) *plan.Plan {
	t.Helper()
	p, err := source.Read([]byte(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func checkListed(t *testing.T, p *plan.Plan, parts ...string) {
	t.Helper()
	if len(p.Skipped) != len(parts) {
		t.Fatalf("listed %v, want %q", p.Skipped, parts)
	}
	for i, part := range parts {
		if !strings.Contains(p.Skipped[i].Reason, part) {
			t.Errorf("listed %q, want %q in it", p.Skipped[i].Reason, part)
		}
	}
}

func links(p *plan.Plan) string {
	var tasks []string
	for _, task := range p.Tasks {
		text := task.ID + " " + string(task.Status)
		if task.Parent != "" {
			text += " of:" + task.Parent
		}
		if len(task.BlockedBy) > 0 {
			text += " after:" + strings.Join(task.BlockedBy, ",")
		}
		tasks = append(tasks, text)
	}
	return strings.Join(tasks, "; ")
}

func series(count int, format, between string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(parts, between)
}

func folder(namesAndTexts ...string) fs.FS {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return files
}

// stories makes a prd.json of stories that are given as their id and further fields.
func stories(all ...string) string {
	for i, story := range all {
		id, rest, _ := strings.Cut(story, " ")
		all[i] = fmt.Sprintf(`{"id":%q,"title":"Story %s",%s}`, id, id, rest)
	}
	return `{"userStories":[` + strings.Join(all, ",\n") + `]}`
}

func TestRalph(t *testing.T) {
	const open = ` "passes":false`
	stated := stories("a"+open, `b "dependsOn":[]`, `c "depends_on":["A"]`)
	checkTools(t, "ralph", []toolCase{
		{name: "priority gives the order", text: stories(`a "priority":10`, "b"+open, `c "priority":"2"`, `d "priority":0`, `e "priority":2`),
			want: "d todo; c todo after:d; e todo after:c; a todo after:e; b todo after:a"},
		{name: "priority in words", text: stories(`a "priority":"low"`, `b "priority":"P0"`), want: "b todo; a todo after:b"},
		{name: "what is not due neither holds nor frees", text: stories("a"+open, `b "passes":true`, `c "status":"skipped"`, `d "status":"deferred"`, "e"+open),
			want: "a todo; b done after:a; c cancelled after:a,b; d backlog after:a,c; e todo after:a"},
		{name: "what is begun or stuck holds the rest", text: stories(`a "passes":false,"status":"in-progress"`, `b "blocked":true`, "c"+open),
			want: "a in_progress; b blocked after:a; c todo after:b"},
		{name: "passes outweighs a status", text: stories(`a "passes":true,"status":"pending"`, `b "passes":false,"status":"done"`),
			want: "a done; b todo after:a", listed: []string{"does not pass"}},
		{name: "stated dependencies", text: stated, want: "a todo; b todo; c todo after:a"},
		{name: "in order all the same", text: stated, options: source.Options{Order: plan.InOrder}, want: "a todo; b todo after:a; c todo after:a,b"},
		{name: "parallel", text: stories("a"+open, "b"+open), options: source.Options{Order: plan.Parallel}, want: "a todo; b todo"},
		{name: "a story twice", text: stories("a"+open, "b"+open, "a"+open, "c"+open), want: "a todo; b todo after:a; c todo after:b", listed: []string{"repeats line 1"}},
		{name: "a bare list", text: `[{"description":"Log in","passes":true},{"description":"Log out","passes":false}]`, want: "log-in done; log-out todo after:log-in"},
		{name: "tasks that pass", text: `{"tasks":[{"id":1,"title":"One","passes":true},{"id":2,"title":"Two","passes":false}]}`, want: "1 done; 2 todo after:1"},
		{name: "a second list", text: `{"stories":[{"id":1,"title":"One"}],"later":[{"id":2,"passes":false}]}`, want: "1 todo", listed: []string{`under "later"`}},
	})
}

func TestRalphsTextCarriesOver(t *testing.T) {
	p := readTool(t, `{"branchName":"ralph/Note-Tags","description":"Tags for notes","rules":{"never":["Drop a table"]},"userStories":[
		{"id":"US-1","title":"Store","description":"Keep tags.","acceptanceCriteria":["It migrates","It is\nquick"],"notes":"See db/tags.sql","hints":["Index it"]}]}`, source.Options{Name: "prd"})
	task := p.Tasks[0]
	got := []string{p.Prefix, p.Shared, task.Body, strings.Join(task.Criteria, "|"), strings.Join(task.Scope, "|")}
	want := []string{
		"note-tags", "> Tags for notes\n>\n> `rules`:\n> - `never`:\n>   - Drop a table\n",
		"Keep tags.\n\n`notes`:\nSee db/tags.sql\n\n`hints`:\n- Index it", "It migrates|It is quick", "db/tags.sql",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRalphsPrefix(t *testing.T) {
	const story = `[{"id":"1","title":"One","passes":false}]`
	for text, want := range map[string]string{
		`{"branchName":"main","userStories":` + story + `}`: "prd",
		`{"branchName":"ralph/x","tasks":` + story + `}`:    "tm",
		story: "",
	} {
		if got := readTool(t, text, source.Options{Name: "prd"}).Prefix; got != want {
			t.Errorf("%s has the prefix %q, want %q", text, got, want)
		}
	}
}

const olderCursorPlan = "<!-- 1a2b3c4d-0000-4000-8000-000000000000 5e6f7a8b-0000-4000-8000-000000000000 -->\n# Tags\n- [ ] A criterion\n" +
	"```\n### To-dos\n- [ ] An example\n```\n### To-dos\n\n- [ ] Store\n  - [ ] With an index\n- [x] Name\n- [ ] Filter\n"

func TestCursor(t *testing.T) {
	todo := func(id, status string) string {
		return "  - id: " + id + "\n    content: Do " + id + "\n    status: " + status + "\n"
	}
	document := func(front string) string { return "---\nname: Tags\n" + front + "---\n# Tags\n- [ ] A criterion\n" }
	checkTools(t, "cursor", []toolCase{
		{name: "in order", text: document("todos:\n" + todo("a", "pending") + todo("b", "completed") + todo("c", "cancelled") + todo("d", "pending")),
			want: "a todo; b done after:a; c cancelled after:a,b; d todo after:a,c"},
		{name: "dependencies", text: document("todos:\n" + todo("a", "pending") + todo("b", "pending") + todo("c", "pending") + "    dependencies:\n      - a\n"),
			want: "a todo; b todo; c todo after:a"},
		{name: "phases", text: document("todos: []\nphases:\n- name: Phase 1: Base\n  todos:\n" + todo("a", "pending") + "- name: Top\n  todos:\n" + todo("b", "pending")),
			want: "a todo; b todo after:a"},
		{name: "optional", text: document("todos:\n- Store\n- \"Optional: cache\"\n- Make the name optional\n"),
			want: "store todo; optional-cache backlog after:store; make-the-name-optional todo after:store", listed: []string{"is marked as optional"}},
		{name: "bare prose", text: document("todos:\n- content: Step 1: it's #12\n- content: Wraps\n    around\n"), want: "step-1-its-12 todo; wraps-around todo after:step-1-its-12"},
		{name: "after empty front matter", text: "---\ntodos: []\n---\n\n" + document("todos:\n"+todo("a", "pending")), want: "a todo"},
		{name: "older", text: olderCursorPlan, want: "store todo; name done after:store; filter todo after:store,name"},
		{name: "older, by its name", text: "- [ ] A criterion\n### To-dos\n- [ ] Store\n", options: source.Options{Name: "tags.plan"}, want: "store todo"},
	})
}

func TestACursorPlanWithNoTodosIsMarkdown(t *testing.T) {
	p := readTool(t, "---\noverview: Not: YAML\ntodos: []\n---\n- [ ] Store\n", source.Options{Name: "tags.plan"})
	if p.Format == "cursor" || links(p) != "store todo" {
		t.Errorf("read as %s: %s", p.Format, links(p))
	}
}

func TestCursorsDocumentIsSharedWithinALimit(t *testing.T) {
	const front = "---\noverview: Tags for notes\ntodos:\n- Store\n- Filter\n---\n"
	p := readTool(t, front+"Status: done\n", source.Options{})
	if diff := cmp.Diff("> Tags for notes\n>\n> Status: done\n>\n> ## All to-dos\n>\n> - Store\n> - Filter\n", p.Shared); diff != "" {
		t.Error(diff)
	}
	p = readTool(t, front+strings.Repeat("Keep tags in lower case.\n", 10_000), source.Options{})
	checkListed(t, p, "over 64 KiB")
	if len(p.Shared) > 65<<10 || !strings.HasSuffix(p.Shared, "Read the rest in its file.\n") {
		t.Errorf("shared %d bytes", len(p.Shared))
	}
	p = readTool(t, olderCursorPlan, source.Options{})
	if !strings.HasPrefix(p.Shared, "> # Tags\n> - [ ] A criterion\n") || !strings.Contains(p.Tasks[0].Body, "With an index") {
		t.Errorf("shared %q, and the first task has %q", p.Shared, p.Tasks[0].Body)
	}
}

// beadsOf makes an export of issues that are given as "ID TYPE STATUS", with
// "<ID" for each blocker and "^ID" for a parent.
func beadsOf(issues ...string) string {
	var lines []string
	for _, issue := range issues {
		words := strings.Fields(issue)
		var dependencies []string
		for _, link := range words[3:] {
			kind := map[byte]string{'<': "blocks", '^': "parent-child"}[link[0]]
			dependencies = append(dependencies, fmt.Sprintf(`{"depends_on_id":%q,"type":%q}`, link[1:], kind))
		}
		lines = append(lines, fmt.Sprintf(`{"id":%q,"title":"Issue %[1]s","issue_type":%q,"status":%q,"dependencies":[%s]}`,
			words[0], words[1], words[2], strings.Join(dependencies, ",")))
	}
	return strings.Join(lines, "\n")
}

func TestBeads(t *testing.T) {
	const isMilestone, stale = "is a milestone", "may be out of date; `bd export | git pull-work import -`"
	one := beadsOf("a task open")
	checkTools(t, "beads", []toolCase{
		{name: "a milestone hands on its order", text: beadsOf("a task open", "m milestone open <a", "b task open ^m", "c task open <m"),
			want: "a todo; b todo after:a; c todo after:b,a", listed: []string{isMilestone}},
		{name: "a milestone that waits on its children", text: beadsOf("m milestone open <a <b", "a task open ^m", "b task open ^m", "c task open <m"),
			want: "a todo; b todo; c todo after:a,b", listed: []string{isMilestone}},
		{name: "milestones in a row, in an epic", text: beadsOf("e epic open", "m milestone open ^e", "n milestone open ^e <m", "a task open ^m", "b task open ^n"),
			want: "e todo; a todo of:e; b todo of:e after:a", listed: []string{isMilestone, isMilestone}},
		{name: "an empty milestone", text: beadsOf("m milestone open", "a task open <m"), want: "a todo", listed: []string{isMilestone}},
		{name: "a closed milestone", text: beadsOf("a task open", "m milestone closed <a", "b task open <m"), want: "a todo; m done after:a; b todo after:m"},
		{name: "a deferred milestone", text: beadsOf("m milestone deferred", "a task open ^m"), want: "m backlog; a backlog of:m", listed: []string{"goes to the backlog"}},
		{name: "a decision", text: beadsOf("a task open", "d decision open <a", "b task open ^d", "c task open <d"),
			want: "a todo; d backlog after:a; b todo after:a; c todo after:d", listed: []string{"`git pull-work done ITEM`"}},
		{name: "an envelope", text: `{"schema_version": 1,` + "\n" + `"data": [` + one + `]}`, want: "a todo"},
		{name: "an envelope with one issue", text: `{"data":` + one + `,"schema_version":1}`, want: "a todo"},
		{name: "beside a database", text: one, options: source.Options{Folder: folder("config.yaml", "", "embeddeddolt/x", "")}, want: "a todo", listed: []string{stale}},
		{name: "in a fresh clone", text: one, options: source.Options{Folder: folder("metadata.json", `{"database":"dolt"}`)}, want: "a todo", listed: []string{stale}},
		{name: "with no database", text: one, options: source.Options{Folder: folder("metadata.json", `{"database":"beads.db"}`)}, want: "a todo"},
	})
}

func TestAListOfItsToolsDefaultLengthMayBeCutShort(t *testing.T) {
	const bead, issue = `{"id":"b-%d","title":"Task"}`, `{"number":%d,"title":"Task","state":"CLOSED"}`
	listOf := func(count int, format string) *plan.Plan {
		return readTool(t, "["+series(count, format, ",")+"]", source.Options{})
	}
	checkListed(t, listOf(50, bead), "cut short; `bd export |")
	checkListed(t, listOf(20, bead), "cut short")
	checkListed(t, listOf(51, bead))
	checkListed(t, listOf(30, issue), "cut short; `gh issue list --state all --limit")
	checkListed(t, readTool(t, series(50, bead, "\n"), source.Options{}))
}

func TestTaskmastersCurrentTag(t *testing.T) {
	const tags = `{"master":{"tasks":[{"id":1,"title":"One"}]},"web":{"tasks":[{"id":2,"title":"Two"}]}}`
	const onWeb = `{"currentTag":"web"}`
	web, master := []string{`"web" is read`}, []string{`"master" is read`}
	checkTools(t, "taskmaster", []toolCase{
		{name: "from the state", text: tags, options: source.Options{Above: folder("state.json", onWeb)}, want: "2 todo", listed: web},
		{name: "in the older layout", text: tags, options: source.Options{Above: folder(".taskmaster/state.json", onWeb)}, want: "2 todo", listed: web},
		{name: "from the config", text: tags, options: source.Options{Above: folder("state.json", "{", "config.json", `{"global":{"defaultTag":"web"}}`)}, want: "2 todo", listed: web},
		{name: "the flag wins", text: tags, options: source.Options{Tag: "master", Above: folder("state.json", onWeb)}, want: "1 todo", listed: master},
		{name: "a tag that is gone", text: tags, options: source.Options{Above: folder("state.json", `{"currentTag":"old"}`)}, want: "1 todo", listed: master},
	})
}

func TestGitHubIssuesOfStrangers(t *testing.T) {
	const free = "`git pull-work set ITEM status=todo`"
	checkTools(t, "github", []toolCase{
		{name: "gh issue list", text: `[
			{"number":1,"title":"Mine","url":"https://github.com/Ann/shop/issues/1","author":{"login":"ann"}},
			{"number":2,"title":"Theirs","url":"https://github.com/Ann/shop/issues/2","author":{"login":"eve"}},
			{"number":3,"title":"Closed","url":"https://github.com/Ann/shop/issues/3","author":{"login":"eve"},"state":"CLOSED"}]`,
			want: "1 todo; 2 backlog; 3 done", listed: []string{`#2 is by "eve"`, "gh api", free}},
		{name: "a stranger's links", text: `[
			{"number":1,"title":"Theirs","body":"Blocks #2. Blocked by #3.","author_association":"NONE"},
			{"number":2,"title":"Ours","author_association":"OWNER"},
			{"number":3,"title":"Ours too","body":"Blocked by #1.","author_association":"OWNER"}]`,
			want: "1 backlog; 2 todo; 3 todo after:1", listed: []string{"#1 is by", free, "cycle", "does not block #2"}},
		{name: "no author", text: `[{"number":1,"title":"One"},{"number":2,"title":"Two","author":{"login":"ann"}}]`,
			want: "1 backlog; 2 backlog", listed: []string{"lacks the author or the url of #1, #2", free}},
		{name: "gh api", text: `[
			{"number":1,"title":"Ours","user":{"login":"bo"},"author_association":"MEMBER","parent_issue_url":"https://api.github.com/repos/org/shop/issues/4"},
			{"number":2,"title":"Theirs","user":{"login":"eve"},"author_association":"CONTRIBUTOR"},
			{"number":3,"title":"A pull","pull_request":{},"author_association":"OWNER"},
			{"number":4,"title":"Dropped","state":"closed","state_reason":"completed"},
			{"number":5,"title":"Blocked","author_association":"OWNER","issue_dependencies_summary":{"blocked_by":1}}]`,
			want: "1 todo of:4; 2 backlog; 4 done; 5 backlog", listed: []string{`#2 is by "eve"`, "#3 is a pull request", "#5 has open blockers", free}},
	})
}

func TestRefusalsOfToolsFiles(t *testing.T) {
	const agent = "git pull-work plan FILE --agent NAME"
	many := strings.Repeat("2,", 500_000) + "2"
	for _, c := range []struct {
		name, text    string
		order         plan.Order
		line          int
		message, hint string
	}{
		{name: "later envelope", text: "{\n\"schema_version\": 2, \"data\": {\"items\": []}}", line: 2, message: `version "2"`, hint: "upgrade"},
		{name: "later line", text: `{"id":"a","title":"A","schema_version":2}`, line: 1, message: `version "2"`, hint: "upgrade"},
		{name: "later header", text: `{"_schema":"beads-jsonl/2"}`, line: 1, message: "beads-jsonl/2", hint: "upgrade"},
		{name: "bd's error", text: `{"schema_version":1,"data":{"error":"no database"}}`, line: 1, message: "not a list of issues", hint: "bd export"},
		{name: "other object", text: `{"phases":[{"tasks":[]}]}`, message: "not in a format that import knows", hint: agent},
		{name: "other list", text: `[{"text":"One"}]`, message: "not in a format that import knows", hint: agent},
		{name: "broken front matter", text: "---\ntodos:\n- id: a\n  content: One\n  dependencies: {a: b}\n---\n", line: 5, message: "front matter", hint: agent},
		{name: "empty to-do", text: "---\ntodos:\n- id: a\n---\n", line: 3, message: "no content", hint: agent},
		{name: "alias", text: "---\nall: &all [a]\ntodos:\n- *all\n---\n", line: 4, message: "alias", hint: agent},
		{name: "cycle through a milestone", text: beadsOf("m milestone open <a", "a task open <m"), line: 1, message: "cycle", hint: "remove"},
		{name: "parallel beads", text: beadsOf("a task open"), order: plan.Parallel, message: "--parallel is for", hint: "leave out"},
		{name: "ordered tasks", text: `{"tasks":[{"id":1,"title":"One"}]}`, order: plan.InOrder, message: "--in-order is for", hint: "leave out"},
		{name: "long list", text: `{"tasks":[{"id":1,"dependencies":[` + many + `]}]}`, message: "500000 entries", hint: "split"},
		{name: "long body", text: `[{"number":1,"title":"One","body":"` + many + many + `"}]`, line: 1, message: "1 MiB", hint: "shorten"},
		{name: "links that multiply", message: "200000 blockers", hint: "split", text: beadsOf(strings.Split(
			"m milestone open;"+series(2000, "a%d task open ^m", ";")+";"+series(2000, "b%d task open <m", ";"), ";")...)},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := source.Read([]byte(c.text), source.Options{Order: c.order})
			refusal, ok := errors.AsType[*plan.Error](err)
			if !ok || refusal.Line != c.line || !strings.Contains(refusal.Message, c.message) || !strings.Contains(refusal.Hint, c.hint) {
				t.Errorf("got %#v", err)
			}
		})
	}
}
