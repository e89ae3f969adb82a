package markdown

import (
	"strings"
	"testing"
)

func TestStatusInTheBody(t *testing.T) {
	d := dialect(t, native)
	for want, bodies := range map[string][]string{
		"done": {
			"**Status**: Completed", "**Status:** ✅ COMPLETE (2026-01-05)", "**Status: Done**", "- Status: done.", "> *Status*: `Closed`",
			"## Status\n\nDone", "### 2. Status\n- Finished on Monday", "Status\n------\nDone", "**Status**\n\nDone", "## Status: closed after review",
			"| Field | Value |\n|---|---|\n| **Status** | Done |", "| Owner | Status |\n|:-|-:|\n| me | Done |",
			"**Priority:** High | **Status:** Done", "**Owner:** me **Status:** Done", "**Status (May 5):** Done", "状态：done",
			"## Goal\ntext\n\n---\n**Status**: Done", "## Metadata\n- Status: Done\n## Phase 2\n**Status:** Open",
			"## Status\n- Status: done", "## Acceptance criteria\n- [x] a\n\n## Status\nDone", "Status:\u00a0Done", "  - **Status:** Done",
		},
		"cancelled":   {"## Status: rejected after review", "Status: won't do, since nobody asked"},
		"in_progress": {"**Status:** 🚧 In Progress - half way"},
		"ready":       {"Status: Ready for implementation"},
		"todo": {
			"", "**Status:** Not started", "## Status: open # open, done or dropped", "```\nStatus: done\n```", "    Status: done", "<!--\nStatus: done\n-->",
			"## API\n- Status: 404", "## Acceptance criteria\n- Status: done", "## Progress\n- at noon: it says\n  Status: done", "- [ ] Status: done",
			"`status`: done", "The status: done is shown", "| Status | Meaning |\n|---|---|\n| done | over |\n| open | not |", "## Status\n\n## Goal\nDone is good",
			"## Merged from b\n**Status:** Done", "**Status:**\n**Owner:** me",
		},
		"": {
			"**Status**: Simmering", "Status: Ready for review", "Status: Not done", "Status: Complete rewrite needed", "Status: Done, except the tests",
			"Status: Open (blocked by legal)", "Status: Todo | In progress | Done", "Status: ~~Done~~ again", "## Status\n- [ ] Todo\n- [x] Done",
			"Status: Open\n\n## Status\nDone", "## Phase 1\n**Status:** Done\n## Phase 2\ntext", "## Web\nStatus: Done\n## App\nStatus: Open",
			"Design status: Done", "## 概要\n| **状态** | 规划中 |",
		},
	} {
		for _, body := range bodies {
			for _, text := range []string{"# T\n\n" + body + "\n", "\ufeff# T\r\n" + strings.ReplaceAll(body, "\n", "\r\n")} {
				if it := parse(t, d, pagePath, text); it.Status != want || it.Title != "T" || want == "" && it.StatusText == "" {
					t.Errorf("%q: %q is %q (%q), want %q", text, it.Title, it.Status, it.StatusText, want)
				}
			}
		}
	}
	equal(t, parse(t, d, pagePath, "# Status: done is shown twice\n").Status, "todo")
	equal(t, parse(t, d, pagePath, matter("status: todo")+"**Status:** Done").Status, "todo")
	equal(t, parse(t, d, pagePath, matter("status:")+"**Status:** Done").Status, "done")
	equal(t, parse(t, dialect(t, "beans"), ".beans/a--b.md", matter("title: A")+"**Status:** Done").Status, "todo")
}

func TestPriorityInTheBody(t *testing.T) {
	for body, want := range map[string]int{
		"**Priority**: High (a launch needs it)": 2, "- Priority: 🔴 P0": 1, "## Priority\nlow": 4, "Priority: whenever": 3, "## Step 1\nPriority: low": 3,
	} {
		equal(t, parse(t, dialect(t, native), pagePath, "# T\n"+body).Priority, want)
	}
}

