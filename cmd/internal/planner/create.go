package planner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/markdown"
	"pullwork/selection"
)

// tasksOf returns what is new in an answer that has no fault. A task's line is its place there, from 1.
func (g *ground) tasksOf(a *answer) []plan.Task {
	var tasks []plan.Task
	for i := range a.Items {
		item := &a.Items[i]
		if g.repeated(item) != nil {
			continue
		}
		task := plan.Task{
			Line: i + 1, Order: i + 1, ID: item.slug(), Status: selection.Todo,
			Title: plan.OneLine(item.Title), Body: closeFence(item.Body), Criteria: lines(item.Criteria),
		}
		for _, entry := range item.Scope {
			task.Scope = append(task.Scope, scopeEntry(entry))
		}
		task.BlockedBy = g.links(a, item)
		for _, command := range item.Verify {
			task.Verify = append(task.Verify, strings.TrimSpace(command))
		}
		if reason := g.holdOf(item); reason != "" {
			task.Status = selection.Backlog
			task.Body = plan.Paragraphs("Put in the backlog: "+reason, task.Body)
		}
		if g.parent != none {
			inherit(&task, &g.view.Page(g.parent).Item)
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// restate adds to a plan the open items that an answer lists again. The import then has them wait on
// the new items that they name. Any other wait or hold that is new is said, since a person may have removed it.
func (g *ground) restate(a *answer, to *plan.Plan) {
	for i := range a.Items {
		item := &a.Items[i]
		e := g.restated(item)
		if e == nil {
			continue
		}
		task := plan.Task{Line: i + 1, ID: e.Task, Title: e.Item.Title, Status: selection.Todo, BlockedBy: g.links(a, item)}
		if plan.OneLine(item.Hold) != "" {
			task.Status = selection.Backlog
		}
		to.Tasks = append(to.Tasks, task)
		if missing := g.notAwaited(e.Item.ID, task.BlockedBy); len(missing) > 0 {
			to.Skip(task.Line, "%s comes after %s in the plan, but does not wait; change its blockers with %s",
				e.Item.ID, plain.Some(missing, 3), api.Run("set", e.Item.ID, "blocked_by=ITEM"))
		}
	}
}

// notAwaited returns the open items of the board that are among some links, and that an item does not wait on.
func (g *ground) notAwaited(id string, links []string) (missing []string) {
	graph := g.view.Graph
	var awaited []int
	for _, i := range graph.WithID(id) {
		awaited = graph.Prerequisites(i)
	}
	for _, link := range links {
		blocker, onBoard := strings.CutPrefix(link, importer.OnBoard(""))
		if onBoard && slices.ContainsFunc(graph.WithID(blocker), func(j int) bool { return !graph.Finished(j) && !slices.Contains(awaited, j) }) {
			missing = append(missing, blocker)
		}
	}
	return missing
}

func (g *ground) holdOf(item *proposal) string {
	return cmp.Or(plan.OneLine(item.Hold), g.parentHold())
}

// closeFence keeps a block of code that was left open from taking in the rest of the page.
func closeFence(text string) string {
	var open plan.Fence
	for line := range strings.Lines(text) {
		open.Step(line)
	}
	return text + "\n" + string(open)
}

// inherit makes a task a part of an item. The board itself holds a part to the item's
// blockers, and the item's verify commands stay with it, to judge the whole.
func inherit(task *plan.Task, whole *markdown.Item) {
	task.Parent = importer.OnBoard(whole.ID)
	task.Priority = whole.Priority
	task.Labels = whole.Labels
	task.Assignees = whole.Assignees
	task.Milestone = whole.Milestone
	task.Order = 0 // a manual order would rank the parts before the item's peers
	if len(task.Scope) == 0 {
		task.Scope = backlog.ExpectedFiles(whole)
	}
}

// create writes the items of an answer that has no fault.
func (p *planning) create(ctx context.Context, a *answer) (*Planned, error) {
	tasks := p.ground.tasksOf(a)
	from := importer.Provenance{Name: p.source.name(), Version: p.source.version()}
	for i := range tasks {
		tasks[i].Body = plan.Paragraphs(from.String(), tasks[i].Body)
	}
	if _, hasFiles := p.ws.Board.(board.Files); !hasFiles {
		p.verifyAsCriteria(tasks)
	}
	unread := p.holdUnread(ctx, tasks, a.Shared)
	ready := &plan.Plan{Format: Format, Prefix: p.ground.prefix, Shared: a.Shared, Tasks: slices.Clone(tasks)}
	p.ground.restate(a, ready)
	imported, err := importer.Create(ctx, p.ws, ready, p.source.shown, p.req.DryRun)
	if err != nil {
		return nil, err
	}
	result := &Planned{Imported: *imported, Verify: []Commands{}, Held: []Held{}, LeftOut: lines(a.LeftOut)}
	ids := map[int]string{}
	for _, item := range imported.Items {
		ids[item.Line] = item.ID
	}
	for _, task := range tasks {
		id, created := ids[task.Line]
		if !created {
			continue
		}
		if len(task.Verify) > 0 {
			result.Verify = append(result.Verify, Commands{id, task.Verify})
		}
		if reason := cmp.Or(p.ground.holdOf(&a.Items[task.Line-1]), unread[task.Line]); reason != "" {
			result.Held = append(result.Held, Held{id, reason})
		}
	}
	p.warnOfProtected(tasks, a.Shared)
	p.tellOfEarlier(result)
	result.Warnings = append(result.Warnings, p.warnings...)
	return result, nil
}

// verifyAsCriteria is for a board on a server, whose items cannot have commands.
func (p *planning) verifyAsCriteria(tasks []plan.Task) {
	moved := 0
	for i := range tasks {
		task := &tasks[i]
		for _, command := range task.Verify {
			task.Criteria = append(task.Criteria, "This command passes: `` "+command+" ``")
			moved++
		}
		task.Verify = nil
	}
	if moved > 0 {
		p.warnings.Add(api.ReasonNotSupported, "an issue cannot have verify commands, so the plan's commands became acceptance criteria, and nothing runs them")
	}
}

// warnOfProtected tells a person what the gate will take them to have allowed, since a page names it.
func (p *planning) warnOfProtected(tasks []plan.Task, shared string) {
	var named []string
	for i := range tasks {
		named = append(named, p.protectedIn(&tasks[i], shared)...)
	}
	if len(named) > 0 {
		p.warnings.Add(api.ReasonProtectedScope, "the plan names "+plain.Some(plain.Distinct(named), 10)+
			"; work on a page that names a protected file may change it without asking you")
	}
}

// tellOfEarlier adds what the board had of this plan already.
func (p *planning) tellOfEarlier(result *Planned) {
	g := p.ground
	result.Unchanged = append(result.Unchanged, g.planned...)
	for _, e := range g.earlier {
		result.Unchanged = append(result.Unchanged, e.Item.ID)
	}
	result.Unchanged = plain.Distinct(result.Unchanged)
	if left := plain.Without(g.view.IDs(g.halfMade), result.Created); len(left) > 0 {
		p.warnings.Add(api.ReasonParked, "a plan that was cut short left "+plain.Some(left, 10)+" parked, and this plan does not use them; close them")
	}
	switch {
	case len(g.planned) > 0:
		p.warnings.Add(api.ReasonAlreadyPlanned, p.source.shown+" has not changed since it was planned; to plan it anew, delete or cancel the open items that came from it")
	case len(g.earlier) > 0 && len(result.Created) > 0:
		p.warnings.Add(api.ReasonAlreadyPlanned, "the board had "+plain.Count(len(g.earlier), "item")+" with the prefix "+g.prefix+
			", and the agent was asked only for what those lack; check that no new item repeats one")
	}
}
