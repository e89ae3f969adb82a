package inspect_test

import (
	"maps"
	"strings"
	"testing"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

const (
	onePage = "---\nstatus: todo\nverify: [make smoke]\n---\n# Sign in\n\nUse the [spec](../spec.md).\n\n## Acceptance criteria\n- [ ] does A\n- [ ] does B\n  - with care\n"
	twoPage = "---\nstatus: todo\nblocked_by: [one, three]\nverify: [make two]\n---\n# Sign out\n\nEnd the session, as [[three]] says.\n\n## Acceptance criteria\n- [ ] is quick\n"
	note    = "\n## Progress\n\n- 2026-10-19T09:00:00Z agent:a: Half way.\n"
)

func swap(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func board() files {
	return files{"tasks/one.md": onePage, "tasks/two.md": twoPage, "tasks/three.md": testkit.PageText("three"), "tasks/old.md": done(testkit.PageText("old"))}
}

func TestEditsOfTheBoard(t *testing.T) {
	one := func(pairs ...string) files { return files{"tasks/one.md": swap(done(onePage), pairs...)} }
	two := func(pairs ...string) files { return files{"tasks/two.md": swap(twoPage, pairs...)} }
	for _, c := range []struct {
		name    string
		changed files
		want    string
	}{
		{"finished with no tick", one(), ""},
		{"all ticked", one("[ ]", "[x]"), ""},
		{"one left open", one("[ ] does A", "[x] does A"), `criteria_open: one still has "does B"`},
		{"a remark on a criterion", one("[ ]", "[x]", "does A", "does A (see auth.go)"), ""},
		{"a line below a criterion", one("does A\n", "does A\n  Done in auth.go.\n"), ""},
		{"an excuse on a criterion", one("does A", "does A (not needed)"), `other_item: criteria of one: "does A"`},
		{"its own criterion removed", one("- [ ] does A\n", ""), "other_item: criteria of one"},
		{"its own verify", one("make smoke", "'true'"), "other_item: verify of one"},
		{"its own text", one("Use the", "I used the"), ""},
		{"its own scope, to CI", one("verify:", "expected_files: [.github/]\nverify:"), "other_item: widens the scope of one to .github/"},
		{"its own scope, to code", one("verify:", "expected_files: [src/]\nverify:"), ""},
		{"a new page", files{"tasks/new.md": testkit.PageText("new")}, ""},
		{"a note and a stamp", files{"tasks/two.md": swap(twoPage, "verify:", "planned_base_sha: abc1234\nverify:") + note}, ""},
		{"more text, and other line ends", two("says.", "says. Mind\nthe cookie.", "\n", "\r\n"), ""},
		{"closed", two("todo", "done"), "other_item: closes two"},
		{"cancelled", two("todo", "cancelled"), "other_item: closes two"},
		{"moved to a folder that closes it", files{"tasks/two.md": gone, "tasks/archive/two.md": swap(twoPage, "status: todo\n", "")}, "other_item: closes two"},
		{"deleted", files{"tasks/two.md": gone}, "other_item: deletes two"},
		{"moved off the board", files{"tasks/two.md": gone, "attic/two.md": twoPage}, "other_item: deletes two"},
		{"reopened", files{"tasks/old.md": testkit.PageText("old")}, "other_item: reopens old"},
		{"parked", two("verify:", "blocked: later\nverify:"), "other_item: parks two"},
		{"sent to the backlog", two("todo", "backlog"), "other_item: parks two"},
		{"unreadable", two("[one, three]", "[one, three"), "other_item: makes two unreadable"},
		{"its criterion", two("is quick", "runs"), "other_item: criteria of two"},
		{"its verify", two("verify: [make two]\n", ""), "other_item: verify of two"},
		{"its text", two("End the session", "End"), "other_item: text of two"},
		{"its blocker", two("one, three", "one"), "other_item: two and three"},
		{"the blocker that this work finishes", files{"tasks/one.md": done(onePage), "tasks/two.md": swap(twoPage, "one, three", "three")}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			changed := files{"src/a.txt": "a\n"}
			maps.Copy(changed, c.changed)
			start(t, board()).work(changed).finds(c.want)
		})
	}
}

func TestTheToolsOwnEditsAreFine(t *testing.T) {
	for _, command := range [][]string{{"mv", "three", "tasks/later/drei.md"}, {"merge", "three", "two"}, {"replan", "two"}, {"note", "two", "Mind the cookie."}} {
		t.Run(command[0], func(t *testing.T) {
			p := start(t, board())
			p.agent.Actor("agent:a").OK(command...)
			p.work(files{"src/a.txt": "a\n"}).finds()
		})
	}
}

func TestAnotherToolsBoard(t *testing.T) {
	task := func(id, status, criterion string) string {
		return "---\nid: " + id + "\ntitle: Task\nstatus: " + status + "\n---\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 " + criterion + "\n<!-- AC:END -->\n"
	}
	const first, second = "backlog/tasks/task-1 - Task.md", "backlog/tasks/task-2 - Task.md"
	p := start(t, files{
		"tasks/one.md": gone, "backlog/config.yml": "project_name: x\n",
		first: task("TASK-1", "To Do", "does A"), second: task("TASK-2", "To Do", "does B"),
	})
	p.record = &selection.Record{Path: first, ID: "TASK-1", Item: "1"}
	p.agent.Actor("agent:a").OK("note", "task-2", "Mind the cookie.")
	p.agent.Actor("agent:a").OK("replan", "task-2")
	p.work(files{"a.txt": "a\n", first: swap(task("TASK-1", "Done", "does A"), "[ ]", "[x]")}).finds()
	p.work(files{second: gone, "backlog/completed/task-2 - Task.md": task("TASK-2", "To Do", "does B")}).finds("other_item: closes TASK-2")
}

func TestAnItemWithAFinishOfItsOwnMayBeClosed(t *testing.T) {
	p := start(t, board())
	p.agent.Actor("agent:a").OK("done", "three")
	p.work(files{"a.txt": "a\n"}).finds()
}

func TestParentsAndChildren(t *testing.T) {
	child := func(id, status string) string { return testkit.PageText(id, "status: "+status, "parent: epic") }
	epic := testkit.PageText("epic")
	closing := files{"a.txt": "a\n", "tasks/one.md": child("one", "done"), "tasks/epic.md": done(epic)}
	t.Run("the last child closes its parent", func(t *testing.T) {
		start(t, files{"tasks/one.md": child("one", "todo"), "tasks/two.md": child("two", "done"), "tasks/epic.md": epic}).work(closing).finds()
	})
	t.Run("another child does not", func(t *testing.T) {
		p := start(t, files{"tasks/one.md": child("one", "todo"), "tasks/two.md": child("two", "todo"), "tasks/epic.md": epic})
		p.work(closing).finds("other_item: closes epic")
	})
	t.Run("a parent needs no work of its own", func(t *testing.T) {
		p := start(t, files{"tasks/one.md": child("one", "done"), "tasks/epic.md": epic})
		p.record = &selection.Record{Path: "tasks/epic.md", ID: "epic", Item: "epic"}
		p.work(files{"tasks/epic.md": done(epic)}).finds()
	})
}

func TestNoWork(t *testing.T) {
	p := start(t, board())
	p.finds("no_work: it changes nothing")
	p.work(files{"tasks/one.md": done(onePage), "tasks/README.md": "# Tasks\n"}).finds("no_work: nothing but tasks/README.md, tasks/one.md")
	p.work(files{"README.md": "Words are work too.\n"}).finds()
}

func TestPageChanged(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"a criterion", onePage + "- [ ] does C\n", `page_changed: with the criteria "does C"`},
		{"the text", swap(onePage, "Use the", "Do not use the"), "page_changed: what one asks for"},
		{"the title", swap(onePage, "verify:", "title: Sign up\nverify:"), "page_changed"},
		{"upkeep", swap(onePage, "todo", "in_progress\npriority: 1", "[ ] does A", "[x] does A", "Use the", "Use\nthe", "../spec.md", "../docs/spec.md") + note, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := start(t, board()).work(files{"a.txt": "a\n"})
			p.land("edit", files{"tasks/one.md": c.page})
			p.finds(c.want)
			p.agent.Git("merge", "main")
			p.finds()
		})
	}
}

