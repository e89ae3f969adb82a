package importer

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/edit"
	"pullwork/markdown"
	"pullwork/selection"
)

// A repeat brings the items of an earlier import in line with the plan: it closes those
// whose tasks have been ticked, and has later ones wait on tasks that were inserted.
// An item that it cannot change is listed with the reason.
type repeat struct {
	*outlook
	dryRun bool
	view   *backlog.View
	// doubtful has the tasks that may not be the ones that their items were made of.
	doubtful map[*plan.Task]bool
	// byID has the tasks that have an item already.
	byID map[string]*plan.Task
	// closedIDs has the items that were closed.
	closedIDs map[string]bool
	// overtaken remembers the answers of [repeat.insertedBefore].
	overtaken map[*plan.Task][]int
}

// cancelFilledPhases adds a cancelled task for each phase that was one item, and has tasks now.
func (im *importing) cancelFilledPhases() {
	for _, phase := range im.plan.Phases {
		page := im.known.byRef[refOf(im.plan.Prefix, phase.ID)]
		if page == nil || selection.Status(page.Item.Status).Finished() || !strings.HasPrefix(titleKey(phase.Title), titleKey(page.Item.Title)) {
			continue
		}
		if !slices.ContainsFunc(im.plan.Tasks, func(task plan.Task) bool { return task.ID == phase.ID }) {
			im.plan.Tasks = append(im.plan.Tasks, plan.Task{Line: phase.Line, ID: phase.ID, Title: page.Item.Title, Status: selection.Cancelled})
			im.plan.Skip(phase.Line, "%s has tasks now, which take the place of %s", plan.Quote(phase.Title), page.Item.ID)
		}
	}
}

func (o *outlook) reviseEarlier(ctx context.Context, dryRun bool) (err error) {
	r := &repeat{
		outlook: o, dryRun: dryRun, doubtful: o.doubtfulMatches(),
		byID: map[string]*plan.Task{}, closedIDs: map[string]bool{}, overtaken: map[*plan.Task][]int{},
	}
	var earlier []*plan.Task
	for i := range o.plan.Tasks {
		if task := &o.plan.Tasks[i]; o.matches[task] != nil {
			r.byID[task.ID] = task
			earlier = append(earlier, task)
		}
	}
	ticked := slices.DeleteFunc(slices.Clone(earlier), func(task *plan.Task) bool { return !task.Status.Finished() || !r.isOpen(task) })
	if len(ticked) > 0 || len(earlier) > 0 && len(o.fresh) > 0 {
		r.view, err = backlog.Read(ctx, o.ws)
		if err != nil {
			return err
		}
		r.closeTicked(ticked)
		r.delayOvertakers(earlier)
	}
	r.listDifferences(earlier)
	for _, task := range earlier {
		if i := o.pageOf[task.ID]; !r.closedIDs[o.id(i)] {
			o.result.Unchanged = append(o.result.Unchanged, o.id(i))
		}
	}
	return ctx.Err()
}

func (r *repeat) isOpen(task *plan.Task) bool { return !r.status(r.pageOf[task.ID]).Finished() }

// whyLeaveAlone is "" if a task's item may be changed.
func (r *repeat) whyLeaveAlone(task *plan.Task) string {
	i, listed := r.view.IndexOf(r.matches[task].Path)
	switch {
	case r.doubtful[task]:
		return "its item may have come from another task"
	case !listed:
		return "its page is in another worktree"
	}
	return edit.WhyLeaveAlone(r.view, i)
}

// change edits a task's item, and returns why that failed.
func (r *repeat) change(task *plan.Task, write func(i int) error) string {
	if !r.dryRun {
		i, _ := r.view.IndexOf(r.matches[task].Path)
		if err := write(i); err != nil {
			return api.AsError(err).Message
		}
	}
	return ""
}

// closeTicked closes children before their parents, which stay open while a child does.
func (r *repeat) closeTicked(ticked []*plan.Task) {
	graph := r.graph()
	pending := map[int]*plan.Task{}
	for _, task := range ticked {
		pending[r.pageOf[task.ID]] = task
	}
	var visit func(i int)
	visit = func(i int) {
		task := pending[i]
		if task == nil {
			return
		}
		delete(pending, i)
		why := r.whyLeaveAlone(task)
		for _, child := range graph.Children(i) {
			visit(child)
			if why == "" && !r.status(child).Finished() {
				why = "its part " + r.id(child) + " is open"
			}
		}
		if why == "" {
			why = r.close(task)
		}
		if why != "" {
			r.plan.Skip(task.Line, "%s is %s in the plan, but stays open: %s", r.id(i), task.Status, why)
		}
	}
	for _, task := range ticked {
		visit(r.pageOf[task.ID])
	}
	for _, task := range ticked {
		if !r.isOpen(task) {
			r.result.Closed = append(r.result.Closed, r.id(r.pageOf[task.ID]))
		}
	}
}

