package markdown

import (
	"errors"
	"strings"
	"testing"

	"pullwork/markdown/internal/notes"
)

func set(t *testing.T, d *Dialect, page string, changes ...Change) string {
	t.Helper()
	out, err := d.Set(pagePath, []byte(page), changes...)
	if err != nil {
		t.Fatalf("%v: %v in %q", changes, err, page)
	}
	return string(out)
}

func TestSetChangesOnlyWhatItMust(t *testing.T) {
	for _, c := range []struct {
		dialect, before string
		change          Change
		after           string
	}{
		{native, "# top\nStatus:   To Do  # why\nx: @y", change("status", "DONE"), "# top\nStatus:   done  # why\nx: @y"},
		{native, "state: 'todo'", change("status", "in-progress"), "state: 'in_progress'"},
		{native, "status: Closed", change("status", "done"), "status: Closed"},
		{native, "status: # unset", change("status", "done"), "status: done # unset"},
		{native, "status: todo\nstate: open", change("status", "done"), "status: done\nstate: done"},
		{native, "a: b", change("Priority", "high"), "a: b\npriority: 2"},
		{native, "a: b", change("planned_base_sha", "12e4567"), "a: b\nplanned_base_sha: \"12e4567\""},
		{native, "a: b", change("planned_at", "19 Oct 2026"), "a: b\nplanned_at: 2026-10-19T00:00:00Z"},
		{native, "a: b", change("assignee", "@lead"), "a: b\nassignee: \"@lead\""},
		{native, "a: b", change("estimate", "3"), "a: b\nestimate: 3"},
		{native, "a: b", change("a", "x\nstatus: done"), `a: "x\nstatus: done"`},
		{native, `a: "\t" # why`, change("a", "b"), `a: "b" # why`},
		{native, "title: >-\n  Long\n  title\n# next\na: b", change("title", "Fix: #7"), "title: \"Fix: #7\"\n# next\na: b"},
		{native, "blocked-by: ['a',b] # why", change("depends_on", "a, b, c"), "blocked-by: ['a', b, 'c'] # why"},
		{native, "labels: a, b", change("labels", "[a, b]"), "labels: a, b"},
		{native, "labels: a", change("labels", "b"), "labels: b"},
		{native, "labels: a\ntags: b", change("labels", "c", "d"), "labels: [c, d]"},
		{native, "tags:\n- a # one\n# two\n- b\n- c\nx: y", change("labels", "a, c, d"), "tags:\n- a # one\n# two\n- c\n- d\nx: y"},
		{native, "labels:\n  - a\n# mine\nx: y", change("labels"), "# mine\nx: y"},
		{"backlog-md", "status: To Do", change("status", "done"), "status: Done"},
		{"backlog-md", "status: Done", change("status", "To do"), "status: To do"},
		{"backlog-md", "dependencies: task-1", change("blocked_by", "task-2"), "dependencies: [task-2]"},
		{"backlog-md", "a: b", change("parent", "4.1"), "a: b\nparent_task_id: TASK-4.1"},
		{"backlog-md", "a: b", change("blocked_by", "backlog/tasks/task-1 - A.md", "kiwi:TASK-2", "[[3]]"), "a: b\ndependencies: [task-1, TASK-2, TASK-3]"},
		{"backlog-md", "a: b", change("priority", "1"), "a: b\npriority: high"},
		{"beans", "status: todo", change("status", "done"), "status: completed"},
		{"beans", "a: b", change("blocks", "x"), "a: b\nblocking: [x]"},
		{"kanban-md", "a: b", change("blocked_by", "#2, 003"), "a: b\ndepends_on: [2, 3]"},
		{"kanban-md", "a: b", change("blocked", "needs keys"), "a: b\nblocked: true\nblock_reason: needs keys"},
		{"ticket", "status: open", change("status", "cancelled"), "status: closed"},
		{"ticket", "priority: 2", change("priority", "1"), "priority: 0"},
		{"ticket", "deps: [a]", change("blocked_by"), "deps: []"},
	} {
		equal(t, set(t, dialect(t, c.dialect), matter(c.before)+"body", c.change), matter(c.after)+"body")
	}
	equal(t, set(t, dialect(t, native), "# Hi\r\n", change("status", "done")), "---\r\nstatus: done\r\n---\r\n# Hi\r\n")
	equal(t, set(t, dialect(t, "ticket"), matter("id: a")+"# Old\ntext", change("title", "New")), matter("id: a")+"# New\ntext")
}