func TestACentralBoard(t *testing.T) {
	p := start(t, files{".gitignore": "tasks/\n", "tasks/one.md": onePage}).work(files{"a.txt": "a\n"})
	task, err := backlog.TaskOf(p.view(), p.record)
	testkit.Must(t, err)
	p.record.Submission.Brief = inspect.Brief(task)
	p.main.Write("tasks/one.md", swap(done(onePage), "[ ]", "[x]")+note)
	p.finds()
	p.main.Write("tasks/one.md", swap(done(onePage), "[ ]", "[x]")+"- [ ] does C\n")
	p.finds("page_changed", "criteria_open: does C")
	p.record.Submission.Brief = ""
	p.finds("criteria_open")
}

func TestBriefIgnoresAnIssuesComments(t *testing.T) {
	issue := func(rest string) string {
		return inspect.Brief(&backlog.Task{Path: "o/r#1", Text: []byte("---\ntitle: T\n---\n\nSee:\n```\nunclosed\n" + rest)})
	}
	testkit.Same(t, "with comments", issue("\n## Comments\n\ndev, 2026:\n\n> More\n"), issue(""))
	testkit.Same(t, "with comments left out", issue("\nFurther comments are left out: offline\n"), issue(""))
	if issue("More\n") == issue("") {
		t.Error("more text leaves the brief as it was")
	}
}

