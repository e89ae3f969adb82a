package source_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/source"
)

var now = time.Date(2026, time.October, 19, 9, 0, 0, 0, time.UTC)

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func read(t *testing.T, text string, o source.Options) *plan.Plan {
	t.Helper()
	o.Now = now
	p, err := source.Read([]byte(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// outline is a plan in one line for each task, and then the lines that it lists.
func outline(p *plan.Plan) string {
	var out strings.Builder
	for _, task := range p.Tasks {
		fmt.Fprintf(&out, "%s %s", task.ID, task.Status)
		for _, field := range [][2]string{
			{"p", strings.TrimPrefix(fmt.Sprint(task.Priority), "0")}, {"of:", task.Parent}, {"after:", strings.Join(task.BlockedBy, ",")},
			{"in:", strings.Join(task.Scope, ",")}, {"+", strings.Join(task.Labels, ",")}, {"@", strings.Join(task.Assignees, ",")},
			{"if:", strings.Join(task.Criteria, ";")},
		} {
			if field[1] != "" {
				out.WriteString(" " + field[0] + field[1])
			}
		}
		out.WriteString("\n")
	}
	var lines []int
	for _, skip := range p.Skipped {
		lines = append(lines, skip.Line)
	}
	slices.Sort(lines)
	return fmt.Sprint(out.String(), "listed ", lines)
}

var samples = map[string]struct{ format, prefix, want string }{
	"plan.md": {"markdown", "shop", `
design-the-schema-in-db-schema.sql done in:db/schema.sql
write-the-migrations todo after:design-the-schema-in-db-schema.sql
orders-table-in-db-orders.sql todo of:write-the-migrations in:db/orders.sql
refunds-table todo of:write-the-migrations after:orders-table-in-db-orders.sql in:db/orders.sql if:A refund names its order
list-orders-in-api-orders.go todo after:write-the-migrations in:api/orders.go
expire-carts-after-5-minutes todo after:write-the-migrations
refund-an-order todo after:the legal review,write-the-migrations,list-orders-in-api-orders.go,expire-carts-after-5-minutes
café-menu backlog after:write-the-migrations,list-orders-in-api-orders.go,expire-carts-after-5-minutes,refund-an-order
soap-endpoint cancelled after:café-menu
listed [16 24 28 33]`},
	"tasks.md": {"spec-kit", "002-albums", `
t001 done in:go.mod
t002 todo after:t001 in:.golangci.yml
t003 todo after:t001 in:Makefile
t004 todo after:t002,t003 in:src/db.py
t005 done after:t004
t007 todo p2 after:t004,t005 in:src/album.py +US1
t008 todo p2 after:t004,t005 in:src/photo.py +US1
t009 todo p2 after:t007,t008 in:src/list.py,tests/test_list.py +US1 if:Newest first
t010 todo p3 after:t004,t005 +US2
t011 todo p4 after:t004,t005,t010 +US3
t012 todo after:t009,t010,t011 in:docs/
t013 todo after:T099,t007,t009,t010,t011
listed [22 34 49]`},
	"tasks.json": {"taskmaster", "tm", `
1 done p2
1.1 done p2 of:1
2 todo p4 after:1 in:api/orders.go
2.1 todo p4 of:2 if:It is stored;It has a number
2.2 todo p4 of:2 after:2.1,1.1,100
2.10 backlog p4 of:2 after:2.2,2.7
3 backlog after:2.10
100 cancelled
listed [5 13 13 14 19]`},
	"issues.jsonl": {"beads", "", `
shop-a1 todo p1
shop-a1.1 todo p3 of:shop-a1 in:web/cart.ts +web if:It adds up
shop-b2 todo p5 after:shop-a1.1,shop-g7
shop-d4 todo p4 after:shop-b2
shop-e5 backlog p3
shop-h8 done p2 @builder
listed [4 5 6 10 11]`},
	"issues.json": {"github", "gh", `
14 todo p2 of:10 after:12,example/bank#4 in:api/refunds.go +priority: high
12 todo after:5 @owner
10 todo
9 cancelled
3 done
listed [10]`},
}

func TestEachFormatIsReadHoweverItWasSaved(t *testing.T) {
	savings := map[string]func(string) string{
		"clean":         func(text string) string { return text },
		"crlf and bom":  func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no last break": strings.TrimSpace,
		"utf-16": func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return wide
		},
	}
	for name, s := range samples {
		for how, save := range savings {
			t.Run(name+"/"+how, func(t *testing.T) {
				p := read(t, save(sample(t, name)), source.Options{})
				if diff := cmp.Diff(strings.TrimSpace(s.want), outline(p)); diff != "" || p.Format != s.format || p.Prefix != s.prefix {
					t.Errorf("%s with the prefix %q:\n%s", p.Format, p.Prefix, diff)
				}
			})
		}
	}
}

func TestWaysToWriteAPlan(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"numbers nest", "- [ ] 1. Base\n- [ ] 1.1 Part\n- [ ]* 1.2 Tests (after 1.1)\n- [ ] 2. Top, depends on task 1",
			"1 todo\n1.1 todo of:1\n1.2 backlog after:1.1 +optional\n2 todo after:1\nlisted [3]"},
		{"any bullet and box", "* [X] One\n+ [] Two\n-[ ] Three\n\t• [ ] Four\n[ ] Five",
			"one done\ntwo todo\nthree todo\nfour todo of:three\nfive todo\nlisted []"},
		{"one space does not nest", "- [ ] One\n - [ ] Two", "one todo\ntwo todo\nlisted []"},
		{"a link is no box", "- [x](https://example.com)\n- [ ] One", "one todo\nlisted [1]"},
		{"a wrapped line", "- [ ] One\n- [ ] Two\n  words (after\n  One)", "one todo\ntwo-words todo after:one\nlisted []"},
		{"words that name nothing", "- [ ] One (after lunch)\n- [ ] Two (depends on: none)", "one todo\ntwo todo\nlisted [1]"},
		{"a title with and", "- [ ] Read and write\n- [ ] Two (depends on \"Read and write\")", "read-and-write todo\ntwo todo after:read-and-write\nlisted []"},
		{"blocks", "- [ ] One\n  - Blocks: Two\n- [ ] Two", "one todo\ntwo todo after:one\nlisted []"},
		{"all above", "- [ ] One\n- [ ] Two\n- [ ] Ship (after all previous tasks)", "one todo\ntwo todo\nship todo after:one,two\nlisted []"},
		{"one title twice", "Web\n---\n- [ ] Tests\n## API\n- [ ] Tests\n- [ ] Ship (after Tests)", "web-tests todo\napi-tests todo\nship todo after:api-tests\nlisted []"},
		{"steps of a heading", "### Task 1: Parse\nEdit `parse.go`.\n- [x] Step 1: Test\n- [x] Step 2: Code\n### Task 2: Print\n**Depends on:** Task 1\n- [ ] **Step 1: Test**",
			"1 done in:parse.go\n2 todo after:1\nlisted []"},
		{"criteria are no tasks", "- [ ] One\n## Success criteria\n- [ ] It is fast", "one todo\nlisted [3]"},
		{"a fence that never closes", "- [ ] One\n```\n- [ ] Two", "one todo\nlisted [2 3]"},
		{"a table", "- [ ] One\n\n| [ ] | Two |", "one todo\nlisted [3]"},
		{"a child after its parent", "- [ ] Epic\n  - [ ] Part (after Epic)", "epic todo\npart todo of:epic\nlisted [2]"},
		{"a finished cycle", "- [x] One (after Two)\n- [ ] Two (after One)", "one done after:two\ntwo todo after:one\nlisted []"},
		{"an id twice", "## Phase 1\n- [ ] T001 One\n- [ ] T001 Two", "t001 todo\nt001-2 todo after:t001\nlisted [3]"},
		{"ids of two parts", "- [ ] **DB0-01** — Base · *deps:* none\n- [ ] **DB0-02** — Top · *deps:* DB0-01 · *done:* it runs\n- [ ] P1-T01 Ship (after DB0-01 to DB0-02)",
			"db0-01 todo\ndb0-02 todo after:db0-01\np1-t01 todo after:db0-01,db0-02\nlisted []"},
		{"spec-kit with hyphens and marks", "## Phase 1\n- [ ] T-001 [Setup] [P] One\n- [ ] T-002 [P] Two\n- [ ] T-003 Three (depends on T1)",
			"t-001 todo\nt-002 todo\nt-003 todo after:t-001,t-002\nlisted []"},
		{"other words for a blocker", "- [ ] T1 A\n- [ ] T2 B (needs T1)\n- [ ] T3 C — prereq: T2\n- [ ] T4 D once T3 is done\n- [ ] T5 E (waits on T4, blocks T6)\n- [ ] T6 F (blocked on T1)\n- [ ] T7 G depends_on: [T1, T2]",
			"t1 todo\nt2 todo after:t1\nt3 todo after:t2\nt4 todo after:t3\nt5 todo after:t4\nt6 todo after:t1,t5\nt7 todo after:t1,t2\nlisted []"},
		{"those words as prose", "- [ ] Docs (needs polish)\n- [ ] Lint before saving\n- [ ] Ship (depends on Lint before saving)",
			"docs-needs-polish todo\nlint-before-saving todo\nship todo after:lint-before-saving\nlisted []"},
		{"blockers in a field or a list", "- [ ] T1 A\n- [ ] T2 B\n  - Size: M | Deps: T1 | Risk: low\n- [ ] T3 C\n  - Depends on:\n    - T1 (the schema)\n    - T2\n    - zlib\n  - Size: S",
			"t1 todo\nt2 todo after:t1\nt3 todo after:t1,t2\nlisted [8]"},
		{"an id in any language", "- [ ] T1 A\n- [ ] T2 B (po T1)\n- [ ] T3 C (after T2)\n- [ ] T4 D as in T2 (after T3)", "t1 todo\nt2 todo after:t1\nt3 todo after:t2\nt4 todo after:t2,t3\nlisted []"},
		{"a status in a heading", "# Backlog\n- [ ] A\n## Done ✓\n- [ ] B\n## Won't do\n- [ ] C\n## Phase 2 (deferred)\n### Web\n- [ ] D\n## Phase 3 ✅\n- [ ] E\n## Review\n- [ ] F",
			"a todo\nb done after:a\nc cancelled after:a,b\nd backlog after:a,c\ne todo after:a\nf backlog after:e\nlisted [4 6 9 13]"},
		{"a status in a task", "- [ ] T1 A ✅\n- [ ] T2 [BLOCKED] B\n- [ ] T3 C — deferred\n- [ ] T4 D\n  - Status: done\n- [ ] T5 Mark as done (later on)",
			"t1 done\nt2 blocked after:t1\nt3 backlog after:t2\nt4 done after:t2\nt5 todo after:t2,t4\nlisted [1 2 3 4]"},
		{"a part of what is given up", "- [ ] ~~One~~\n  - [ ] Two\n    - [ ] Three", "one cancelled\ntwo backlog of:one\nthree backlog of:two\nlisted [2 3]"},
		{"boxes within a step", "### Task 1: Check\n- [ ] Step 1: Look\n- [ ] It is dark\n- [ ] Step 2: Commit", "1 todo\nlisted []"},
		{"work with no box", "- [ ] One\n## Phase 2: Ship\nTag it.\n## Rest\n| # | Task | Status |\n|-|-|-|\n| 1 | Two | open |", "one todo\nphase-2 todo after:one\nlisted [5]"},
		{"a part of a deferred bead", `[{"id":"b-1.1","title":"Part","dependencies":[{"depends_on_id":"b-1","type":"parent-child"}]},{"id":"b-1","title":"Epic","defer_until":"2027-01-01"}]`,
			"b-1.1 backlog of:b-1\nb-1 backlog\nlisted [1]"},
		{"a subtask of a blocked task", `{"tasks":[{"id":1,"title":"One","status":"blocked","subtasks":[{"id":1,"title":"Part"}]}]}`, "1 blocked\n1.1 backlog of:1\nlisted [1]"},
		{"labels and lists of issues", `[{"number":1,"title":"One","labels":[{"name":"wontfix"}]},{"number":2,"title":"Two","author_association":"OWNER","body":"Requires #1"},{"number":3,"title":"All","author_association":"OWNER","body":"- [ ] #2\n- [ ] Fix #1"}]`,
			"1 backlog +wontfix\n2 todo after:1\n3 todo after:2,1\nlisted [1]"},
		{"untagged Taskmaster", `{"tasks":[{"id":1,"title":"One"}]}`, "1 todo\nlisted []"},
		{"numbers with a point", `[{"number":7.0,"title":"One","state":"ＯＰＥＮ","author_association":"OWNER"},{"number":"8","author_association":"OWNER","title":"Two","body":"After #7"}]`, "7 todo\n8 todo after:7\nlisted []"},
		{"a list of beads", `[{"id":"b-1","title":"One","defer_until":"2027-01-01 10:00"},{"id":"b-2","title":"Two","defer_until":"soon"}]`, "b-1 backlog\nb-2 backlog\nlisted [1]"},
		{"one line of beads", `{"id":"b-1","title":"One"}`, "b-1 todo\nlisted []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, outline(read(t, c.text, source.Options{}))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnAssigneeOfTwoWordsIsOnePerson(t *testing.T) {
	const task = `{"id": 1, "title": "Add SSO", "assignee": "Release Team"}`
	for _, text := range []string{task, `{"tasks": [` + task + `]}`} {
		p := read(t, text, source.Options{})
		if got := p.Tasks[0].Assignees; !slices.Equal(got, []string{"Release Team"}) {
			t.Errorf("%s: the assignees are %q", p.Format, got)
		}
	}
}

func TestOptions(t *testing.T) {
	p := read(t, sample(t, "tasks.json"), source.Options{Tag: "mobile"})
	if got := outline(p); got != "1 todo\nlisted [3]" || p.Prefix != "tm-mobile" {
		t.Errorf("the tag gave %s with the prefix %s", got, p.Prefix)
	}
	p = read(t, "- [ ] 5. Five\n- [ ] 6. Log out after 5 minutes\n- [ ] 7. Tax depends on the region\n- [ ] 8. Sync after S3 is up", source.Options{Order: plan.Parallel})
	if diff := cmp.Diff("5 todo\n6 todo\n7 todo\n8 todo\nlisted []", outline(p)); diff != "" {
		t.Errorf("prose is no blocker:\n%s", diff)
	}
	p = read(t, "- [ ] A\n  - [ ] B\n  - [ ] C\n- [x] D\n- [ ] E", source.Options{Order: plan.InOrder})
	if diff := cmp.Diff("a todo\nb todo of:a\nc todo of:a after:b\nd done after:a\ne todo after:a,d\nlisted []", outline(p)); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	wide := "## Phase 1\n" + numbered("- [ ] T%03d [P] Task\n", 1, 500) + "## Phase 2\n" + numbered("- [ ] T%03d [P] Task\n", 501, 1000)
	for _, c := range []struct {
		name, text string
		options    source.Options
		line       int
		message    string
	}{
		{name: "cycle", text: "- [ ] Free\n- [ ] One (after Two)\n- [ ] Two (after One)", line: 2, message: "one (line 2), two (line 3)"},
		{name: "itself", text: "- [ ] T1 One (depends on T1)", line: 1, message: "t1 (line 1)"},
		{name: "cycle through a parent", text: "- [ ] One (after Two)\n  - [ ] Part\n- [ ] Two (after Part)", line: 1, message: "two (line 3)"},
		{name: "empty", message: "no tasks"},
		{name: "no boxes", text: "# Plan\n- One", line: 2, message: "starts with [ ]"},
		{name: "legacy encoding", text: "- [ ] One\n- [ ] Caf\xe9", line: 2, message: "not UTF-8"},
		{name: "broken JSON", text: "{\n\"tasks\": [\n{\"id\": 1,}\n]}", line: 3, message: "not valid JSON"},
		{name: "other JSON", text: `{"name": "shop"}`, message: "not in a format that import knows"},
		{name: "unknown tag", text: sample(t, "tasks.json"), options: source.Options{Tag: "web"}, message: `no tag "web"`},
		{name: "tag of markdown", text: "- [ ] One", options: source.Options{Tag: "web"}, message: "--tag is for"},
		{name: "bytes", text: strings.Repeat(" ", plan.MaxBytes+1), message: "32 MiB"},
		{name: "tasks", text: numbered("- [ ] Task number %d\n", 0, plan.MaxTasks), message: "10000 tasks"},
		{name: "issues", text: numbered(`{"id":"b-%d","title":"Task"}`+"\n", 0, plan.MaxTasks), message: "10000 tasks"},
		{name: "line", text: "- [ ] One\n" + strings.Repeat("x", 1<<20+1), line: 2, message: "1 MiB"},
		{name: "ranges", text: numbered("- [ ] T%d Task\n", 1, 3000) + "## Dependencies\n" + strings.Repeat("- T1-T3000 depends on nothing\n", 1000), message: "200000 blockers"},
		{name: "headings", text: strings.Repeat("# Note\n", 100_001), message: "100000 headings"},
		{name: "blockers", text: wide, message: "200000 blockers"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := source.Read([]byte(c.text), c.options)
			if refusal, ok := errors.AsType[*plan.Error](err); !ok || refusal.Line != c.line || !strings.Contains(refusal.Message, c.message) || refusal.Hint == "" {
				t.Errorf("got %#v", err)
			}
		})
	}
}

func numbered(format string, from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

// Whatever the phases and marks, the implied order is one that can be worked
// through, and a task without [P] comes after all before it in its phase.
func TestSpecKitOrderIsComplete(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type task struct {
			phase          int
			parallel, done bool
		}
		var text strings.Builder
		var tasks []task
		for phase, heading := range rapid.SliceOfN(rapid.SampledFrom([]string{"Setup", "User Story 1", "Polish"}), 1, 5).Draw(t, "phases") {
			fmt.Fprintf(&text, "## Phase %d: %s\n", phase+1, heading)
			for range rapid.IntRange(1, 5).Draw(t, "tasks") {
				next := task{phase, rapid.Bool().Draw(t, "parallel"), rapid.Bool().Draw(t, "done")}
				tasks = append(tasks, next)
				fmt.Fprintf(&text, "- [%s] T%03d %sWork\n", map[bool]string{true: "x", false: " "}[next.done], len(tasks), map[bool]string{true: "[P] "}[next.parallel])
			}
		}
		p, err := source.Read([]byte(text.String()), source.Options{})
		if err != nil || len(p.Tasks) != len(tasks) {
			t.Fatalf("%v in\n%s", err, &text)
		}
		behind := map[string][]string{} // the open tasks that each has to wait for
		for i, later := range p.Tasks {
			for _, id := range later.BlockedBy {
				if at := slices.IndexFunc(p.Tasks, func(task plan.Task) bool { return task.ID == id }); !tasks[at].done {
					behind[later.ID] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(behind[later.ID], behind[id], []string{id}))))
				}
			}
			for j, earlier := range tasks[:i] {
				ordered := earlier.phase == tasks[i].phase && (!earlier.parallel || !tasks[i].parallel)
				if ordered && !earlier.done && !slices.Contains(behind[later.ID], p.Tasks[j].ID) {
					t.Fatalf("%s does not wait for %s in\n%s", later.ID, p.Tasks[j].ID, &text)
				}
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for name := range samples {
		f.Add(sample(f, name), false)
	}
	f.Fuzz(func(t *testing.T, text string, inOrder bool) {
		order := plan.AsWritten
		if inOrder {
			order = plan.InOrder
		}
		p, err := source.Read([]byte(text), source.Options{Order: order})
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, task := range p.Tasks {
			if task.ID == "" || task.Title == "" || task.Line < 1 || seen[task.ID] {
				t.Fatalf("bad task %+v", task)
			}
			seen[task.ID] = true
		}
	})
}
