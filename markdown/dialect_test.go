package markdown

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

const (
	backlogConfig = "project_name: x\nstatuses: [\"To Do\", \"Parked\", \"Done\"]\ntask_prefix: \"back\"\nonStatusChange: echo a: b\n"
	kanbanConfig  = "tasks_dir: cards\nstatuses:\n  - name: todo\n  - name: done\n  - odd\nclaim_timeout: 2h\nnext_id: 12\n"
)

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		o     Options
		files []string
		want  string
	}{
		{Options{}, nil, "native tasks"},
		{Options{}, []string{"backlog/ideas.md", ""}, "native tasks"},
		{Options{Board: `.\docs\work\`}, []string{".beans.yml", ""}, "native docs/work"},
		{Options{}, []string{"backlog/config.yml", backlogConfig, "tasks/build.sh", "", "tasks/README.md", ""}, "backlog-md backlog"},
		{Options{}, []string{".backlog/config.yml", ""}, "backlog-md .backlog"},
		{Options{}, []string{"backlog.config.yml", "\ufeffbacklog_directory: \"plan/\"\r\n"}, "backlog-md plan"},
		{Options{Board: "web/backlog"}, []string{"web/backlog/config.yml", backlogConfig}, "backlog-md web/backlog"},
		{Options{Board: "backlog/tasks"}, []string{"backlog/config.yml", "", ".beans.yml", ""}, "backlog-md backlog"},
		{Options{}, []string{".beans.yml", "beans:\n  path: issues\n"}, "beans issues"},
		{Options{Board: "plan"}, []string{"plan/config.yml", kanbanConfig}, "kanban-md plan"},
		{Options{}, []string{".tickets/a.md", ""}, "ticket .tickets"},
		{Options{}, []string{".kiwi/workflows/tasks.json", "{}", "tasks/a.md", ""}, "kiwifs tasks"},
		{Options{Dialect: "Backlog.md"}, []string{"backlog/config.yml", "", ".beans.yml", ""}, "backlog-md backlog"},
	} {
		d := detect(t, c.o, c.files...)
		equal(t, d.Name()+" "+d.Dir(), c.want)
	}
}

func TestDetectRefuses(t *testing.T) {
	_, err := Detect(files(".beans.yml", "", ".tickets/a.md", "", "tasks/a.md", ""), Options{})
	ambiguous, _ := errors.AsType[*AmbiguousError](err)
	equal(t, ambiguous.names, []string{"beans", "ticket", "native"})

	for want, o := range map[string]Options{
		`did you mean "beans"`:      {Dialect: "baens"},
		`did you mean "review"`:     {Statuses: map[string]string{"QA": "revew"}},
		`did you mean "blocked_by"`: {Custom: &Definition{Keys: map[string]Words{"blockd_by": {"needs"}}}},
		`did you mean "number"`:     {Custom: &Definition{IDs: "numbers"}},
		"inside the repository":     {Board: "../tasks"},
		"not inside the board":      {Custom: &Definition{Folders: []Folder{{Path: "../x"}}}},
		"file_name":                 {Custom: &Definition{FileName: "../{id}.md"}},
		"outside the repository":    {Dialect: "beans"},
		"kanban/config.yml":         {Dialect: "kanban"},
	} {
		_, err := Detect(files(".beans.yml", "beans: {path: /srv}", "kanban/config.yml", "["), withDefault(o))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func withDefault(o Options) Options {
	if o.Dialect == "" {
		o.Dialect = native
	}
	return o
}

func TestIsPage(t *testing.T) {
	for name, paths := range map[string]map[string]bool{
		native: {
			"tasks/a.md": true, "tasks/x/A.MD": true, "tasks/a.markdown": true, "tasks/ReadMe.md": false, "tasks/x/index.md": false,
			"tasks/_a.md": false, "tasks/.#a.md": false, "tasks/.trash/a.md": false, "tasks/md": false, "tasks2/a.md": false,
		},
		"backlog-md": {"backlog/archive/tasks/a.md": true, "backlog/docs/a.md": false, "backlog/archive/drafts/a.md": false, "backlog/a.md": false},
		"beans":      {".beans/archive/a--b.md": true, ".beans/.worktrees/x/a.md": false},
	} {
		d := dialect(t, name)
		for path, want := range paths {
			if d.IsPage(path) != want {
				t.Errorf("%s: IsPage(%q) is not %v", name, path, want)
			}
			equal(t, testing.AllocsPerRun(1, func() { d.IsPage(path) }), 0)
		}
	}
}

func TestBacklogBoard(t *testing.T) {
	d := detect(t, Options{}, "backlog/config.yml", backlogConfig)
	for id, want := range map[string]string{"task-7": "7", "BACK-007": "7", "7": "7", "back-04.010": "4.10", "DRAFT-07": "draft-7", "task-0": "0"} {
		equal(t, d.Key(id), want)
	}
	for folder, want := range map[string]string{"tasks": "todo", "completed": "done", "drafts": "backlog", "archive/tasks": "cancelled"} {
		it := parse(t, d, "backlog/"+folder+"/back-7 - A.md", matter("status: To Do"))
		equal(t, []any{it.ID, it.Status, it.Archived}, []any{"back-7", want, want == "cancelled"})
	}
	equal(t, d.Unmapped(), []string{"Parked"})
	equal(t, set(t, d, matter("status: To Do"), change("status", "parked")), matter("status: Parked"))

	mapped := detect(t, Options{Statuses: map[string]string{"parked": "blocked"}}, "backlog/config.yml", backlogConfig)
	equal(t, len(mapped.Unmapped()), 0)
	equal(t, set(t, mapped, matter("status: To Do"), change("status", "blocked")), matter("status: Parked"))
	equal(t, mapped.Fingerprint() == d.Fingerprint(), false)
	equal(t, detect(t, Options{}, "backlog/config.yml", backlogConfig+"default_port: 1\n").Fingerprint(), d.Fingerprint())
}

func TestAStatusThatTheToolLacksIsNotWritten(t *testing.T) {
	d := detect(t, Options{}, "backlog/config.yml", "statuses: [Next, Shipped]")
	equal(t, set(t, d, matter("status: Next"), change("status", "done")), matter("status: Shipped"))
	for _, status := range []string{"blocked", "review", "backlog", "cancelled", "in_progress"} {
		if _, err := d.Set(pagePath, nil, change("status", status)); err == nil || !strings.Contains(err.Error(), "`statuses` in the config") {
			t.Errorf("%s: got %v", status, err)
		}
	}
}

func TestKanbanClaim(t *testing.T) {
	d := detect(t, Options{}, "kanban/config.yml", kanbanConfig)
	it := parse(t, d, "kanban/cards/003-a.md", matter("claimed_by: frost\nclaimed_at: 2026-10-19T12:00:00Z\nblocked: true\nblock_reason: keys"))
	equal(t, []any{d.Key(it.ID), it.ClaimedBy, it.ClaimedUntil, it.Parked}, []any{"3", "frost", noon.Add(2 * time.Hour), "keys"})
	equal(t, detect(t, Options{}, "kanban/config.yml", strings.Replace(kanbanConfig, "12", "13", 1)).Fingerprint(), d.Fingerprint())
}

func TestTicketPage(t *testing.T) {
	it := parse(t, dialect(t, "ticket"), ".tickets/nw-5c46.md", matter("id: nw-5c46\nstatus: open\ndeps: [nw-1]\npriority: 1\nassignee: The Creator")+"# Title\n")
	equal(t, it, Item{ID: "nw-5c46", Title: "Title", Status: "todo", StatusText: "open", Declared: true, Priority: 2, BlockedBy: []string{"nw-1"}})
}

func TestCustomDialect(t *testing.T) {
	var custom Definition
	if err := yaml.Unmarshal([]byte(`
folders: [{path: open}, {path: shut, status: done}]
keys: {status: stage, blocked_by: [needs, after]}
statuses: {todo: Queued, done: [Shipped, Live]}
priorities: {1: now}
ids: number
id_prefixes: WI-
file_name: "{id}_{slug}.md"
`), &custom); err != nil {
		t.Fatal(err)
	}
	d := detect(t, Options{Board: "plan", Custom: &custom})
	path, data, err := d.NewPage(Draft{Title: "A b", Fields: []Change{change("priority", "1"), change("blocked_by", "WI-4")}}, []string{"wi-4"}, nothingTaken)
	equal(t, []any{path, string(data), err}, []any{"plan/open/WI-5_a-b.md", matter("id: WI-5\ntitle: A b\nstage: Queued\npriority: now\nneeds: [WI-4]"), nil})
	equal(t, parse(t, d, path, matter("stage: live")).Status, "done")
	equal(t, parse(t, d, "plan/shut/a.md", string(data)).Status, "done")
}

func nothingTaken(string) bool { return false }

func TestNewPageNames(t *testing.T) {
	for _, c := range []struct {
		d     *Dialect
		title string
		ids   []string
		want  string // a pattern for the path and the id
	}{
		{dialect(t, native), "Don't ../ break: Ünï 日本", nil, `tasks/dont-break-ünï-日本\.md dont-break-ünï-日本`},
		{dialect(t, native), "Taken", []string{"TAKEN-2"}, `tasks/taken-3\.md taken-3`},
		{dialect(t, native), "README", nil, `tasks/readme-2\.md readme-2`},
		{dialect(t, native), "Aux", nil, `tasks/aux-2\.md aux-2`},
		{dialect(t, native), "?!", nil, `tasks/item\.md item`},
		{dialect(t, native), strings.Repeat("é", 300), nil, `tasks/é{30}\.md é{30}`},
		{detect(t, Options{}, "backlog/config.yml", backlogConfig+"zero_padded_ids: 3"), "Add SSO", []string{"task-9.2", "DRAFT-50"}, `backlog/tasks/back-010 - Add-SSO\.md BACK-010`},
		{detect(t, Options{}, ".beans.yml", "beans: {prefix: app-}"), "Add SSO", nil, `\.beans/app-\w{4}--add-sso\.md app-\w{4}`},
		{detect(t, Options{}, "kanban/config.yml", kanbanConfig), "Add SSO", []string{"3"}, `kanban/cards/012-add-sso\.md 12`},
		{dialect(t, "ticket"), "Add SSO", []string{"nw-5c46"}, `\.tickets/nw-\w{4}\.md nw-\w{4}`},
		{dialect(t, "kiwifs"), "Add SSO", nil, `tasks/add-sso\.md add-sso`},
	} {
		draft := Draft{Title: c.title, Body: "```\nopen", Criteria: []string{"a\n# b"}, At: noon}
		path, data, err := c.d.NewPage(draft, c.ids, func(path string) bool { return path == "tasks/taken.md" })
		if err != nil {
			t.Fatal(err)
		}
		it := parse(t, c.d, path, string(data))
		if !regexp.MustCompile("^" + c.want + "$").MatchString(path + " " + it.ID) {
			t.Errorf("got %s with id %s, want %s", path, it.ID, c.want)
		}
		equal(t, []any{it.Title, it.Status, Criteria(data)}, []any{c.title, "todo", []Criterion{{Text: "a # b"}}})
	}
}