// wasReopened reports whether a task's item has been finished before. The tick may be older than the reopening.
func (r *repeat) wasReopened(task *plan.Task) bool {
	page := r.matches[task]
	if fetched, ok := r.ws.Board.(board.Fetched); ok {
		return fetched.Reopened(page.Path)
	}
	copies := r.ws.Board.Copies(r.view.Ctx)
	if copies == nil || !page.OnTarget || page.Item.BaseSHA == "" {
		return false
	}
	versions, _ := copies.Versions(r.view.Ctx, page.Item.BaseSHA, r.target.SHA, page.Path) // a shallow clone may lack them
	return slices.ContainsFunc(versions, func(item markdown.Item) bool { return selection.Status(item.Status).Finished() })
}

func (r *repeat) close(task *plan.Task) (whyNot string) {
	if r.wasReopened(task) {
		return "it was reopened"
	}
	status := task.Status
	if !r.ws.Board.HasStatus(status) {
		status = selection.Done
	}
	whyNot = r.change(task, func(i int) error { return edit.Close(r.view, i, status) })
	if whyNot == "" {
		r.pages[r.pageOf[task.ID]].Item.Status = string(status)
		r.closedIDs[r.id(r.pageOf[task.ID])] = true
	}
	return whyNot
}

// insertedBefore returns the new, open items that a task follows in the plan: at once, or by
// way of tasks that are finished or begun, and so no longer hold anything back for them. Where its
// blocker has just been closed, it also returns the open ones that the task followed by way of that.
func (r *repeat) insertedBefore(task *plan.Task) []int {
	if inserted, known := r.overtaken[task]; known {
		return inserted
	}
	r.overtaken[task] = nil // finished tasks may wait on each other
	var inserted []int
	freed := slices.ContainsFunc(r.matches[task].Item.BlockedBy, func(id string) bool { return r.closedIDs[id] })
	for _, name := range task.BlockedBy {
		if earlier := r.byID[name]; earlier == nil {
			if i, inPlan := r.pageOf[name]; inPlan && !r.status(i).Finished() {
				inserted = append(inserted, i)
			}
		} else if freed && r.isOpen(earlier) {
			inserted = append(inserted, r.pageOf[name])
		} else if !r.isOpen(earlier) || r.whyLeaveAlone(earlier) != "" {
			inserted = append(inserted, r.insertedBefore(earlier)...)
		}
	}
	slices.Sort(inserted)
	r.overtaken[task] = slices.Compact(inserted)
	return r.overtaken[task]
}

// A delay has an earlier item wait on new ones.
type delay struct {
	task *plan.Task
	item int
	// was has its blockers so far, and added the ids of the new ones.
	was, added []string
}

func (r *repeat) delayOvertakers(earlier []*plan.Task) {
	var delays []delay
	graph := r.graph()
	for _, task := range earlier {
		if !r.isOpen(task) {
			continue
		}
		d := delay{task: task, item: r.pageOf[task.ID], was: r.matches[task].Item.BlockedBy}
		linked := graph.Blockers(d.item) // as is an unknown blocker that this import brings
		for _, i := range r.insertedBefore(task) {
			if !slices.Contains(linked, i) {
				d.added = append(d.added, r.id(i))
			}
		}
		if len(d.added) == 0 {
			continue
		}
		if why := r.whyLeaveAlone(task); why != "" {
			r.giveUp(d, why)
			continue
		}
		r.pages[d.item].Item.BlockedBy = slices.Concat(d.was, d.added)
		delays = append(delays, d)
	}
	graph = r.graph()
	for _, d := range delays {
		why := "the board has them in the other order"
		if !graph.Obstacles(d.item).Has(selection.Cycle) {
			why = r.change(d.task, func(i int) error { return edit.AddBlockers(r.view, i, d.added) })
		}
		if why != "" {
			r.giveUp(d, why)
		} else {
			r.result.Delayed = append(r.result.Delayed, Delayed{ID: r.id(d.item), After: d.added})
		}
	}
}

func (r *repeat) giveUp(d delay, why string) {
	r.pages[d.item].Item.BlockedBy = d.was
	r.plan.Skip(d.task.Line, "%s comes after %s in the plan, but does not wait: %s", r.id(d.item), plain.Some(d.added, 3), why)
}
