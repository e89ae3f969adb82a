package importer

import (
	"slices"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// listDifferences says where the board still differs from the plan after a repeat.
// Somebody may have changed the items on purpose, so they stay as they are.
func (r *repeat) listDifferences(earlier []*plan.Task) {
	if len(r.known.byPrefix[ascii(r.plan.Prefix)]) == 0 {
		return
	}
	r.listSetAside(earlier)
	if r.plan.Renumbered {
		r.listUnordered(earlier)
		r.warnOfOrphans()
	}
}

// listSetAside replaces what the reader said of a task for the backlog, which holds only for a new item.
func (r *repeat) listSetAside(earlier []*plan.Task) {
	lines := map[int]bool{}
	aside := slices.DeleteFunc(slices.Clone(earlier), func(task *plan.Task) bool { return task.Status != selection.Backlog })
	for _, task := range aside {
		lines[task.Line] = true
	}
	r.plan.Skipped = slices.DeleteFunc(r.plan.Skipped, func(skip plan.Skip) bool { return lines[skip.Line] && plan.HasAny(skip.Reason, "goes to the backlog") })
	for _, task := range aside {
		if i := r.pageOf[task.ID]; r.status(i) == selection.Todo {
			r.plan.Skip(task.Line, "the plan puts %s in the backlog, but its item stays todo; to keep agents from starting it, run %s", r.id(i), api.Run("set", r.id(i), "status=backlog"))
		}
	}
}

func (r *repeat) listUnordered(earlier []*plan.Task) {
	graph := r.graph()
	for _, task := range earlier {
		i := r.pageOf[task.ID]
		var missing []string
		for _, name := range task.BlockedBy {
			if blocker := r.byID[name]; blocker != nil && r.isOpen(blocker) && !slices.Contains(graph.Blockers(i), r.pageOf[name]) {
				missing = append(missing, r.id(r.pageOf[name]))
			}
		}
		if missing != nil && r.status(i) == selection.Todo {
			r.plan.Skip(task.Line, "%s comes after %s in the plan, but keeps the blockers that it has; change them with %s",
				r.id(i), plain.Some(missing, 3), api.Run("set", r.id(i), "blocked_by=ITEM"))
		}
	}
}

func (r *repeat) warnOfOrphans() {
	var open []string
	for _, page := range r.unmatched() {
		if !selection.Status(page.Item.Status).Finished() {
			open = append(open, page.Item.ID)
		}
	}
	if open != nil {
		r.result.Warnings.Add(api.ReasonNotInPlan, "these items of an earlier import are open, and match no task of the plan now: "+plain.Some(open, 10)+
			"; if one is no longer wanted, run "+api.Run("set", "ITEM", "status=cancelled").String())
	}
}