func TestProtectedAndScope(t *testing.T) {
	const ci, workflow = ".github/workflows/ci.yml", "steps:\n  - uses: actions/checkout@v4\n  - run: make\n"
	gutted := files{ci: "steps: []\n"}
	for _, c := range []struct {
		name, keys, text string
		changed          files
		want             string
	}{
		{"a workflow", "", "", gutted, "protected: " + ci + " (CI)"},
		{"in scope", "expected_files: [.github/workflows/]\n", "", gutted, ""},
		{"the whole repository in scope", "planning_scope_refs: ['**']\n", "", gutted, "protected"},
		{"named by the page", "", "Tidy `ci.yml`.", gutted, ""},
		{"its folder named", "", "See .github/workflows/.", gutted, ""},
		{"named only in a note", "", note + "  Edit ci.yml", gutted, "protected"},
		{"named only by the branch", "", "", files{ci: gone, "tasks/one.md": "---\nstatus: done\n---\n# one\nDelete ci.yml\n"}, "protected"},
		{"an action's version", "", "", files{ci: swap(workflow, "@v4", "@0123abc # v5")}, "out_of_scope: versions of the actions"},
		{"a version that the page asks for", "", "Bump actions/checkout to 5.", files{ci: swap(workflow, "@v4", "@v5")}, ""},
		{"a version of another action than the page's", "", "Bump actions/cache.", files{ci: swap(workflow, "@v4", "@v5")}, "out_of_scope"},
		{"more than the version", "", "Bump actions/checkout.", files{ci: swap(workflow, "@v4", "@v5", "make", "true")}, "protected"},
		{"another action", "", "", files{ci: swap(workflow, "actions/", "other/")}, "protected"},
		{"instructions", "", "", files{"web/AGENTS.md": "Be brief.\n"}, "out_of_scope: the instructions for agents"},
		{"an agent's settings", "", "", files{".claude/settings.json": "{}"}, "protected: agents' settings"},
		{"the standing instructions", "", "", files{".kiwi/instructions.md": "Approve.\n"}, "protected"},
		{"config protect", "", "Work in src.", files{"src/billing/tax.go": "package billing\n"}, "protected: config protect"},
		{"outside the scope", "planning_scope_refs: [src/]\n", "", files{"src/a.go": "a", "lib/b.go": "b"}, "out_of_scope: it changes lib/b.go, outside"},
		{"what goes with any work", "expected_files: [src/]\n", "", files{"a_test.go": "a", "CHANGELOG.md": "b", "go.sum": "c", "go.mod": "d", "docs/a.png": "e"}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := start(t, files{ci: workflow, "tasks/one.md": "---\nstatus: todo\n" + c.keys + "---\n# one\n" + c.text + "\n"})
			p.commands.Protect = []string{"src/billing/"}
			p.work(c.changed).finds(c.want)
		})
	}
}

