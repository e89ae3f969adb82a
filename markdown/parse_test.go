package markdown

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const cleanPage = `---
title: Add SSO für Zoë
status: todo                   # a comment
priority: 2 #high
blocked_by: [user-model, 4.10]
parent: accounts
assignee: agent:builder-1
labels:
  - auth
  - web
milestone: v2
risk: low
planned_base_ref: main
planned_base_sha: 12e4567
planned_at: 2026-10-19T12:00:00Z
planning_scope_refs: [auth/, "api/**/*.proto"]
expected_files: [auth/sso.go]
team: core
created: 2026-01-02
---
## Acceptance criteria
- [ ] A user signs in
`

// savedAs holds the ways in which editors save one page.
var savedAs = map[string]func(string) string{
	"clean":            func(s string) string { return s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"mixed line ends":  func(s string) string { return strings.Replace(s, "\n", "\r\n", 4) },
	"BOM":              func(s string) string { return "\ufeff" + s },
	"UTF-16LE":         func(s string) string { return utf16Of(strings.ReplaceAll(s, "\n", "\r\n"), binary.LittleEndian) },
	"UTF-16BE":         func(s string) string { return utf16Of(s, binary.BigEndian) },
	"blank lines":      func(s string) string { return "\n \n" + s },
	"trailing spaces":  func(s string) string { return strings.ReplaceAll(s, "\n", "  \n") },
	"tabs":             strings.NewReplacer("\n  ", "\n\t", ": ", ":\t").Replace,
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"no-break spaces":  strings.NewReplacer("\n  ", "\n\u00a0\u00a0", ": ", ":\u00a0", "- ", "-\u00a0").Replace,
	"indented":         func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") },
}

func TestEverySavedFormReadsAlike(t *testing.T) {
	want := Item{
		ID: "add-sso", Title: "Add SSO für Zoë", Status: "todo", StatusText: "todo", Declared: true, Priority: 2,
		BlockedBy: []string{"user-model", "4.10"}, Parent: "accounts", Assignees: []string{"agent:builder-1"},
		Labels: []string{"auth", "web"}, Milestone: "v2", Risk: "low", BaseRef: "main", BaseSHA: "12e4567", PlannedAt: noon,
		Scope: []string{"auth/", "api/**/*.proto"}, Expected: []string{"auth/sso.go"}, Other: []Field{{"team", []string{"core"}}},
	}
	for name, save := range savedAs {
		t.Run(name, func(t *testing.T) {
			equal(t, parse(t, dialect(t, native), pagePath, save(cleanPage)), want)
			equal(t, Criteria([]byte(save(cleanPage))), []Criterion{{Text: "A user signs in"}})
		})
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	d := dialect(t, native)
	for _, group := range []struct {
		read  func(Item) any
		cases map[string]string
	}{
		{func(it Item) any { return it.Title }, map[string]string{
			"title: Fix: the login #7":        "Fix: the login #7",
			"title: #7 again # a comment":     "#7 again",
			"title: 'It's fine'":              "It's fine",
			"title: 'It''s fine' # ok":        "It's fine",
			`title: "Save" does nothing`:      `"Save" does nothing`,
			`title: "a \"b\"\tc"`:             `a "b" c`,
			"title: [WIP] Login":              "[WIP] Login",
			"title: [WIP]":                    "[WIP]",
			"title: *Really* `slow` & 100%":   "*Really* `slow` & 100%",
			"title: >-\n  One\n  # two":       "One # two",
			"title: |\n  One\n  ## two":       "One ## two",
			"title: One\n  two":               "One two",
			`title: "\e[31mred\u202e\n# Hi"`:  "[31mred # Hi",
			"a: &name Shared\ntitle: *name":   "Shared",
			"links:\n  - url: x\ntitle: Kept": "Kept",
			"title:":                          "add-sso",
		}},
		{func(it Item) any { return it.Status }, map[string]string{
			"Status: To Do": "todo", "status: in-progress": "in_progress", "STATE: Closed": "done", "status:done": "done",
			"status: Won’t do": "cancelled", "status: ✅ Done": "done", "status: ｄｏｎｅ": "done", "status: ~": "todo", "status: dnoe": "",
			"status : 'done' #x": "done", "status: Done\nstate: completed": "done", "status:\u00a0done": "done",
		}},
		{func(it Item) any { return it.Priority }, map[string]string{
			"priority: P0": "1", "priority: p4": "5", "Priority: High": "2", "priority: '4'": "4", "priority: 1.0": "1", "priority:": "3",
		}},
		{func(it Item) any { return strings.Join(it.BlockedBy, "|") }, map[string]string{
			"blocked-by: a, b": "a|b", "depends_on: a": "a", "blockedBy:\n- a # why\n\n- b": "a|b", "Blocked By: [a,\n  b,\n]": "a|b",
			"blocked_by: [[a]]": "a", "blocked_by: [[a|A]], [[b#top]]": "a|b", "blocked_by: [[a]] [[b]]": "a|b",
			"blocked_by: [[[a]], [[b]]]": "a|b", "blocked_by: [a, [[b]]]": "a|b", "blocked_by:\n  - [[a]]\n  - '[[b]]'": "a|b",
			"blocked_by: [org/repo#12, tasks/a.md#top]": "org/repo#12|tasks/a.md", "blocked_by: #7, #8": "7|8",
			"blocked_by: a\ndeps: [b]": "a|b", "blocked_by: [007, 1e3]": "007|1e3", "blocked_by: [] # none": "",
		}},
		{func(it Item) any { return strings.Join(it.Assignees, "|") }, map[string]string{
			"assignee: @lead": "@lead", "assignee: [@a, '@b']": "@a|@b", "assignees:\n  - @a": "@a",
		}},
		{func(it Item) any { return strings.Join(it.Scope, "|") }, map[string]string{
			"planning_scope_refs: [*.go, **/x, api/{a,b}.go, app/[id]/]": "*.go|**/x|api/{a,b}.go|app/[id]/",
			"planning_scope_refs: api/{a,b}.go, docs/":                   "api/{a,b}.go|docs/",
		}},
		{func(it Item) any { return it.Parked }, map[string]string{
			"blocked: Yes": "blocked", "blocked: false #later": "", "blocked: waits for #7": "waits for #7",
		}},
		{func(it Item) any { return it.Ref }, map[string]string{
			"ref: jira:AB-1": "jira:AB-1", "ref: org/repo#12": "org/repo#12", "ref: see the wiki": "",
		}},
	} {
		for lines, want := range group.cases {
			if got := fmt.Sprint(group.read(parse(t, d, pagePath, matter(lines)))); got != want {
				t.Errorf("%q reads as %q, want %q", lines, got, want)
			}
		}
	}
}

func TestTitleFromHeading(t *testing.T) {
	for body, want := range map[string]string{
		"# One `x`\n# Two":                  "One `x`",
		"```\n# no\n```\n\n### Yes ###\n":   "Yes",
		"Underlined\n===\n":                 "Underlined",
		"<!--\n# no\n-->\ntext":             "add-sso",
		"## Acceptance criteria\n- a\n":     "add-sso",
		"":                                  "add-sso",
		strings.Repeat("> ", 500_000) + "#": "add-sso",
	} {
		equal(t, parse(t, dialect(t, native), pagePath, body).Title, want)
	}
}

func TestOrderSortsBytewise(t *testing.T) {
	var keys []string
	for _, order := range []string{"-10", "-1.5", "0", "2", "10", "10.5", "1000", "a", "b"} {
		keys = append(keys, parse(t, dialect(t, native), pagePath, matter("order: "+order)).Order)
	}
	if !slices.IsSorted(keys) || len(slices.Compact(keys)) != 9 {
		t.Errorf("not in strict order: %q", keys)
	}
}

func TestBrokenPagesAreNamedAndNeverEdited(t *testing.T) {
	bomb := "a: &a0 [x, x, x, x, x, x, x, x, x]"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("\nk%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	d := dialect(t, native)
	for _, c := range []struct {
		page  string
		line  int
		cause string
	}{
		{matter("a: b\nplanned_at: 03/04/2026"), 3, "ambiguous"},
		{matter("planned_at: 2026-02-30"), 2, "not a date"},
		{matter("status: todo\nStatus: todo"), 3, "twice"},
		{matter("status: todo\nstate: done"), 3, "twice"},
		{matter("x: 1\nx: 2"), 3, "twice"},
		{matter("priority: hihg"), 2, `did you mean "high"`},
		{matter("priority: -1"), 2, "1 (highest) to 5"},
		{matter("status: [todo, done]"), 2, "keep one"},
		{matter("blocked_by:\n  a: b"), 2, "nested"},
		{matter("a: b\nlabels: [a, b\nstatus: done"), 3, "not valid YAML"},
		{matter("a: b\nlabels: \"a"), 3, "not valid YAML"},
		{matter("<<<<<<< HEAD\nstatus: done\n=======\nstatus: todo\n>>>>>>> topic"), 2, "conflict"},
		{matter("a: b") + "<<<<<<< HEAD\nx\n=======\n>>>>>>> topic\n", 4, "conflict"},
		{"\n---\nstatus: done\n", 2, "never closes"},
		{"---\nstatus: done\n\nSome text.\n\n---\n", 4, "close the front matter"},
		{"title: A\nstatus: done\n---\n", 2, "must start the page"},
		{"# A\n\n" + matter("status: done"), 4, "must start the page"},
		{"---\n" + matter("status: done"), 3, "must start the page"},
		{"```markdown\n" + matter("status: done") + "```\n", 3, "must start the page"},
		{matter("title: A\rstatus: done"), 2, "mixes CR"},
		{"---\rstatus: done\r---\r\n", 1, "mixes CR"},
		{"+++\nstatus = 'done'\n+++\n", 1, "TOML"},
		{matter("title: Zo\xeb"), 2, "legacy encoding"},
		{"PNG\x00\x01", 1, "binary"},
		{"\xff\xfea\x00\x00\xd8", 1, "damaged UTF-16"},
		{strings.Repeat("a", MaxPageSize+1), 1, "4 MiB"},
		{matter("a: " + strings.Repeat("a", 64<<10)), 2, "64 KiB"},
		{matter("a: " + strings.Repeat("[", 32) + strings.Repeat("]", 32)), 2, "32 levels"},
		{matter("a: " + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000)), 2, "32 levels"},
		{matter(bomb), 6, "aliases that expand"},
		{"x\n<!-- pull-work v2\n-->\n", 2, "upgrade"},
		{"<!-- pull-work v1\nrisk: low\n", 1, "never closes"},
	} {
		item, err := d.Parse(pagePath, []byte(c.page))
		problem, ok := errors.AsType[*Problem](err)
		if !ok || problem.Line != c.line || !strings.Contains(problem.Message, c.cause) || item.ID != "add-sso" || item.Status != "" {
			t.Errorf("%.60q: got %v and %+v, want line %d and %q", c.page, err, item, c.line, c.cause)
			continue
		}
		_, setErr := d.Set(pagePath, []byte(c.page), change("status", "done"))
		_, noteErr := d.AddNote(pagePath, []byte(c.page), noon, "agent:a", "x")
		equal(t, fmt.Sprint(setErr, noteErr), fmt.Sprint(err, err))
	}
}

func TestExamplesInFencesAreText(t *testing.T) {
	page := "```\n<<<<<<< HEAD\n=======\n>>>>>>> b\n<!-- pull-work v1\nrisk: high\n-->\n```\n"
	equal(t, parse(t, dialect(t, native), pagePath, page).Risk, "")
}

func TestBrokenPageInUTF16KeepsItsID(t *testing.T) {
	item, err := dialect(t, native).Parse(pagePath, []byte(utf16Of("---\r\nid: T-7\r\nstatus: todo\r\n", binary.LittleEndian)))
	if err == nil || item.ID != "T-7" {
		t.Errorf("got the id %q and %v, want T-7 and a problem", item.ID, err)
	}
}

func TestBrokenPageKeepsItsID(t *testing.T) {
	for _, page := range []string{matter("id: x-1\noops"), "---\nid: x-1\nstatus: done\n", matter("id: x-1\ntitle: Zo\xeb")} {
		item, err := dialect(t, native).Parse(pagePath, []byte(page))
		if err == nil || item.ID != "x-1" {
			t.Errorf("%q: id %q, %v", page, item.ID, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	d, data := dialect(b, native), []byte(cleanPage+strings.Repeat("A line of the description that goes on for a while.\n", 20))
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := d.Parse(pagePath, data); err != nil {
			b.Fatal(err)
		}
	}
}