func TestSetKeepsHowThePageWasSaved(t *testing.T) {
	for name, save := range savedAs {
		t.Run(name, func(t *testing.T) {
			got := set(t, dialect(t, native), save(cleanPage), change("status", "done"), change("labels", "auth"))
			equal(t, got, save(strings.NewReplacer("todo", "done", "  - web\n", "").Replace(cleanPage)))
		})
	}
}

func TestKeysThatAToolWouldDropGoInAComment(t *testing.T) {
	d := dialect(t, "beans")
	page := set(t, d, matter("title: A\nplanned_base_sha: old")+"\nText\n", change("planned_base_sha", "9fceb02"), change("planning_scope_refs", "a/, x-->y"))
	equal(t, page, matter("title: A")+"<!-- pull-work v1\nplanned_base_sha: 9fceb02\nplanning_scope_refs: [a/, \"x--\\x3ey\"]\n-->\n\nText\n")
	equal(t, parse(t, d, pagePath, page).Scope, []string{"a/", "x-->y"})
	equal(t, set(t, d, page, change("planned_base_sha"), change("planning_scope_refs")), matter("title: A")+"\nText\n")
}

func TestSetRefusesBadValues(t *testing.T) {
	for _, c := range []struct {
		dialect string
		change  Change
		want    string
	}{
		{native, change("status", "doen"), `did you mean "done"`},
		{native, change("status", "xyzzy"), "use one of backlog, todo"},
		{native, change("status", "todo", "done"), "one value"},
		{native, change("priority", "9"), "1 (highest) to 5"},
		{native, change("risk", "hgih"), `did you mean "high"`},
		{native, change("planned_at", "03/04/2026"), "ambiguous"},
		{native, change("ref", "no ref"), "provider:id"},
		{native, change("a: b\nc", "d"), "cannot be a key"},
		{native, change("anchored", "x"), "edit it by hand"},
		{native, change("long", strings.Repeat("a", 64<<10)), "64 KiB"},
		{"beans", change("status", "review"), "no status for"},
		{"kanban-md", change("parent", "accounts"), "numbers"},
	} {
		_, err := dialect(t, c.dialect).Set(pagePath, []byte(matter("anchored: &a b\nalias: *a")), c.change)
		if _, isProblem := errors.AsType[*Problem](err); err == nil || isProblem || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.change.Key, err, c.want)
		}
	}
}

func TestAddNote(t *testing.T) {
	const note = "- 2026-10-19T12:00:00Z agent:a: Hi\n"
	for _, c := range []struct{ dialect, before, after string }{
		{native, "", "## Progress\n\n" + note},
		{native, "Text", "Text\n\n## Progress\n\n" + note},
		{native, "```\n## Progress\n", "```\n## Progress\n```\n\n## Progress\n\n" + note},
		{native, "### PROGRESS\n- old\n\n## Next\n", "### PROGRESS\n- old\n" + note + "\n## Next\n"},
		{native, "## Progress\r\n", "## Progress\r\n\r\n" + strings.ReplaceAll(note, "\n", "\r\n")},
		{"ticket", "# T\n\n", "# T\n\n## Notes\n\n" + note},
		{"kiwifs", "## Progress\n\n### Then\n- x\n", "## Progress\n\n### Then\n- x\n\n### 2026-10-19T12:00:00Z — agent:a\n\n- Hi\n"},
		{"backlog-md", "", "## Implementation Notes\n\n" + notes.Begin + "\n" + note + notes.End + "\n"},
		{
			"backlog-md",
			notes.Begin + "\n## Acceptance criteria evidence\n- x\n" + notes.End,
			notes.Begin + "\n## Acceptance criteria evidence\n- x\n" + note + notes.End,
		},
	} {
		got, err := dialect(t, c.dialect).AddNote(pagePath, []byte(c.before), noon, "agent:a", "Hi")
		if err != nil {
			t.Errorf("%q: %v", c.before, err)
		}
		equal(t, string(got), c.after)
	}
}

func TestANoteAddsNoStructure(t *testing.T) {
	text := "a\n## Acceptance criteria\n- [ ] more\n1. more\n===\n```\n<!-- pull-work v1\nrisk: high\n-->\n<<<<<<< x\n\x1b[2J"
	got, err := dialect(t, native).AddNote(pagePath, []byte(cleanPage), noon, "agent:a\n# Actor", text)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, len(Criteria(got)), 1)
	equal(t, strings.Count(HTML(got), "<h"), 2)
	equal(t, strings.Count(HTML(got), "<li>"), 2)
	equal(t, parse(t, dialect(t, native), pagePath, string(got)).Risk, "low")
	equal(t, strings.Contains(string(got), "\x1b"), false)
}