func TestAPrioritySaidTwice(t *testing.T) {
	for word, want := range map[string]int{"P0-Critical": 1, "P1 - High": 2, "3 (medium)": 3, "high (P0)": 2, "P0-Low": 0, "1.2": 0, "very high": 0} {
		rank, ok := dialect(t, native).Priority(word)
		if ok != (want != 0) || ok && rank != want {
			t.Errorf("%s is %d (%v), want %d", word, rank, ok, want)
		}
	}
}

func TestTheRowsOfAnIndex(t *testing.T) {
	for text, want := range map[string]string{
		"| Id | Done |\r\n|-|-|\r\n| `a` | [x] |\r\n| b | ⬜ |\r\n| c | - |": "a=done b=todo ",
		"| Status | File |\n|-|-|\n| ⏸️ | [A](./a%20b.md#top) |":            "./a b.md= ",
		"1. [x] T1: [A](a.md)\n2. [B](b.md) ✅\n3. [C](c.md)":                "a.md,T1=done b.md=done ",
		"## Done\n- T1\n### May\n- T2\n- [ ] T3\n## Next\n- T4":             "T1=done T2=done T3=todo ",
		"# Backlog\n- T1":                  "",
		"- [x] Docs for [the API](api.md)": "=done ",
	} {
		got := ""
		for _, row := range dialect(t, native).IndexRows([]byte(text)) {
			got += strings.Join(row.Names, ",") + "=" + row.Status + " "
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBlockersInTheBody(t *testing.T) {
	for body, want := range map[string]string{ // what is sure, then what may be
		"- **Dependencies:** T4":                               "T4 / ",
		"Depends on: `user-model`, sso and #7":                 "user-model,sso,#7 / ",
		"**Dependencies:** T2, T3 accepted. **Role:** Backend": "T2,T3 / ",
		"Blocked by: Task 3 (see RFC-12)":                      "Task 3 / RFC-12",
		"Blocked by: [[a|A]] and [the b](../done/b%20c.md)":    "a,../done/b c.md / ",
		"Blocked by: legal approval":                           "legal approval / ",
		"## Blocked by\n- [ ] T1\n- T2: the schema":            "T1,T2 / ",
		"| Depends on | T1 |":                                  "T1 / ",
		"**Dependencies:** None (T4 is optional)":              " / ",
		"**Zależności:** Brak":                                 " / ",
		"依赖：T1":                                                "T1 / ",
		"Dependencies: —":                                      " / ",
		"Prerequisites: node20":                                " / node20",
		"## Dependencies\n- boto3\n- Needs T4\n- Related: T5":  " / boto3,T4",
		"## Step 2\nDepends on: T1":                            " / T1",
		"```\ndependencies: [a]\n```":                          " / ",
	} {
		it := parse(t, dialect(t, native), pagePath, "# T\n"+body)
		if got := strings.Join(it.BlockedBy, ",") + " / " + strings.Join(it.MaybeBlockedBy, ","); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
	equal(t, parse(t, dialect(t, native), pagePath, "# T\n## Dependencies\n- **Blocks:** T9").Blocks, []string{"T9"})
	equal(t, parse(t, dialect(t, native), pagePath, matter("blocked_by: []")+"Depends on: T1").BlockedBy, nil)
}

func TestABodyIsEditedWhereItStands(t *testing.T) {
	done := change("status", "done")
	for _, c := range []struct {
		before string
		change Change
		after  string
	}{
		{"# T\n**Status**: Open\n", done, "# T\n**Status**: Done\n"},
		{"# T\r\n**Status: ⏳ TODO** (May)\r\n", done, "# T\r\n**Status: DONE** (May)\r\n"},
		{"# T\n## Status: rejected after review\n", change("status", "todo"), "# T\n## Status: todo\n"},
		{"# T\n## Status\n\n- Open\n", change("status", "in_progress"), "# T\n## Status\n\n- In progress\n"},
		{"# T\n## Status\nPaused, and here is why.\n", done, "# T\n## Status\nDone\n\nPaused, and here is why.\n"},
		{"# T\n| Status | `Open` |\n", done, "# T\n| Status | `Done` |\n"},
		{"# T\nStatus: ✅ Completed in May\n", done, "# T\nStatus: ✅ Completed in May\n"},
		{"# T\n**Priority:** Low | **Status:** Open\n", change("priority", "1"), "# T\n**Priority:** Critical | **Status:** Open\n"},
		{"# T\nPriority: P3\n", change("priority", "2"), "# T\nPriority: P1\n"},
		{"# T\n- **Dependencies:** T4\n", change("blocked_by", "T5, T6"), "# T\n- **Dependencies:** T5, T6\n"},
		{"# T\n- **Dependencies:** T4\n", change("blocked_by"), "# T\n- **Dependencies:** none\n"},
		{"# T\n## Blocked by\n- T4\n- T5\n", change("blocked_by", "T6"), "# T\n## Blocked by\n- T6\n"},
		// What has no one place, or is prose, stays, and the front matter outweighs it.
		{"# T\n## Step 1\nStatus: Open\n", done, matter("status: done") + "# T\n## Step 1\nStatus: Open\n"},
		{"# T\n## Dependencies\n- Builds on T4\n", change("blocked_by"), matter("blocked_by: []") + "# T\n## Dependencies\n- Builds on T4\n"},
		{matter("deps: [a]") + "Depends on: T4\n", change("blocked_by"), matter("deps: []") + "Depends on: T4\n"},
	} {
		equal(t, set(t, dialect(t, native), c.before, c.change), c.after)
	}
}

func TestANewPageKeepsItsBodyAsGiven(t *testing.T) {
	d := dialect(t, native)
	path, data, err := d.NewPage(Draft{Title: "A", Body: "Status: Done"}, nil, nothingTaken)
	equal(t, []any{err, parse(t, d, path, string(data)).Status, Body(data)}, []any{nil, "todo", "\nStatus: Done\n"})
}

func TestBareBlockersFollowARename(t *testing.T) {
	out, err := dialect(t, native).Relink(Rewrite{pagePath, []byte("# T\nDepends on: a, [[b]]\n"), []string{"x", "y"}})
	equal(t, []any{string(out), err}, []any{"# T\nDepends on: x, [[y]]\n", nil})
}

func TestAFolderNamesAStatus(t *testing.T) {
	d := detect(t, Options{Statuses: map[string]string{"Shipped": "done"}})
	for folder, want := range map[string]string{
		"done": "done", "3_Completed": "done", "web/done-2025/q1": "done", "shipped": "done", "In Progress": "in_progress", "_archive": "cancelled",
		"backlog/qa": "backlog", "backlog/done": "done", "done/archive": "done", "web": "todo", "2025": "todo",
	} {
		equal(t, parse(t, d, "tasks/"+folder+"/a.md", "# A").Status, want)
	}
	for text, want := range map[string]string{
		matter("status: todo"): "todo", "Status: Open": "done", "Status: who knows": "done", "Status: Dropped": "cancelled",
	} {
		equal(t, parse(t, d, "tasks/done/a.md", text).Status, want)
	}
	equal(t, parse(t, d, "tasks/in-progress/a.md", "Status: Todo").Status, "in_progress")
	equal(t, parse(t, d, "tasks/backlog/a.md", "Status: Ready").Status, "ready")
	equal(t, parse(t, d, "tasks/todo/a.md", "Status: who knows").Status, "")
	out, err := d.Set("tasks/done/a.md", []byte("Status: Done\n"), change("status", "todo"))
	equal(t, []any{parse(t, d, "tasks/done/a.md", string(out)).Status, err}, []any{"todo", nil})
}

func TestANameMayBeTickedOff(t *testing.T) {
	for page, want := range map[[2]string]string{
		{"a", "[Done] Add SSO"}: "done", {"a", "Add SSO ✅"}: "done", {"a", "Add SSO — COMPLETED"}: "done", {"01-sso-DONE", "A"}: "done", {"a.done", "A"}: "done",
		{"definition-of-done", "Definition of done"}: "todo", {"a", "DONE column is empty"}: "todo", {"complete-the-form", "Complete the form"}: "todo",
	} {
		equal(t, parse(t, dialect(t, native), "tasks/"+page[0]+".md", "# "+page[1]).Status, want)
	}
	equal(t, parse(t, dialect(t, native), pagePath, matter("done: true")).Status, "done")
}

func TestWhatIsLeftOut(t *testing.T) {
	todo := matter("status: todo")
	for _, c := range []struct{ dialect, path, text, want string }{
		{native, "tasks/a.md", "\ufeff \r\n", leftEmpty},
		{native, "tasks/TEMPLATE.md", matter("priority: <1-5>"), leftTemplate},
		{native, "tasks/000-task-template.md", todo, leftTemplate},
		{native, "tasks/templates/bug.md", todo, leftTemplate},
		{native, "tasks/copy-me.md", "# T-NNN: [Task title]", leftTemplate},
		{native, "tasks/email-template.md", "# Email template", ""},
		{native, "tasks/template.md", matter("planned_base_sha: abc"), ""},
		{native, "tasks/AGENTS.md", "# Rules", leftNote},
		{native, "tasks/lessons.md", "# Lessons", leftNote},
		{native, "tasks/changelog-2026-01.md", "# January", leftNote},
		{native, "tasks/changelogs/login.md", "# Login", leftNote},
		{native, "tasks/HINTS.md", "# Hints", leftNote},
		{native, "tasks/epic-1-SUMMARY.md", "# Summary", leftNote},
		{native, "tasks/release-notes.md", "# Write them", ""},
		{native, "tasks/roadmap.md", todo, ""},
		{native, "tasks/a.md", "\x00", ""},
		{"ticket", ".tickets/a.md", todo, "it has no id"},
		{"beans", ".beans/notes.md", "# Notes", "no front matter"},
		{"kanban-md", "kanban/tasks/1-a.md", matter("id: 1"), "it has no status"},
		{"backlog-md", "backlog/tasks/plan.md", todo, "does not start with task-"},
		{"backlog-md", "backlog/tasks/task-1-SUMMARY.md", "# Summary", "no front matter"},
		{"backlog-md", "backlog/drafts/draft-1 - A.md", todo, ""},
		{"kiwifs", "tasks/a.md", todo, "neither"},
		{"kiwifs", "tasks/a.md", matter("type: task"), ""},
	} {
		it, _ := dialect(t, c.dialect).Parse(c.path, []byte(c.text))
		if !strings.Contains(it.LeftOut, c.want) || (it.LeftOut == "") != (c.want == "") {
			t.Errorf("%s: left out as %q, want %q", c.path, it.LeftOut, c.want)
		}
	}
	if _, err := dialect(t, native).Set("tasks/roadmap.md", []byte(todo+"# Draw it"), change("status")); err == nil {
		t.Error("an edit made an item vanish")
	}
	equal(t, dialect(t, "backlog-md").IsPage("backlog/tasks/epics/task-1 - A.md"), false)
}

func TestBoardsOfAMonorepo(t *testing.T) {
	pairs := []string{
		"a/.beans.yml", "beans: {path: issues, prefix: a-}", "b/x/backlog.config.yml", "backlog_directory: plan", "c/tasks/todo/a.md", "",
		"d/.kiwi/workflows/tasks.json", "{}", "d/tasks/a.md", "", "e/.tickets/a.md", "", "f/tasks/build.sh", "",
	}
	for project, want := range map[string]string{
		"a": "beans a/issues", "b/x": "backlog-md b/x/plan", "c": "native c/tasks", "d": "kiwifs d/tasks", "e": "ticket e/.tickets", "f": "",
	} {
		got := ""
		for _, board := range BoardsIn(files(pairs...), project) {
			d := detect(t, Options{Board: board}, pairs...)
			got += d.Name() + " " + d.Dir()
		}
		equal(t, got, want)
	}
	equal(t, detect(t, Options{Board: "a/issues", Dialect: "beans"}, pairs...).Key("a-x1"), "x1")
}
