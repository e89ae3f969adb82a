package main_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

type imported struct {
	Created, Unchanged []string
	Ready              int
}

// emptyBoards has the file that marks each kind of board.
var emptyBoards = map[string][2]string{
	"native":     {"tasks/.keep", ""},
	"backlog-md": {"backlog/config.yml", "project_name: app\nstatuses: [To Do, In Progress, Done]\n"},
	"beans":      {".beans.yml", "beans:\n  prefix: app-\n"},
	"kanban-md":  {"kanban/config.yml", "tasks_dir: tasks\nnext_id: 1\nstatuses: [backlog, todo, in-progress, review, done]\n"},
	"ticket":     {".tickets/.keep", ""},
	"kiwifs":     {".kiwi/workflows/tasks.json", "{}"},
}

const mixedPlan = `{"tasks": [
	{"id": 1, "title": "Finished", "status": "done"},
	{"id": 2, "title": "Dropped", "status": "cancelled"},
	{"id": 3, "title": "Parent", "dependencies": [1, 2], "priority": "high", "subtasks": [
		{"id": 1, "title": "Second", "dependencies": [2], "details": "Edit src/a.go"},
		{"id": 2, "title": "First"}]},
	{"id": 4, "title": "最後", "dependencies": [3]},
	{"id": 5, "title": "In review", "status": "review"},
	{"id": 6, "title": "Put off", "status": "deferred"},
	{"id": 7, "title": "Stuck", "status": "blocked"},
	{"id": 8, "title": "Waits on nothing known", "dependencies": [99]}
]}`

func TestImportOnEveryKindOfBoard(t *testing.T) {
	t.Parallel()
	for name, marker := range emptyBoards {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testkit.NewRepo(t)
			r.Write(marker[0], marker[1])
			r.Write("plan.json", mixedPlan)
			r.OK("init")
			r.OK("new", "There before", "--status", "done")
			r.Commit("Start")
			first := testkit.Decode[imported](t, r.OK("import", "plan.json", "--json"))
			r.Commit("Import")

			var offered []string
			for ready := listReady(t, r); len(ready.Items) > 0 && len(offered) < 10; ready = listReady(t, r) {
				if len(ready.Items) != 1 || len(ready.Problems) > 0 || ready.Items[0].Freshness.Classification != "fresh" {
					t.Fatalf("after %v: %+v", offered, ready)
				}
				offered = append(offered, ready.Items[0].Title)
				r.OK("done", ready.Items[0].ID)
				r.Commit("Finish")
			}
			if diff := cmp.Diff([]string{"First", "Second", "Parent", "最後"}, offered); diff != "" || len(first.Created) != 10 {
				t.Errorf("created %v, and offered (-want +got)\n%s", first.Created, diff)
			}

			r.Write("plan.json", strings.Replace(mixedPlan, `{"id": 5,`, `{"id": 9, "title": "New", "dependencies": [4]}, {"id": 5,`, 1))
			second := testkit.Decode[imported](t, r.OK("import", "plan.json", "--json"))
			if !slices.Equal(second.Unchanged, first.Created) || len(second.Created) != 1 || second.Ready != 1 {
				t.Errorf("the repeat gave %+v, after %v", second, first.Created)
			}
			if changed := r.Git("diff", "--name-only"); changed != "plan.json" {
				t.Errorf("the repeat changed %s", changed)
			}
		})
	}
}

// Imports that race, from two worktrees, make each item once.
func TestImportsAtOnceCreateEachItemOnce(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Write("backlog/config.yml", "project_name: app\n")
	var plan strings.Builder
	for n := range 40 {
		fmt.Fprintf(&plan, "- [ ] Work number %d\n", n)
	}
	r.Write("plan.md", plan.String())
	r.Commit("Start")
	other := r.Worktree("other")
	results := make([]testkit.Result, 4)
	var all sync.WaitGroup
	for i, where := range []*testkit.Repo{r, other, r, other} {
		all.Go(func() { results[i] = where.Run("import", "plan.md", "--json") })
	}
	all.Wait()
	created, ids := 0, map[string]bool{}
	for _, res := range results {
		answer := testkit.Decode[imported](t, res.Want(t, 0))
		created += len(answer.Created)
		for _, id := range slices.Concat(answer.Created, answer.Unchanged) {
			ids[id] = true
		}
	}
	if created != 40 || len(ids) != 40 {
		t.Errorf("created %d items, with the ids %v", created, slices.Sorted(maps.Keys(ids)))
	}
}

func TestABoardOfIssuesTakesNoChosenID(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t).With(githubtest.Start(t).Env()...)
	r.Config("github:", "  repo: acme/widgets")
	if got := testkit.Decode[struct{ Reason string }](t, r.Run("new", "Add SSO", "--id", "7", "--json").Want(t, 2)); got.Reason != "not_supported" {
		t.Errorf("the reason is %s", got.Reason)
	}
}

func TestARepeatClosesAndDelaysOnEveryKindOfBoard(t *testing.T) {
	t.Parallel()
	for name, marker := range emptyBoards {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testkit.NewRepo(t)
			r.Write(marker[0], marker[1])
			r.Write("plan.md", "- [ ] Parse\n- [ ] Fonts\n- [ ] Print (after Parse)\n")
			r.OK("init")
			r.Commit("Start")
			r.OK("import", "plan.md")
			r.Commit("Import")
			r.Write("plan.md", "- [x] Parse\n- [ ] ~~Fonts~~\n- [ ] Check (after Parse)\n- [ ] Print (after Check)\n")
			r.OK("import", "plan.md")
			r.Commit("Repeat")
			if ready := listReady(t, r).Items; len(ready) != 1 || ready[0].Title != "Check" {
				t.Errorf("only Check should be ready: %+v", ready)
			}
		})
	}
}
