package markdown

import (
	"testing"
	"time"

	"pullwork/markdown/internal/neutral"
)

func TestKanbanCountsItsLastColumnAsFinished(t *testing.T) {
	for columns, want := range map[string][]string{ // the meaning of done and of the last, and what finishing writes
		"[todo, done, deployed, archived]": {"verification", "done", "deployed"},
		"[todo, review]":                   {"", "done", "review"},
		"[todo, done, blocked]":            {"done", "blocked", "done"},
	} {
		d := detect(t, Options{}, "kanban/config.yml", "statuses: "+columns)
		finished := parse(t, d, pagePath, set(t, d, matter("status: todo"), change("status", "done")))
		equal(t, []string{d.statuses.OnPage("done"), d.statuses.OnPage(d.spec.Final[0]), finished.StatusText}, want)
	}
	mapped := detect(t, Options{Statuses: map[string]string{"done": "done"}}, "kanban/config.yml", "statuses: [todo, done, deployed]")
	equal(t, parse(t, mapped, pagePath, matter("status: done")).Status, "done")
}

func TestKanbanClaimsLastAsItsConfigSays(t *testing.T) {
	for config, year := range map[string]int{"version: 10": 9999, "version: 2": 2026, "claim_timeout: 1h": 2026} {
		d := detect(t, Options{}, "kanban/config.yml", config)
		equal(t, parse(t, d, pagePath, matter("claimed_by: frost\nclaimed_at: 2026-10-19T12:00:00Z")).ClaimedUntil.Year(), year)
	}
}

func TestKanbanKeepsTheTimeOfFinishing(t *testing.T) {
	d := detect(t, Options{Now: func() time.Time { return noon }}, "kanban/config.yml", kanbanConfig+"version: 10")
	finished := set(t, d, matter("status: todo"), change("status", "done"))
	equal(t, finished, matter("status: odd\ncompleted: 2026-10-19T12:00:00Z"))
	equal(t, set(t, d, finished, change("status", "todo")), matter("status: todo"))
}

const kiwiWorkflow = `{"states": [{"name": "backlog"}, {"name": "todo"}, {"name": "doing"}, {"name": "review"}, {"name": "shipped", "terminal": true}],
"transitions": [{"from": "backlog", "to": "todo"}, {"from": "todo", "to": "doing"}, {"from": "doing", "to": "review"}, {"from": "review", "to": "shipped"}]}`

func TestKiwiCards(t *testing.T) {
	d := detect(t, Options{}, ".kiwi/workflows/tasks.json", kiwiWorkflow)
	for _, keys := range []string{"status: todo\nstate: shipped", "state: shipped\nstatus: todo"} {
		equal(t, parse(t, d, pagePath, matter(keys)).Status, "done")
	}
	equal(t, set(t, d, matter("status: backlog\nstate: todo"), change("status", "in_progress")), matter("status: doing\nstate: doing"))
	urgent := parse(t, d, pagePath, matter("priority: 0"))
	equal(t, []any{urgent.Priority, urgent.Order != "", urgent.Order < neutral.OrderKey("-1")}, []any{1, true, true})

	for move, allowed := range map[[2]string]bool{
		{"backlog", "todo"}: true, {"todo", "review"}: true, {"todo", "done"}: true, {"todo", "todo"}: true,
		{"backlog", "done"}: false, {"todo", "backlog"}: false, {"shipped", "todo"}: false,
	} {
		if err := d.CheckMove(Item{StatusText: move[0]}, move[1]); (err == nil) != allowed {
			t.Errorf("%v: %v", move, err)
		}
	}
}
