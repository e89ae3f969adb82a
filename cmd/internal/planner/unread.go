package planner

import (
	"context"
	"strings"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/board"
	"pullwork/selection"
)

// holdUnread puts in the backlog the tasks that a person has to read first, if an agent could
// take them before that. It returns the reason for each, by the task's line.
func (p *planning) holdUnread(ctx context.Context, tasks []plan.Task, shared string) map[int]string {
	reasons := map[int]string{}
	if !p.reachesAgentsAtOnce(ctx) {
		return reasons
	}
	for i := range tasks {
		task := &tasks[i]
		switch {
		case len(task.Verify) > 0:
			reasons[task.Line] = "read its verify commands first, since a run is active and would execute them"
		case len(p.protectedIn(task, shared)) > 0:
			reasons[task.Line] = "read it first, since it allows its agent to change a protected file"
		default:
			continue
		}
		task.Status = selection.Backlog
	}
	return reasons
}

// reachesAgentsAtOnce reports whether new items can be taken with no further step by a person,
// such as a commit or the start of a run. On a server, a run in any clone may take them.
func (p *planning) reachesAgentsAtOnce(ctx context.Context) bool {
	if _, onServer := p.ws.Board.(board.Fetched); onServer {
		return true
	}
	ignored := p.ws.Board.Copies(ctx) == nil
	return ignored && len(slots.LiveRuns(p.ws.Repo)) > 0
}

// protectedIn returns the protected files that a task's page will name. shared is the text on every page.
func (p *planning) protectedIn(task *plan.Task, shared string) []string {
	var named []string
	for _, entry := range task.Scope {
		if checkfiles.ReachesProtected(entry, p.protect) {
			named = append(named, entry)
		}
	}
	text := plan.Paragraphs(task.Title, task.Body, shared, strings.Join(task.Criteria, "\n"))
	for _, path := range checkfiles.PathsIn(text) {
		if _, protected := checkfiles.ProtectionOf(path, p.protect); protected {
			named = append(named, path)
		}
	}
	return named
}