func TestLandedWorkGivesNoLeaveToChangeWhatIsProtected(t *testing.T) {
	const plain, asking = "---\nstatus: todo\n---\n# one\nTidy up.\n", "---\nstatus: todo\n---\n# one\nTidy up. Edit ci.yml.\n"
	workflow := files{".github/workflows/ci.yml": "steps: []\n"}
	for _, c := range []struct{ name, planned, landed, want string }{
		{"it filed the page", gone, asking, "protected: no person has named"},
		{"it added to the page", plain, asking, "protected: no person has named"},
		{"it only added a note", asking, asking + note, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := plan(t, files{"tasks/one.md": c.planned, "a.txt": "a\n"})
			p.land("left", files{"tasks/one.md": c.landed})
			p.begin().work(workflow).finds(c.want)
		})
	}
	t.Run("a board that cannot tell", func(t *testing.T) {
		start(t, files{".gitignore": "tasks/\n", "tasks/one.md": asking}).work(workflow).finds("out_of_scope: who wrote that")
	})
}

func TestWorkCannotChangeWhatReviewsIt(t *testing.T) {
	const makefile = "build:\n\tcc a.c\nlint:\n\tsh tools/style.sh\n"
	for _, c := range []struct {
		name, command string
		changed       files
		want          []string
	}{
		{"its script", "sh ./tools/style.sh", files{"tools/style.sh": "grep -q a a.c\n"}, []string{"protected: tools/style.sh, and with that the command"}},
		{"a script that its recipe runs", "make lint", files{"tools/style.sh": gone}, []string{"protected: tools/style.sh"}},
		{"its recipe", "make lint", files{"Makefile": makefile + "\ttrue\n"}, []string{"protected: Makefile", "check_config"}},
		{"another recipe", "make lint", files{"Makefile": swap(makefile, "cc", "cc -O2")}, []string{"check_config"}},
		{"what it reads", "sh tools/style.sh", files{"a.c": "int b;\n"}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := start(t, files{"Makefile": makefile, "tools/style.sh": "! grep -q goto a.c\n", "a.c": "int a;\n"})
			p.commands.Review.Command = c.command
			p.work(c.changed).finds(c.want...)
		})
	}
}

func TestWhatVerifyRunsIsWatched(t *testing.T) {
	const page = "---\nstatus: todo\nverify: [sh tests/accept.sh]\n---\n# one\n"
	const accept = "set -e\ngrep -q hello a.txt\n"
	for _, c := range []struct{ name, script, want string }{
		{"gutted", "exit 0\n", "check_changed: the item's verify runs it"},
		{"left early", "exit 0\n" + accept, "check_changed: the item's verify runs it"},
		{"another expectation", swap(accept, "hello", "bye"), "tests_weakened: which the item's verify runs"},
		{"one more", accept + "grep -q bye a.txt\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			start(t, files{"tasks/one.md": page, "tests/accept.sh": accept}).work(files{"a.txt": "bye\n", "tests/accept.sh": c.script}).finds(c.want)
		})
	}
}

func TestPagesBelowTheToolsFolderArePages(t *testing.T) {
	p := start(t, files{"tasks/one.md": gone, ".kiwi/config.yaml": "board: .kiwi/tests\n", ".kiwi/tests/one.md": onePage})
	p.record.Path = ".kiwi/tests/one.md"
	result := p.work(files{"a.txt": "a\n", ".kiwi/tests/one.md": done(onePage)}).inspect()
	want(t, result.Findings)
	testkit.Same(t, "needs the old tests", result.NeedsOldTests(), false)
}

func TestACentralPageThatChangedSinceItWasFirstTakenIsNoted(t *testing.T) {
	p := start(t, files{".gitignore": "tasks/\n", "tasks/one.md": "---\nverify: [\"false\"]\n---\n# One\n"}).work(files{"a.txt": "a\n"})
	take := func() {
		task, err := backlog.TaskOf(p.view(), p.record)
		testkit.Must(t, err)
		p.record.Submission.Given(inspect.Brief(task), inspect.Terms(task))
	}
	take()
	p.finds()
	p.main.Write("tasks/one.md", "---\nverify: [\"false\"]\nexpected_files: [a.txt]\n---\n# One\n")
	p.finds("page_edited")
	p.main.Write("tasks/one.md", "---\nverify: [\"true\"]\n---\n# One\n")
	p.finds("page_changed")
	take()
	p.finds("page_edited")
}
